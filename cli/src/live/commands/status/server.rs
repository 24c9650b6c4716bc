//! A PolicyServer, and what Kubewarden's controller has made of it.

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::{
    Cause, condition, list,
    pods::{self, CONFIG_VERSION},
};
use crate::{
    json::{annotation, entries, fields, name_of, text_at},
    live::api::{Api, Resource},
};

const POLICY_SERVER: Resource =
    Resource::new("policies.kubewarden.io", "PolicyServer", "policyservers");
const DEPLOYMENT: Resource = Resource::new("apps", "Deployment", "deployments");
const CONFIG_MAP: Resource = Resource::new("", "ConfigMap", "configmaps");
const POD: Resource = Resource::new("", "Pod", "pods");

/// Each object is null if it does not exist.
pub struct Server {
    name: String,
    policy_server: Value,
    deployment: Value,
    config_map: Value,
    pods: Vec<Value>,
}

impl Server {
    pub fn read(api: &Api, name: &str, namespace: Option<&str>) -> Result<Self> {
        let label = format!("kubewarden/policy-server={name}");
        let policy_server = get(api, POLICY_SERVER, None, name)?;
        let deployment = list(api, DEPLOYMENT, namespace, &label)?.pop().unwrap_or_default();
        let (config_map, pods) = match text_at(&deployment, "/metadata/namespace") {
            None => Default::default(),
            namespace => (
                get(api, CONFIG_MAP, namespace, name_of(&deployment))?,
                list(api, POD, namespace, &label)?,
            ),
        };
        Ok(Server { name: name.to_owned(), policy_server, deployment, config_map, pods })
    }

    /// `None` if every pod of the server is ready, and has the policy as it is now.
    pub fn why_it_does_not_run(&self, policy: &Value) -> Option<Cause> {
        if self.policy_server.is_null() {
            return Some(Cause::lasting(format!("PolicyServer {:?} does not exist.", self.name)));
        }
        let version = text_at(&self.config_map, "/metadata/resourceVersion");
        let step = if self.deployment.is_null() {
            "created the server's Deployment"
        } else if !self.is_configured_with(policy) {
            "passed the policy on to the server"
        } else if annotation(&self.deployment, CONFIG_VERSION) != version || !self.has_its_spec() {
            "updated the server's Deployment"
        } else {
            return self
                .why_pods_cannot_be_made()
                .or_else(|| pods::gravest_cause(&self.pods, version))
                .or_else(|| self.why_it_is_not_rolled_out());
        };
        Some(Cause::left_to_the_controller(step))
    }

    fn is_configured_with(&self, policy: &Value) -> bool {
        // In spite of its name, the file is JSON.
        let file = text_at(&self.config_map, "/data/policies.yml").unwrap_or_default();
        let configured: Value = serde_json::from_str(file).unwrap_or_default();
        let spec = &policy["spec"];
        fields(&configured).any(|(_, entry)| {
            entry["namespacedName"]["Name"] == name_of(policy)
                && entry["module"] == spec["module"]
                && entry["timeoutEvalSeconds"] == spec["timeoutEvalSeconds"]
                && fields(&entry["settings"]).eq(fields(&spec["settings"]))
        })
    }

    fn has_its_spec(&self) -> bool {
        let (wanted, spec) = (&self.policy_server["spec"], &self.deployment["spec"]);
        let container = &spec["template"]["spec"]["containers"][0];
        let is_set = |variable: &Value| {
            entries(&container["env"])
                .any(|own| own["name"] == variable["name"] && own["value"] == variable["value"])
        };
        spec["replicas"] == wanted["replicas"]
            && container["image"] == wanted["image"]
            && entries(&wanted["env"]).all(is_set)
    }

    fn why_pods_cannot_be_made(&self) -> Option<Cause> {
        if self.deployment["spec"]["replicas"] == 0 {
            return Some(Cause::lasting(format!("PolicyServer {:?} has no replicas.", self.name)));
        }
        let message = text_at(condition(&self.deployment, "ReplicaFailure", "True")?, "/message")?;
        Some(Cause::passing(format!("The server's pods cannot be created: {message:?}.")))
    }

    fn why_it_is_not_rolled_out(&self) -> Option<Cause> {
        let (wanted, status) = (&self.deployment["spec"]["replicas"], &self.deployment["status"]);
        let is_rolled_out = status["observedGeneration"]
            == self.deployment["metadata"]["generation"]
            && ["replicas", "updatedReplicas", "readyReplicas"]
                .iter()
                .all(|count| status[count] == *wanted);
        (!is_rolled_out).then(|| Cause::passing("The server's pods are being replaced.".to_owned()))
    }
}

fn get(api: &Api, resource: Resource, namespace: Option<&str>, name: &str) -> Result<Value> {
    let json = api.get(resource, namespace, name);
    let json = json.map_err(|error| anyhow!("cannot get {} {name:?}: {error}", resource.kind))?;
    Ok(json.map(|json| serde_json::from_slice(&json)).transpose()?.unwrap_or_default())
}
