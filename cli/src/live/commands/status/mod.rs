//! Whether the installed policies are in force as they are now written.
//!
//! A policy's own status cannot tell: it stays `active` while its server crashes, and does not say
//! which version of the policy it is about. So each step of Kubewarden's is compared with the one
//! before it: the server's ConfigMap, its Deployment, its pods, and last the webhook.

pub mod command;
mod pods;
mod server;

use std::collections::HashMap;

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;

use self::server::Server;
use crate::{
    json::{annotation, entries, name_of, text_at},
    live::{
        api::{Api, Filter, Resource},
        installed_policy,
    },
};

const ADMISSION: &str = "admissionregistration.k8s.io";
const WEBHOOKS: [Resource; 2] = [
    Resource::new(ADMISSION, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations"),
    Resource::new(ADMISSION, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Install {
    in_force: bool,
    policies: Vec<Policy>,
}

#[derive(Serialize)]
struct Policy {
    name: String,
    /// Why it is not in force. `None` if it is.
    cause: Option<Cause>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Cause {
    message: String,
    /// The cause will not pass by itself.
    is_lasting: bool,
}

impl Cause {
    fn passing(message: String) -> Self {
        Cause { message, is_lasting: false }
    }

    fn lasting(message: String) -> Self {
        Cause { message, is_lasting: true }
    }

    /// Kubewarden's controller has yet to do this step.
    fn left_to_the_controller(step: &str) -> Self {
        Cause::passing(format!(
            "Kubewarden's controller has not {step} yet. If that lasts, see whether it is running."
        ))
    }
}

impl Install {
    /// `namespace` is Kubewarden's. Without it, the servers are sought in all.
    fn read(api: &Api, namespace: Option<&str>) -> Result<Self> {
        let mut servers: HashMap<String, Server> = HashMap::new();
        let mut policies = Vec::new();
        for policy in installed_policy::policies(api)? {
            let server_name = text_at(&policy, "/spec/policyServer").unwrap_or("default");
            if !servers.contains_key(server_name) {
                servers.insert(server_name.to_owned(), Server::read(api, server_name, namespace)?);
            }
            let cause = if text_at(&policy, "/metadata/deletionTimestamp").is_some() {
                Some(Cause::lasting("It is being deleted.".to_owned()))
            } else if let Some(cause) = servers[server_name].why_it_does_not_run(&policy) {
                Some(cause)
            } else {
                why_the_webhook_differs(api, &policy)?
            };
            policies.push(Policy { name: name_of(&policy).to_owned(), cause });
        }
        let in_force = !policies.is_empty() && policies.iter().all(|one| one.cause.is_none());
        Ok(Install { in_force, policies })
    }

    fn is_on_its_way(&self) -> bool {
        let mut causes = self.policies.iter().filter_map(|policy| policy.cause.as_ref());
        !self.in_force && !causes.any(|cause| cause.is_lasting)
    }
}

fn why_the_webhook_differs(api: &Api, policy: &Value) -> Result<Option<Cause>> {
    let resource = WEBHOOKS[usize::from(policy["spec"]["mutating"] != true)];
    let configurations = list(api, resource, None, "app.kubernetes.io/part-of=kubewarden")?;
    let is_its_own = |configuration: &&Value| {
        annotation(configuration, "kubewardenPolicyName") == Some(name_of(policy))
            && annotation(configuration, "kubewardenPolicyNamespace").is_none_or(str::is_empty)
    };
    let Some(configuration) = configurations.iter().find(is_its_own) else {
        return Ok(Some(Cause::left_to_the_controller("created its webhook")));
    };
    let (webhook, spec) = (&configuration["webhooks"][0], &policy["spec"]);
    // The API server fills in those of these that the policy leaves out.
    let has_its_fields = ["failurePolicy", "timeoutSeconds"]
        .iter()
        .all(|field| spec[field].is_null() || webhook[field] == spec[field]);
    let has_its_conditions =
        entries(&webhook["matchConditions"]).eq(entries(&spec["matchConditions"]));
    // Kubewarden puts an expression for its own namespace first.
    let has_its_namespaces = entries(&webhook["namespaceSelector"]["matchExpressions"])
        .skip(usize::from(spec["allowInsideAdmissionControllerNamespace"] != true))
        .eq(entries(&spec["namespaceSelector"]["matchExpressions"]));
    let is_current = has_its_fields && has_its_conditions && has_its_namespaces;
    Ok((!is_current).then(|| Cause::left_to_the_controller("updated its webhook")))
}

fn list(api: &Api, resource: Resource, namespace: Option<&str>, label: &str) -> Result<Vec<Value>> {
    let listing = api.list(resource, namespace, Filter::Labels(label));
    match listing.error {
        Some(error) => bail!("cannot list {}: {error}", resource.plural),
        None => Ok(listing.items),
    }
}

fn condition<'a>(object: &'a Value, r#type: &str, status: &str) -> Option<&'a Value> {
    entries(&object["status"]["conditions"])
        .find(|condition| condition["type"] == r#type && condition["status"] == status)
}
