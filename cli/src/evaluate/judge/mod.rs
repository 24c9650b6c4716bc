//! Putting workloads to the policy.

mod case;
mod changes;
pub mod hints;
mod policy;
pub mod pulls;
mod survey;

use anyhow::Result;
use pod_credentials_policy::{Inspection, Stage};
use serde_json::{Value, value::RawValue};

use self::{case::Case, pulls::Pulls};
pub use self::{policy::Policy, survey::survey};
use super::{cluster::Cluster, registries::Registries};
use crate::{
    inventory::{Rbac, Workload},
    report::{Change, Finding},
};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub cluster: &'a Cluster,
    pub rbac: &'a Rbac,
    pub policy: &'a Policy,
    /// Registries are asked only with `--pull`.
    pub registries: Option<&'a dyn Registries>,
}

#[derive(Default)]
pub struct Judgement {
    pub findings: Vec<Finding>,
    pub changes: Vec<Change>,
    pub repaired_pod: Option<Box<RawValue>>,
    /// Why the policy cannot read the object.
    pub fault: Option<String>,
}

impl Judge<'_> {
    pub fn judge(&self, workload: &Workload) -> Result<Judgement> {
        let namespace = &workload.origin.identity.namespace;
        let pod = match self.registries {
            Some(_) => workload.current_pod()?.and_then(|pod| self.inspect(namespace, &pod)),
            None => None,
        };
        let Some(pod) = pod else {
            return Case { judge: self, workload, host: self.cluster }.decide();
        };

        // What is public decides the repair, and the repair decides which logins are left to try.
        let host = &Pulls::of(self, &pod).host();
        let mut judgement = Case { judge: self, workload, host }.decide()?;
        let repaired = judgement.repaired_pod.as_ref();
        let repaired =
            repaired.and_then(|pod| self.inspect_at(Stage::Template, namespace, pod.get()));
        judgement.findings.extend(Pulls::of(self, repaired.as_ref().unwrap_or(&pod)).findings());
        Ok(judgement)
    }

    /// What a pod or template will need once it is applied. `None` if the policy cannot read it.
    pub fn inspect(&self, namespace: &str, pod: &Value) -> Option<Inspection> {
        self.inspect_at(Stage::Template, namespace, &pod.to_string())
    }

    pub fn inspect_at(&self, stage: Stage, namespace: &str, pod: &str) -> Option<Inspection> {
        let settings = &self.policy.settings;
        pod_credentials_policy::inspect(pod, namespace, stage, settings, self.cluster).ok()
    }

    /// Whether judging means waiting for answers.
    pub fn uses_the_network(&self) -> bool {
        self.cluster.is_live() || self.registries.is_some()
    }
}
