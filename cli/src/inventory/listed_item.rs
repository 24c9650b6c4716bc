//! A workload from an item of the API server's list, which is never parsed into a tree.

use std::collections::BTreeMap;

use anyhow::Result;
use pod_credentials_policy::PodKind;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Form, ObjectText, Origin, Workload, workload::controller_among};
use crate::report::{Identity, Place};

/// This annotation repeats the whole object.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What is kept of an item.
#[derive(Deserialize)]
pub struct ListedItem<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    spec: Option<&'a RawValue>,
    status: Option<&'a RawValue>,
}

/// An object's metadata, which leaves out `managedFields`, which are often most of an object.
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
    owner_references: Option<&'a RawValue>,
}

impl ListedItem<'_> {
    pub fn namespace_and_name(&self) -> String {
        format!("{}/{}", self.metadata.namespace, self.metadata.name)
    }

    /// The bytes of the parts that can be large.
    pub fn size(&self) -> usize {
        let Metadata { labels, annotations, owner_references, .. } = &self.metadata;
        let annotations = annotations.iter().flatten().filter(|(key, _)| *key != LAST_APPLIED);
        let parts = [self.spec, self.status, *labels, *owner_references].into_iter().flatten();
        parts.chain(annotations.map(|(_, value)| *value)).map(|part| part.get().len()).sum()
    }

    /// The items of a list have no kind of their own.
    pub fn into_workload(self, kind: &'static PodKind) -> Result<Workload> {
        let ListedItem { mut metadata, spec, status } = self;
        if let Some(annotations) = &mut metadata.annotations {
            annotations.remove(LAST_APPLIED);
        }
        let [spec, status] = [spec, status].map(|part| part.map(RawValue::get));
        let json =
            ObjectText::of_parts(kind.name, &serde_json::to_string(&metadata)?, spec, status);
        let Metadata { name, namespace, owner_references, .. } = metadata;
        let owners = serde_json::from_str(owner_references.map_or("null", RawValue::get))?;
        let owner = controller_among(&owners, &namespace);
        let identity = Identity { kind: kind.name.to_owned(), namespace, name };
        let origin = Origin::plain(identity, Place::default());
        Ok(Workload::new(origin, owner, Form::Stored(kind), json))
    }
}
