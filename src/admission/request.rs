//! Reading Kubewarden's payload, and which requests are judged.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::kinds::PodKind;
use crate::{
    json::{self, Lazy, Scalar, Text, or_default},
    kubernetes::pod::{Metadata, Object},
    settings::Settings,
};

#[derive(Deserialize)]
#[serde(expecting = "a map")]
pub struct Payload<'a, O, S> {
    #[serde(borrow)]
    pub request: AdmissionRequest<'a, O>,
    pub settings: Option<S>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map")]
pub struct AdmissionRequest<'a, O> {
    #[serde(borrow)]
    kind: GroupKind<'a>,
    pub operation: Text<'a>,
    #[serde(default)]
    sub_resource: Text<'a>,
    #[serde(default)]
    pub namespace: Text<'a>,
    #[serde(default, deserialize_with = "or_default")]
    pub user_info: UserInfo<'a>,
    #[serde(default)]
    pub dry_run: Scalar,
    #[serde(default)]
    pub options: Lazy<'a>,
    pub object: Option<O>,
    pub old_object: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a map")]
struct GroupKind<'a> {
    #[serde(borrow, default)]
    group: Text<'a>,
    kind: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map")]
pub struct UserInfo<'a> {
    #[serde(borrow)]
    pub username: Text<'a>,
}

/// The payload, with its object and settings unread.
pub type Envelope<'a> = Payload<'a, &'a RawValue, &'a RawValue>;

/// What a request is about, as far as the policy is concerned.
pub enum About {
    /// A pod that is yet to be made, or what makes pods.
    Pod(&'static PodKind),
    Secret,
    Other,
}

impl Envelope<'_> {
    pub fn read_settings(&self) -> Result<Settings, String> {
        Settings::read(self.settings.map_or("null", RawValue::get))
    }
}

impl<O> AdmissionRequest<'_, O> {
    pub fn about(&self) -> About {
        let GroupKind { group, kind } = &self.kind;
        match PodKind::named(kind).filter(|known| *known.group == **group) {
            _ if !self.sub_resource.is_empty() => About::Other,
            Some(kind) if &*self.operation == "CREATE" => About::Pod(kind),
            // A pod's credentials are frozen, and refusing its updates would strand its finalizers.
            Some(kind) if self.is_update() && !kind.is_pod() => About::Pod(kind),
            None if group.is_empty() && &**kind == "Secret" => About::Secret,
            _ => About::Other,
        }
    }

    /// The audit scanner sends what is stored as if nobody created it.
    pub fn is_an_audit_of(&self, object: &Metadata) -> bool {
        self.user_info.username.is_empty() && !object.resource_version.is_empty()
    }

    /// The tool that sends it. Empty if that names none.
    pub fn field_manager(&self) -> Text<'_> {
        self.options.members().text("fieldManager").unwrap_or_default()
    }

    pub fn is_update(&self) -> bool {
        &*self.operation == "UPDATE"
    }
}

pub fn is_the_same(new: &RawValue, old: &RawValue) -> bool {
    // Texts of one length may differ only in the order of their keys.
    let tree = |text: &RawValue| json::read::<Value>(text).ok();
    let same_tree = || tree(new).is_some_and(|new| Some(new) == tree(old));
    new.get() == old.get() || (new.get().len() == old.get().len() && same_tree())
}

/// The pod or template within an object of this kind.
pub fn pod_of<'object, 'a>(
    object: &'object Object<'a>,
    kind: &PodKind,
) -> Option<&'object Object<'a>> {
    kind.steps().try_fold(object, |outer, step| match step {
        "template" => outer.spec.template.as_deref(),
        "jobTemplate" => outer.spec.job_template.as_deref(),
        _ => Some(outer),
    })
}

/// A mirror pod is the node's affair, and an owner has been judged with the same template.
pub fn is_judged_elsewhere(object: &Object, kind: &PodKind) -> bool {
    let is_owned_by = |owner_kind: &str| {
        object.metadata.owner_references.iter().any(|owner| &*owner.kind == owner_kind)
    };
    match kind.name {
        "Pod" => object.is_a_mirror(),
        "ReplicaSet" => is_owned_by("Deployment"),
        "Job" => is_owned_by("CronJob"),
        _ => false,
    }
}
