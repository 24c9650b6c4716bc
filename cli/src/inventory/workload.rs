//! Something to judge: a pod, what makes pods, or a request about either.

use anyhow::Result;
use pod_credentials_policy::PodKind;
use serde_json::{Value, json, value::RawValue};

use super::Origin;
use crate::{json::entries, report::Identity};

pub struct Workload {
    pub origin: Origin,
    pub owner: Option<Identity>,
    pub form: Form,
    /// Compact JSON takes a tenth of the memory of a tree.
    pub json: Box<RawValue>,
    /// Another tool fills in a part of it, which is taken for unknown.
    pub is_unfilled: bool,
}

pub enum Form {
    Manifest(&'static PodKind),
    /// It is in a cluster already.
    Stored(&'static PodKind),
    /// A kind that the policy never sees, with a pod's template at this JSON pointer.
    Embedded(&'static str),
    /// A template that was found at this JSON pointer, in an unknown kind. Only it is kept.
    Found(String),
    /// The request of an AdmissionReview.
    Request,
}

impl Form {
    /// The JSON pointer to the pod or template, in what is kept.
    pub fn pod(&self) -> Option<&'static str> {
        match self {
            Form::Manifest(kind) | Form::Stored(kind) => Some(kind.pod),
            Form::Embedded(pointer) => Some(pointer),
            Form::Found(_) => Some(""),
            Form::Request => None,
        }
    }

    /// Gives that pointer only for a manifest that is yet to be applied.
    pub fn pod_to_apply(&self) -> Option<&'static str> {
        self.pod().filter(|_| !matches!(self, Form::Stored(_)))
    }
}

impl Workload {
    pub fn tree(&self) -> Result<Value> {
        Ok(serde_json::from_str(self.json.get())?)
    }

    /// A Deployment's ReplicaSet and a CronJob's Job only copy their owner's template.
    pub fn repeats_its_owner(&self) -> bool {
        let kinds = self.owner.as_ref().map(|owner| (&*owner.kind, &*self.origin.identity.kind));
        matches!(kinds, Some(("Deployment", "ReplicaSet") | ("CronJob", "Job")))
    }

    /// Its pod or template, unless no container will be started from that again. It is empty if the
    /// object lacks it.
    pub fn current_pod(&self) -> Result<Option<Value>> {
        let mut object = self.tree()?;
        if matches!(self.form, Form::Request) {
            object = object["object"].take();
        }
        let of_kind = || Some(PodKind::named(&self.origin.identity.kind)?.pod);
        let pointer = self.form.pod().or_else(of_kind).filter(|_| !is_past(&object));
        let pod =
            pointer.map(|pointer| object.pointer_mut(pointer).map(Value::take).unwrap_or_default());
        Ok(pod.map(|pod| if pod.is_null() { json!({}) } else { pod }))
    }
}

/// It has finished, is being deleted, or is an old revision that its owner keeps.
fn is_past(object: &Value) -> bool {
    let (metadata, status) = (&object["metadata"], &object["status"]);
    let ends_a_job = |condition: &Value| {
        matches!(condition["type"].as_str(), Some("Complete" | "Failed"))
            && condition["status"] == "True"
    };
    let is_old_revision =
        matches!(object["kind"].as_str(), Some("ReplicaSet" | "ReplicationController"))
            && object["spec"]["replicas"] == 0
            && entries(&metadata["ownerReferences"]).next().is_some();
    is_old_revision
        || metadata["deletionTimestamp"].is_string()
        || matches!(status["phase"].as_str(), Some("Succeeded" | "Failed"))
        || entries(&status["conditions"]).any(ends_a_job)
}
