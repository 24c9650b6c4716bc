//! One build of the input, among the others.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, OnceLock},
};

use pod_credentials_policy::{InspectedImage, Kind};

use super::{Base, LikeNames, UsageIndex, Usages};
use crate::{
    evaluate::{cluster::Viewpoint, credential_index::AvailableSecret, judge::Judge},
    inventory::{
        Key,
        rbac::{Binding, Grantee},
        unfilled,
    },
};

pub struct CheckContext<'a> {
    pub judge: Judge<'a>,
    pub viewpoint: &'a Viewpoint,
    pub usages: &'a Usages,
    pub base: Option<&'a Base>,
    /// Objects get it for want of any other, so they may well be applied elsewhere.
    pub guessed_namespace: Option<&'a str>,
    /// Flux or Argo CD applies the input, so a Secret that is made by hand is no fix.
    pub is_gitops: bool,
    pub strays: OnceLock<Strays>,
}

/// The accounts that the build's bindings name, and that the input neither has nor uses.
#[derive(Default)]
pub struct Strays {
    /// For each name, one such account's namespace.
    pub namespaces: BTreeMap<String, String>,
    pub by_namespace: BTreeMap<String, LikeNames>,
}

impl<'a> CheckContext<'a> {
    /// The build's own usage, and that of those among `others` whose objects count for it.
    fn usages_among(&self, others: &'a [usize]) -> impl Iterator<Item = &'a UsageIndex> + use<'a> {
        let (from, usages) = (self.viewpoint, self.usages);
        let others =
            others.iter().copied().filter(|other| *other != from.position && from.sees(*other));
        [from.position].into_iter().chain(others).map(|position| &usages.all[position])
    }

    pub fn is_used(&self, key: Key) -> bool {
        self.usages_among(self.usages.using(key.name)).any(|usage| usage.uses(key))
    }

    /// Whether a workload of the build that is no hook names it.
    pub fn is_needed_by_no_hook(&self, key: Key) -> bool {
        let pods = self
            .judge
            .cluster
            .input()
            .workloads
            .iter()
            .zip(&self.usages.all[self.viewpoint.position].pods);
        let ordinary = pods.filter(|(one, _)| {
            one.origin.timing.hook.is_none() && one.identity().namespace == key.namespace
        });
        ordinary.filter_map(|(_, pod)| pod.as_ref()).any(|pod| match key.kind {
            Kind::Secret => pod
                .references
                .iter()
                .map(|one| &one.secret)
                .chain(&pod.pull_secrets)
                .any(|name| name == key.name),
            Kind::ServiceAccount => pod.account == key.name,
        })
    }

    pub fn has_a_token_of(&self, namespace: &str, account: &str) -> bool {
        self.usages_among(self.usages.using(account))
            .any(|usage| usage.has_a_token_of(namespace, account))
    }

    /// A Secret of the namespace, in any build, that has credentials for the image.
    pub fn secret_for(&self, image: &InspectedImage, namespace: &str) -> Option<AvailableSecret> {
        let is_used = |name: &str| self.is_used(Key::secret(namespace, name));
        let mut usages = self.usages_among(self.usages.with_credentials_in(namespace));
        usages.find_map(|usage| {
            usage.credentials.available_for(image, namespace, self.judge.cluster, is_used)
        })
    }

    pub fn is_a_guess(&self, namespace: &str) -> bool {
        self.guessed_namespace == Some(namespace) || unfilled::is_unknown(namespace)
    }

    /// The names of this kind that any build makes in the namespace, also one for another cluster.
    pub fn names_made(&self, kind: Kind, namespace: &str) -> Arc<LikeNames> {
        self.usages.made.get(&(kind, namespace.to_owned()), || {
            let builds = &self.viewpoint.builds;
            let names = builds
                .in_namespace(namespace)
                .flat_map(|one| builds.all[one].inventory.objects.names_in(kind, namespace));
            Arc::new(LikeNames::among(BTreeSet::from_iter(names).into_iter()))
        })
    }

    /// Those that name the account itself, in any build.
    pub fn bindings_of(&self, namespace: &str, account: &str) -> Vec<&'a Binding> {
        let (grantee, builds) = (
            Grantee::account(namespace, account),
            self.judge.cluster.inventories_about(Key::account(namespace, account)),
        );
        builds.flat_map(|build| build.rbac.bindings_to(&grantee)).collect()
    }

    pub fn strays(&self) -> &Strays {
        self.strays.get_or_init(|| {
            let is_stray = |&(namespace, name): &(&str, &str)| {
                let key = Key { kind: Kind::ServiceAccount, namespace, name };
                let mut builds = self.judge.cluster.inventories_about(key);
                name != "default"
                    && !unfilled::is_unknown(namespace)
                    && !self.is_used(key)
                    && builds.all(|build| build.objects.origins(key).is_empty())
            };
            let mut strays: Vec<(&str, &str)> =
                self.judge.rbac.accounts().filter(is_stray).collect();
            strays.sort_unstable();
            let of_a_namespace = |all: &[(&str, &str)]| {
                (all[0].0.to_owned(), LikeNames::among(all.iter().map(|(_, name)| *name)))
            };
            Strays {
                namespaces: strays
                    .iter()
                    .map(|&(namespace, name)| (name.into(), namespace.into()))
                    .collect(),
                by_namespace: strays
                    .chunk_by(|one, other| one.0 == other.0)
                    .map(of_a_namespace)
                    .collect(),
            }
        })
    }
}
