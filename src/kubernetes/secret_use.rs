//! The Secrets that the kubelet reads to start a pod, pull Secrets apart.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    files::cleaned,
    pod::{Container, Spec},
    secret_ref::SecretRef,
    volume::Volume,
};

/// A Secret, with all the places where the pod names it.
pub struct UsedSecret<'a> {
    pub name: &'a str,
    pub uses: Vec<SecretUse<'a>>,
}

pub struct SecretUse<'a> {
    pub reference: &'a SecretRef<'a>,
    pub via: Via<'a>,
}

#[derive(Clone, Copy)]
pub enum Via<'a> {
    Files(&'a Volume<'a>),
    /// The volume's plugin gets the Secret; no container sees it.
    Plugin(&'a Volume<'a>),
    Env(&'a Container<'a>),
    EnvFrom(&'a Container<'a>),
}

impl<'a> UsedSecret<'a> {
    /// The uses without which the pod does not start.
    pub fn required(&self) -> impl Iterator<Item = &SecretUse<'a>> {
        self.uses.iter().filter(|usage| !usage.reference.optional)
    }

    /// The keys that containers pick by `subPath` from a volume that holds the Secret whole.
    pub fn keys_in_sub_paths(&self, spec: &'a Spec<'a>) -> impl Iterator<Item = String> {
        let whole = self.required().filter_map(|usage| match usage.via {
            Via::Files(volume) if usage.reference.items.is_empty() => Some(&*volume.name),
            _ => None,
        });
        let volumes: FxHashSet<&str> = whole.collect();
        spec.all_containers()
            .flat_map(|container| container.volume_mounts.iter())
            .filter(move |mount| !mount.sub_path.is_empty() && volumes.contains(&*mount.name))
            .map(|mount| cleaned(&mount.sub_path))
    }

    /// The keys that the pod names. To take the Secret whole names none.
    pub fn named_keys(&self, spec: &'a Spec<'a>) -> FxHashSet<Cow<'a, str>> {
        let in_references = self.uses.iter().flat_map(SecretUse::keys).map(Cow::from);
        in_references.chain(self.keys_in_sub_paths(spec).map(Cow::from)).collect()
    }

    /// The first use by which a container gets to see it.
    pub fn exposure(&self) -> Option<&SecretUse<'a>> {
        self.uses.iter().find(|usage| !matches!(usage.via, Via::Plugin(_)))
    }
}

impl<'a> SecretUse<'a> {
    /// The keys that it names.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let variable = matches!(self.via, Via::Env(_)).then_some(&*self.reference.key);
        variable.into_iter().chain(self.reference.items.iter().map(|item| &*item.key))
    }

    pub fn is_variable(&self) -> bool {
        matches!(self.via, Via::Env(_) | Via::EnvFrom(_))
    }
}

/// In the order of their first use. A volume that nothing mounts is never set up, so its Secrets
/// are left out. The references that have no name stand together, under the empty one.
pub fn used_secrets<'a>(spec: &'a Spec<'a>) -> Vec<UsedSecret<'a>> {
    let mut secrets: Vec<UsedSecret> = Vec::new();
    let mut positions: FxHashMap<&str, usize> = FxHashMap::default();
    let mut add = |reference: &'a SecretRef<'a>, via: Via<'a>| {
        let name = &*reference.name;
        let position = *positions.entry(name).or_insert(secrets.len());
        if position == secrets.len() {
            secrets.push(UsedSecret { name, uses: Vec::new() });
        }
        secrets[position].uses.push(SecretUse { reference, via });
    };
    let names_a_secret =
        |volume: &Volume| volume.plugin_secret().is_some() || volume.secrets().next().is_some();
    for volume in spec.mounted_volumes(names_a_secret) {
        volume.secrets().for_each(|reference| add(reference, Via::Files(volume)));
        if let Some(reference) = volume.plugin_secret() {
            add(reference, Via::Plugin(volume));
        }
    }
    for container in spec.all_containers() {
        for reference in container.env_from.iter().filter_map(|one| one.secret_ref.as_ref()) {
            add(reference, Via::EnvFrom(container));
        }
        for reference in container.env.iter().filter_map(|variable| variable.secret()) {
            add(reference, Via::Env(container));
        }
    }
    secrets
}
