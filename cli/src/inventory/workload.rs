//! Something to judge: a pod, what makes pods, or a request about either.

use pod_credentials_policy::PodKind;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, value::RawValue};

use super::Origin;
use crate::{
    json::{entries, raw_at, text_at, tree_at},
    report::Identity,
};

pub struct Workload {
    pub origin: Origin,
    /// Its controller, which need not have been read.
    pub owner: Option<Identity>,
    pub form: Form,
    /// Compact JSON takes a tenth of the memory of a tree.
    pub json: Box<RawValue>,
    /// Another tool fills in a part of it, which is taken for unknown.
    pub is_unfilled: bool,
    /// It has finished, is being deleted, or is an old revision that its owner keeps.
    pub is_past: bool,
    /// Where its owner is among the workloads, once they are gathered into trees.
    pub owner_position: Option<usize>,
    /// It is a Deployment's ReplicaSet or a CronJob's Job, with its owner's present template.
    pub repeats_its_owner: bool,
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
    pub fn new(origin: Origin, owner: Option<Identity>, form: Form, json: Box<RawValue>) -> Self {
        let object = match form {
            Form::Request => raw_at(json.get(), "/object").unwrap_or_default(),
            _ => json.get(),
        };
        let is_past = serde_json::from_str(object)
            .is_ok_and(|lifecycle: Lifecycle| lifecycle.is_past(&origin.identity.kind));
        Workload {
            origin,
            owner,
            form,
            json,
            is_unfilled: false,
            is_past,
            owner_position: None,
            repeats_its_owner: false,
        }
    }

    pub fn identity(&self) -> &Identity {
        &self.origin.identity
    }

    pub fn is_a(&self, kind: &str) -> bool {
        self.identity().kind == kind
    }

    pub fn is_a_pod(&self) -> bool {
        self.is_a(PodKind::POD.name)
    }

    /// The value at a JSON pointer, or null. The empty pointer gives the whole object.
    pub fn at(&self, pointer: &str) -> Value {
        tree_at(self.json.get(), pointer)
    }

    /// The JSON of its pod or template, which is empty if the object lacks it. `None` for a request
    /// about another kind.
    pub fn pod(&self) -> Option<&str> {
        let pod = match self.form.pod() {
            Some(pointer) => raw_at(self.json.get(), pointer),
            None => {
                let pointer = PodKind::named(&self.identity().kind)?.pod;
                raw_at(self.json.get(), &format!("/object{pointer}"))
            }
        };
        Some(pod.unwrap_or("{}"))
    }

    /// The same, unless no container will be started from it again.
    pub fn current_pod(&self) -> Option<&str> {
        if self.is_past { None } else { self.pod() }
    }
}

/// A mirror pod's controller is its Node, which is no workload.
pub fn controller_among(owner_references: &Value, namespace: &str) -> Option<Identity> {
    let mut owners = entries(owner_references);
    let owner = owners.find(|owner| owner["controller"] == true && owner["kind"] != "Node")?;
    Some(Identity {
        kind: text_at(owner, "/kind")?.to_owned(),
        namespace: namespace.to_owned(),
        name: text_at(owner, "/name")?.to_owned(),
    })
}

/// The fields that tell whether an object is past.
#[derive(Deserialize)]
struct Lifecycle {
    metadata: Option<Metadata>,
    spec: Option<Spec>,
    status: Option<Status>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata {
    deletion_timestamp: Value,
    owner_references: Option<Vec<IgnoredAny>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    replicas: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    phase: Value,
    conditions: Option<Vec<Condition>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Condition {
    r#type: Value,
    status: Value,
}

impl Lifecycle {
    fn is_past(self, kind: &str) -> bool {
        let (metadata, status) =
            (self.metadata.unwrap_or_default(), self.status.unwrap_or_default());
        let ends_a_job = |Condition { r#type, status }: &Condition| {
            matches!(r#type.as_str(), Some("Complete" | "Failed")) && status == "True"
        };
        let is_an_old_revision = matches!(kind, "ReplicaSet" | "ReplicationController")
            && self.spec.is_some_and(|spec| spec.replicas == 0)
            && metadata.owner_references.is_some_and(|owners| !owners.is_empty());
        is_an_old_revision
            || metadata.deletion_timestamp.is_string()
            || matches!(status.phase.as_str(), Some("Succeeded" | "Failed"))
            || status.conditions.iter().flatten().any(ends_a_job)
    }
}
