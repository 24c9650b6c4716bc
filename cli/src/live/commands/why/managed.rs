//! The workloads that a Kustomization, a HelmRelease, an Application or a Helm release manages.

use std::collections::{BTreeSet, HashSet};

use pod_credentials_policy::is_object_name;
use serde_json::json;

use super::object::Object;
use crate::{
    inventory::{OwnerTree, Workload, owner_tree::top_owner},
    knowledge::managers::{self, Applied},
    live::api::Api,
    report::Identity,
};

#[derive(Default)]
pub struct Managed {
    /// The managers that it has applied, and theirs in turn.
    pub inner_managers: Vec<Object>,
    pub namespaces: BTreeSet<String>,
    pub errors: Vec<String>,
    /// The manager itself, and all that it and the inner ones have applied.
    objects: HashSet<Identity>,
}

impl Managed {
    /// Helm keeps the list of a release's objects in a Secret, so only its own namespace is searched.
    pub fn by_a_helm_release(release: &Identity) -> Self {
        let namespaces = BTreeSet::from([release.namespace.clone()]);
        Managed { namespaces, objects: HashSet::from([release.clone()]), ..Managed::default() }
    }

    pub fn by(api: &Api, manager: &Object) -> Self {
        let mut managed =
            Managed { objects: HashSet::from([manager.identity.clone()]), ..Managed::default() };
        let mut unread = managed.add(manager);
        while let Some(Applied { group, version, identity }) = unread.pop() {
            match Object::read(api, &group, &version, identity) {
                Ok(Some(inner)) => {
                    unread.extend(managed.add(&inner));
                    managed.inner_managers.push(inner);
                }
                Ok(None) => {}
                Err(error) => managed.errors.push(error.to_string()),
            }
        }
        managed
    }

    /// Gives the managers that it has applied, unless they were met before.
    fn add(&mut self, Object { identity, json, .. }: &Object) -> Vec<Applied> {
        if managers::deploys_to_another_cluster(json) {
            self.errors.push(format!("{identity} deploys to another cluster: ask about its workloads there, with --context"));
            return Vec::new();
        }
        let mut applied = managers::applied_by(json);
        if applied.is_empty() {
            self.namespaces.extend(managers::target_namespace(json).map(str::to_owned));
        }
        // A root Kustomization applies itself.
        applied.retain(|one| self.objects.insert(one.identity.clone()));
        let (inner_managers, others): (Vec<Applied>, Vec<Applied>) = applied
            .into_iter()
            .partition(|one| managers::is_a_manager(&one.group, &one.identity.kind));
        let namespaces = others.into_iter().map(|one| one.identity.namespace);
        self.namespaces.extend(namespaces.filter(|namespace| is_object_name(namespace)));
        inner_managers
    }

    pub fn includes(&self, tree: &OwnerTree, workloads: &[Workload]) -> bool {
        let owners = tree.among(workloads).filter_map(|member| member.owner.clone());
        let mut marks =
            [tree.identity.clone()].into_iter().chain(owners).chain(manager_of(tree, workloads));
        marks.any(|identity| self.objects.contains(&identity))
    }
}

/// The manager that the outermost owner names.
pub fn manager_of(tree: &OwnerTree, workloads: &[Workload]) -> Option<Identity> {
    let top = &workloads[top_owner(workloads, *tree.members.first()?)];
    managers::manager_of(top.identity(), &json!({"metadata": top.at("/metadata")}))
}
