//! One build of the input, among the others.

use std::{collections::BTreeMap, path::Path, sync::OnceLock};

use pod_credentials_policy::{InspectedImage, Kind};

use super::{LikeNames, UsageIndex};
use crate::{
    evaluate::{credential_index::AvailableSecret, judge::Judge},
    inventory::{
        Inventory, Key,
        rbac::{Binding, Grantee},
        unfilled,
    },
};

pub struct CheckContext<'a> {
    pub judge: Judge<'a>,
    /// The build's own, and then those of the builds that vouch for it.
    pub usages: Vec<&'a UsageIndex>,
    pub unapplied: Vec<Unapplied<'a>>,
    /// Objects get it for want of any other, so they may well be applied elsewhere.
    pub guessed_namespace: Option<&'a str>,
    strays: OnceLock<Strays>,
}

/// A build that does not vouch for this one.
pub struct Unapplied<'a> {
    pub inventory: &'a Inventory,
    pub folder: Option<&'a Path>,
    /// No kustomization lists its files. Otherwise it is an alternative.
    pub is_unlisted: bool,
}

/// The accounts that the build's bindings name, and that the input neither has nor uses.
#[derive(Default)]
pub struct Strays {
    /// For each name, one such account's namespace.
    pub namespaces: BTreeMap<String, String>,
    pub by_namespace: BTreeMap<String, LikeNames>,
}

impl<'a> CheckContext<'a> {
    pub fn new(
        judge: Judge<'a>,
        usages: Vec<&'a UsageIndex>,
        unapplied: Vec<Unapplied<'a>>,
        guessed_namespace: Option<&'a str>,
    ) -> Self {
        CheckContext { judge, usages, unapplied, guessed_namespace, strays: OnceLock::new() }
    }

    pub fn is_used(&self, key: Key) -> bool {
        self.usages.iter().any(|usage| usage.uses(key))
    }

    /// A Secret of the namespace, in any build, that has credentials for the image.
    pub fn secret_for(&self, image: &InspectedImage, namespace: &str) -> Option<AvailableSecret> {
        let is_used = |name: &str| self.is_used(Key { kind: Kind::Secret, namespace, name });
        let mut indexes = self.usages.iter().map(|usage| &usage.credentials);
        indexes.find_map(|index| index.available_for(image, namespace, self.judge.cluster, is_used))
    }

    pub fn is_a_guess(&self, namespace: &str) -> bool {
        self.guessed_namespace == Some(namespace) || unfilled::is_unknown(namespace)
    }

    /// An object of the same kind and namespace that nothing uses, and whose name is like this one.
    pub fn unused_like(&self, key: Key) -> Option<String> {
        self.usages.iter().find_map(|usage| {
            let names = usage.unused(key.kind, key.namespace);
            let mut unused = names.of(key.name).filter(|name| !self.is_used(Key { name, ..key }));
            unused.next().map(str::to_owned)
        })
    }

    /// Those that name the account itself, in any build.
    pub fn bindings_of(&self, namespace: &str, account: &str) -> impl Iterator<Item = &'a Binding> {
        let grantee = Grantee::account(namespace, account);
        self.judge.cluster.inventories().flat_map(move |build| build.rbac.bindings_to(&grantee))
    }

    pub fn strays(&self) -> &Strays {
        self.strays.get_or_init(|| {
            let is_stray = |&(namespace, name): &(&str, &str)| {
                let key = Key { kind: Kind::ServiceAccount, namespace, name };
                let mut builds = self.judge.cluster.inventories();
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
