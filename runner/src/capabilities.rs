//! Kubewarden's host capabilities, answered by a [`Host`].

use anyhow::{Context, Error, Result, anyhow, bail};
use pod_credentials_policy::{Answer, Cause, Host, Kind, Listed, Query, error_text::EXPECTED};
use serde::Deserialize;
use serde_json::{Value, json};

const LISTED: [Listed; 2] = [Listed::Pods, Listed::CronJobs];

#[derive(Deserialize)]
struct GetResource {
    kind: String,
    namespace: Option<String>,
    name: String,
    disable_cache: bool,
}

#[derive(Deserialize)]
struct ListResources {
    kind: String,
    namespace: String,
    field_masks: Vec<String>,
}

pub fn answer(host: &dyn Host, capability: &str, body: &str) -> Result<Vec<u8>> {
    match capability {
        "kubernetes/get_resource" => {
            let GetResource { kind, namespace, name, disable_cache } = serde_json::from_str(body)?;
            let absence = format!("Cannot find v1/{kind} named '{name}'");
            let Some(namespace) = namespace else {
                return in_words(host.get_namespace(&name), &absence);
            };
            let known =
                [Kind::Secret, Kind::ServiceAccount].into_iter().find(|one| one.name() == kind);
            let kind = known.with_context(|| format!("Cannot find resource v1/{kind}"))?;
            let query = Query { kind, namespace: &namespace, name: &name, cached: !disable_cache };
            in_words(host.look_up(query), &absence)
        }
        "kubernetes/list_resources_by_namespace" => {
            let ListResources { kind, namespace, field_masks } = serde_json::from_str(body)?;
            let unknown = format!("Cannot find resource {kind}");
            let listed = LISTED.into_iter().find(|listed| listed.kind().name() == kind);
            in_words(
                host.list(listed.context(unknown.clone())?, &namespace, &field_masks),
                &unknown,
            )
        }
        "kubernetes/can_i" => {
            let question: Value = serde_json::from_str(body)?;
            let review = &question["subject_access_review"];
            let access = &review["resource_attributes"];
            let [user, verb, namespace] = [&review["user"], &access["verb"], &access["namespace"]]
                .map(|text| text.as_str().unwrap_or_default());
            let is_asked_about = |listed: &Listed| {
                access["group"] == listed.group() && access["resource"] == listed.resource()
            };
            let allowed = match LISTED.into_iter().find(is_asked_about) {
                Some(listed) => host.may_read(listed, user, verb, namespace).map_err(failure)?,
                None => false,
            };
            Ok(json!({"allowed": allowed}).to_string().into_bytes())
        }
        "tracing/log" => {
            host.log(body.as_bytes());
            Ok(Vec::new())
        }
        "oci/v1/manifest_digest" => {
            let image: String = serde_json::from_str(body)?;
            in_words(
                host.find_manifest(&image),
                "OCI API errors: [OCI API error: manifest unknown]",
            )?;
            Ok(br#"{"digest": ""}"#.to_vec())
        }
        _ => bail!("Policy has not been granted access to the '{capability}' host capability."),
    }
}

/// Kubewarden's words cannot carry what is known of an expected Secret.
fn in_words(answer: Answer, absence: &str) -> Result<Vec<u8>> {
    match answer {
        Answer::Found(json) => Ok(json),
        Answer::Missing => bail!("{absence}"),
        Answer::Expected { .. } => bail!(EXPECTED),
        Answer::Failed(cause) => Err(failure(cause)),
        _ => Err(failure(Cause::Other)),
    }
}

fn failure(cause: Cause) -> Error {
    anyhow!(match cause {
        Cause::Forbidden => "ApiError: the object is forbidden",
        Cause::KindNotGranted =>
            "Policy has not been granted access to Kubernetes resources of this kind.",
        Cause::CapabilityNotGranted =>
            "Policy has not been granted access to this host capability.",
        Cause::RegistryWantsCredential => "Not authorized",
        _ => "the look-up failed",
    })
}
