//! A workload from an item of the API server's list, which is never parsed into a tree.

use std::collections::BTreeMap;

use anyhow::Result;
use pod_credentials_policy::PodKind;
use serde::{Deserialize, Serialize};
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use super::{Form, Origin, Workload, workload::controller_among};
use crate::{
    knowledge::timing::Timing,
    report::{Identity, Place},
};

/// It repeats the whole object.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What is kept of an item.
#[derive(Deserialize, Serialize)]
struct Item<'a> {
    /// The items of a list have no kind of their own.
    #[serde(skip_deserializing)]
    kind: &'static str,
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Option<&'a RawValue>,
    status: Option<&'a RawValue>,
}

/// It leaves out `managedFields`, which are often most of an object.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Metadata<'a> {
    name: String,
    namespace: String,
    #[serde(borrow)]
    uid: Option<&'a RawValue>,
    resource_version: Option<&'a RawValue>,
    creation_timestamp: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deletion_timestamp: Option<&'a RawValue>,
    labels: Option<&'a RawValue>,
    annotations: Option<BTreeMap<String, &'a RawValue>>,
    owner_references: Value,
}

impl Workload {
    pub fn of_a_listed_item(kind: &'static PodKind, item: &RawValue) -> Result<Self> {
        let mut item = Item { kind: kind.name, ..serde_json::from_str(item.get())? };
        let Metadata { name, namespace, annotations, owner_references, .. } = &mut item.metadata;
        if let Some(annotations) = annotations {
            annotations.remove(LAST_APPLIED);
        }
        let owner = controller_among(owner_references, namespace);
        let identity = Identity {
            kind: kind.name.to_owned(),
            namespace: namespace.clone(),
            name: name.clone(),
        };
        let origin = Origin { identity, place: Place::default(), timing: Timing::default() };
        Ok(Workload::new(origin, owner, Form::Stored(kind), to_raw_value(&item)?))
    }
}
