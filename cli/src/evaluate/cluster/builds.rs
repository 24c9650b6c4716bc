//! The builds of the input, indexed so that a look-up reads only the few that bear on it.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
};

use crate::inventory::{
    Key,
    builds::{Alternatives, Build, may_share_a_cluster},
};

/// Each list holds positions among the builds, in order.
pub struct Builds {
    pub all: Vec<Build>,
    alternatives: Alternatives,
    by_namespace: HashMap<String, NamespaceIndex>,
    by_name: HashMap<String, Vec<usize>>,
    /// The builds that expect Secrets by a pattern, which any name may fit.
    with_patterns: Vec<usize>,
    /// Those whose workloads may write Secrets in a namespace, or with `None` in all.
    with_creators: OnceLock<HashMap<Option<String>, Vec<usize>>>,
}

#[derive(Default)]
struct NamespaceIndex {
    all: Vec<usize>,
    by_name: HashMap<String, Vec<usize>>,
}

/// One build among the others.
#[derive(Clone)]
pub struct Viewpoint {
    pub builds: Arc<Builds>,
    pub position: usize,
    sharing_a_workload: HashSet<usize>,
}

impl Builds {
    pub fn new(all: Vec<Build>) -> Self {
        let (mut by_namespace, mut by_name) =
            (HashMap::<String, NamespaceIndex>::new(), HashMap::<String, Vec<usize>>::new());
        // A build needs no index to find what it has itself.
        for (position, build) in all.iter().enumerate().filter(|_| all.len() > 1) {
            for (namespace, name) in build.inventory.mentions() {
                let NamespaceIndex { all, by_name: named } =
                    by_namespace.entry(namespace.to_owned()).or_default();
                for list in [
                    all,
                    named.entry(name.to_owned()).or_default(),
                    by_name.entry(name.to_owned()).or_default(),
                ] {
                    if list.last() != Some(&position) {
                        list.push(position);
                    }
                }
            }
        }
        let with_patterns = (0..all.len())
            .filter(|position| all[*position].inventory.objects.has_patterns())
            .collect();
        Builds {
            alternatives: Alternatives::among(&all),
            all,
            by_namespace,
            by_name,
            with_patterns,
            with_creators: OnceLock::new(),
        }
    }

    /// Call this once each build's creators have been found, which takes look-ups.
    pub fn index_the_creators(&self) {
        let mut index: HashMap<Option<String>, Vec<usize>> = HashMap::new();
        for (position, build) in self.all.iter().enumerate() {
            for place in
                build.inventory.creators.get().into_iter().flat_map(|creators| creators.reach())
            {
                index.entry(place.clone()).or_default().push(position);
            }
        }
        _ = self.with_creators.set(index);
    }

    pub fn about(&self, Key { namespace, name, .. }: Key) -> impl Iterator<Item = usize> + use<'_> {
        let named = self.by_namespace.get(namespace).and_then(|index| index.by_name.get(name));
        named.into_iter().flatten().chain(&self.with_patterns).copied()
    }

    /// Those that have the name in any namespace.
    pub fn naming(&self, name: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = usize> + use<'_> {
        let only = (self.all.len() == 1).then_some(0);
        self.by_namespace
            .get(namespace)
            .into_iter()
            .flat_map(|index| &index.all)
            .copied()
            .chain(only)
    }

    pub fn writing_in(&self, namespace: &str) -> impl Iterator<Item = usize> + use<'_> {
        let lists =
            [Some(namespace.to_owned()), None].map(|place| self.with_creators.get()?.get(&place));
        lists.into_iter().flatten().flatten().copied()
    }
}

impl Viewpoint {
    pub fn new(builds: &Arc<Builds>, position: usize) -> Self {
        let sharing_a_workload = builds.alternatives.sharing_with(&builds.all[position]);
        Viewpoint { builds: builds.clone(), position, sharing_a_workload }
    }

    pub fn own(&self) -> &Build {
        &self.builds.all[self.position]
    }

    /// Whether the other build's Secrets and accounts count for this one.
    pub fn sees(&self, other: usize) -> bool {
        other == self.position
            || may_share_a_cluster(
                self.own(),
                &self.builds.all[other],
                self.sharing_a_workload.contains(&other),
            )
    }
}
