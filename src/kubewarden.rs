//! The module's waPC entry points, and Kubewarden as the host.
//!
//! The SDK makes the host calls. Its helpers for requests and replies are not used: they carry no
//! warnings, and a pod that passes through them loses every field that they do not know.

use std::time::{Duration, Instant};

use kubewarden_policy_sdk::{
    host_capabilities::{
        kubernetes::{
            CanIRequest, GetResourceRequest, ListResourcesByNamespaceRequest, ResourceAttributes,
            SubjectAccessReview, can_i, get_resource,
        },
        oci::get_manifest_digest,
    },
    protocol_version_guest,
    settings::SettingsValidationResponse,
    wapc_guest::{CallResult, host_call, register_function},
};
use serde_json::value::RawValue;

use crate::{Answer, Cause, Host, Listed, Query, error_text};

#[expect(unsafe_code, reason = "waPC calls this function by its name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    Ok(serde_json::to_vec(&crate::evaluate(payload, &Kubewarden { started: Instant::now() }))?)
}

/// The SDK's function of this name would fail the call for a misspelt key, and not say which.
fn validate_settings(payload: &[u8]) -> CallResult {
    let message = crate::validate_settings(payload).err();
    Ok(serde_json::to_vec(&SettingsValidationResponse { valid: message.is_none(), message })?)
}

struct Kubewarden {
    started: Instant,
}

impl Host for Kubewarden {
    fn look_up(&self, Query { kind, namespace, name, cached }: Query) -> Answer {
        get(kind.name(), Some(namespace), name, cached)
    }

    fn find_manifest(&self, image: &str) -> Answer {
        match get_manifest_digest(image) {
            Ok(_) => Answer::Found(Vec::new()),
            Err(error) => error_text::of_manifest(&text_of(error)),
        }
    }

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn log(&self, entry: &[u8]) {
        // A verdict does not depend on its trace.
        _ = host_call("kubewarden", "tracing", "log", entry);
    }

    fn may_read(
        &self,
        listed: Listed,
        user: &str,
        verb: &str,
        namespace: &str,
    ) -> Result<bool, Cause> {
        let resource_attributes = ResourceAttributes {
            verb: verb.to_owned(),
            group: Some(listed.group().to_owned()),
            resource: listed.resource().to_owned(),
            namespace: Some(namespace.to_owned()),
            ..ResourceAttributes::default()
        };
        let subject_access_review = SubjectAccessReview {
            user: user.to_owned(),
            groups: Some(groups_of(user)),
            resource_attributes,
        };
        let status = can_i(CanIRequest { subject_access_review, disable_cache: false });
        status.map(|status| status.allowed).map_err(|error| error_text::cause_in(&text_of(error)))
    }

    /// The SDK's list would build a tree of each pod, where a view that borrows the text will do.
    fn list(&self, listed: Listed, namespace: &str, fields: &[String]) -> Answer {
        let request = ListResourcesByNamespaceRequest {
            api_version: listed.api_version().to_owned(),
            kind: listed.kind().name().to_owned(),
            namespace: namespace.to_owned(),
            label_selector: None,
            field_selector: None,
            field_masks: Some(fields.iter().cloned().collect()),
        };
        let request = serde_json::to_vec(&request).unwrap_or_default();
        match host_call("kubewarden", "kubernetes", "list_resources_by_namespace", &request) {
            Ok(json) => Answer::Found(json),
            Err(error) => Answer::Failed(error_text::cause_in(&error.to_string())),
        }
    }

    fn get_namespace(&self, name: &str) -> Answer {
        get("Namespace", None, name, false)
    }
}

fn get(kind: &str, namespace: Option<&str>, name: &str, cached: bool) -> Answer {
    let request = GetResourceRequest {
        api_version: "v1".to_owned(),
        kind: kind.to_owned(),
        name: name.to_owned(),
        namespace: namespace.map(str::to_owned),
        disable_cache: !cached,
        // Masks cannot leave out the metadata, nor name `.dockerconfigjson`.
        field_masks: None,
    };
    match get_resource::<Box<RawValue>>(&request) {
        Ok(json) => Answer::Found(Box::<str>::from(json).into_boxed_bytes().into_vec()),
        Err(error) => error_text::of_object(&text_of(error), kind, name),
    }
}

/// Only the host's words count. The SDK's speak of a host capability, whatever has failed.
fn text_of(error: kubewarden_policy_sdk::Error) -> String {
    std::error::Error::source(&error).map(ToString::to_string).unwrap_or_default()
}

/// The groups of a user have to be spelt out, since Kubewarden infers none.
fn groups_of(user: &str) -> Vec<String> {
    let mut groups = vec!["system:authenticated".to_owned()];
    if let Some((namespace, _)) =
        user.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'))
    {
        groups.push("system:serviceaccounts".to_owned());
        groups.push(format!("system:serviceaccounts:{namespace}"));
    }
    groups
}
