//! The fields of a pod that a check reads. All others are skipped while parsing.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{secret_ref::SecretRef, volume::Volume};
use crate::json::{Lazy, List, Members, Scalar, Text, lenient_text, or_default};

/// A Pod, a workload or a template. One type reads them all, so that the payload is parsed in one
/// pass, even where the request names its kind after the object.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map")]
pub struct Object<'a> {
    #[serde(borrow, deserialize_with = "or_default")]
    pub metadata: Metadata<'a>,
    #[serde(deserialize_with = "or_default")]
    pub spec: Spec<'a>,
    pub(super) status: Lazy<'a>,
}

impl Object<'_> {
    /// A mirror pod only reflects a node's file.
    pub fn is_a_mirror(&self) -> bool {
        self.metadata.annotations.get("kubernetes.io/config.mirror").is_some()
    }

    /// Whether it will never start another container: it is finished, or being deleted.
    pub fn is_over(&self) -> bool {
        let status = self.status.members();
        !self.metadata.deletion_timestamp.is_empty()
            || matches!(status.text("phase").as_deref(), Some("Succeeded" | "Failed"))
            || has_a_condition(&status, &["Complete", "Failed"])
    }
}

/// Whether a condition of one of these types is true.
pub(super) fn has_a_condition(status: &Members, types: &[&str]) -> bool {
    let conditions: List<Members> = status.lazy("conditions").read().unwrap_or_default();
    conditions.iter().any(|condition| {
        condition.text("type").is_some_and(|r#type| types.contains(&&*r#type))
            && condition.text("status").as_deref() == Some("True")
    })
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Metadata<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    pub generate_name: Text<'a>,
    pub namespace: Text<'a>,
    pub resource_version: Text<'a>,
    pub creation_timestamp: Text<'a>,
    pub deletion_timestamp: Text<'a>,
    pub labels: Members<'a>,
    pub annotations: Members<'a>,
    pub owner_references: List<Owner<'a>>,
}

impl<'a> Metadata<'a> {
    pub fn controller(&self) -> Option<&Owner<'a>> {
        self.owner_references.iter().find(|owner| owner.controller.is_true())
    }

    /// The Deployment, where the controller is a ReplicaSet that one has named.
    pub fn workload(&self) -> Option<(&str, &str)> {
        let controller = self.controller()?;
        let deployment = self
            .labels
            .text("pod-template-hash")
            .and_then(|hash| controller.name.strip_suffix(&*hash)?.strip_suffix('-'));
        Some(match deployment {
            Some(name) if &*controller.kind == "ReplicaSet" => ("Deployment", name),
            _ => (&controller.kind, &controller.name),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map")]
pub struct Owner<'a> {
    #[serde(borrow)]
    pub kind: Text<'a>,
    pub name: Text<'a>,
    controller: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Spec<'a> {
    #[serde(borrow)]
    pub containers: List<Container<'a>>,
    pub init_containers: List<Container<'a>>,
    pub ephemeral_containers: List<Container<'a>>,
    pub volumes: List<Volume<'a>>,
    pub image_pull_secrets: List<Named<'a>>,
    pub automount_service_account_token: Option<bool>,
    service_account_name: Text<'a>,
    service_account: Text<'a>,
    pub host_network: Scalar,
    pub security_context: Lazy<'a>,
    pub replicas: Scalar,
    pub suspend: Scalar,
    pub template: Option<Box<Object<'a>>>,
    pub job_template: Option<Box<Object<'a>>>,
}

impl<'a> Spec<'a> {
    pub fn account_name(&self) -> &str {
        [&*self.service_account_name, &*self.service_account]
            .into_iter()
            .find(|name| !name.is_empty())
            .unwrap_or("default")
    }

    /// The containers that a pod is created with.
    pub fn own_containers(&self) -> impl Iterator<Item = &Container<'a>> + Clone {
        self.init_containers.iter().chain(self.containers.iter())
    }

    pub fn all_containers(&self) -> impl Iterator<Item = &Container<'a>> {
        self.own_containers().chain(self.ephemeral_containers.iter())
    }

    /// The volumes that the kubelet sets up: those that some container names.
    pub fn mounted_volumes(&self, wanted: fn(&Volume) -> bool) -> Vec<&Volume<'a>> {
        let mut volumes: Vec<&Volume> =
            self.volumes.iter().filter(|volume| wanted(volume)).collect();
        if !volumes.is_empty() {
            let mounts = self.all_containers().flat_map(|container| {
                container.volume_mounts.iter().chain(container.volume_devices.iter())
            });
            let mounted: FxHashSet<&str> = mounts.map(|mount| &*mount.name).collect();
            volumes.retain(|volume| mounted.contains(&*volume.name));
        }
        volumes
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map")]
pub struct Named<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Container<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    pub image: Text<'a>,
    pub image_pull_policy: Text<'a>,
    pub command: Lazy<'a>,
    pub args: Lazy<'a>,
    pub env: List<Variable<'a>>,
    pub env_from: List<EnvFrom<'a>>,
    pub volume_mounts: List<Mount<'a>>,
    volume_devices: List<Mount<'a>>,
    pub security_context: Lazy<'a>,
}

impl<'a> Container<'a> {
    /// The container's command, and then its arguments.
    pub fn words(&self) -> Vec<Text<'a>> {
        let lists = [self.command, self.args].map(Lazy::read::<List<Text>>);
        lists.into_iter().flatten().flat_map(List::into_vec).collect()
    }

    /// Whether its command or arguments hold this word, which JSON must have no need to escape.
    pub fn says(&self, word: &str) -> bool {
        [self.command, self.args].iter().any(|list| list.is_set() && list.json().contains(word))
    }

    pub fn sets(&self, variable: &str) -> bool {
        self.env.iter().any(|one| &*one.name == variable)
    }

    pub fn sets_kubeconfig(&self) -> bool {
        self.env.iter().any(|one| &*one.name == "KUBECONFIG" && !one.is_empty())
    }

    /// Whether it is told to reach an API server by other means than the pod's token.
    pub fn names_a_kubeconfig(&self) -> bool {
        let is_the_flag = |word: &Text| {
            let flag = word.split('=').next().unwrap_or_default();
            matches!(flag, "--kubeconfig" | "-kubeconfig")
        };
        self.sets_kubeconfig() || self.words().iter().any(is_the_flag)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Variable<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    #[serde(deserialize_with = "lenient_text")]
    pub value: Text<'a>,
    value_from: Option<Box<ValueFrom<'a>>>,
}

impl<'a> Variable<'a> {
    pub fn is_empty(&self) -> bool {
        self.value.is_empty() && self.value_from.is_none()
    }

    pub fn secret(&self) -> Option<&SecretRef<'a>> {
        self.value_from.as_ref()?.secret_key_ref.as_ref()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map")]
struct ValueFrom<'a> {
    #[serde(borrow)]
    secret_key_ref: Option<SecretRef<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct EnvFrom<'a> {
    #[serde(borrow)]
    pub prefix: Text<'a>,
    pub secret_ref: Option<SecretRef<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Mount<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    pub mount_path: Text<'a>,
    pub sub_path: Text<'a>,
    pub sub_path_expr: Text<'a>,
}
