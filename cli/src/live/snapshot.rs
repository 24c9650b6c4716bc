//! The pods and workloads of a namespace, or of all. Secrets are never listed.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use pod_credentials_policy::PodKind;

use super::api::{Api, Error, Filter, ItemReader, MemoryBudget, Resource};
use crate::{
    inventory::{ListedItem, Workload},
    progress::Progress,
    report::Identity,
    threads,
    words::some_of,
};

pub struct Snapshot {
    pub workloads: Vec<Workload>,
    /// What could not be listed, or not to its end.
    pub errors: Vec<String>,
}

/// Whether to keep the ReplicaSets that have neither replicas nor pods. A Deployment has up to ten.
#[derive(Clone, Copy, PartialEq)]
pub enum OldRevisions {
    Kept,
    Dropped,
}

/// What is kept of one kind's list.
struct Listed {
    kind: &'static PodKind,
    workloads: Vec<Workload>,
    error: Option<Error>,
}

pub struct WorkloadReader<'a> {
    pub kind: &'static PodKind,
    pub is_kept: &'a dyn Fn(&Workload) -> bool,
}

impl ItemReader for WorkloadReader<'_> {
    type Item<'a> = ListedItem<'a>;
    type Kept = Workload;

    fn identity(item: &ListedItem) -> String {
        item.namespace_and_name()
    }

    fn size(item: &ListedItem) -> usize {
        item.size()
    }

    fn keep(&self, item: ListedItem) -> Result<Option<Workload>, Error> {
        let workload = item.into_workload(self.kind).map_err(|_| Error::not_a_list())?;
        Ok(Some(workload).filter(self.is_kept))
    }
}

impl Snapshot {
    /// Fails if nothing can be listed, or if the namespace does not exist.
    pub fn take(api: &Api, namespace: Option<&str>, old_revisions: OldRevisions) -> Result<Self> {
        let snapshot = Self::list(api, namespace, Filter::All, old_revisions)?;
        // A list in a namespace that does not exist is merely empty.
        if let Some(name) = namespace
            && snapshot.workloads.is_empty()
            && has_no_namespace(api, name)
        {
            bail!("namespace {name:?} does not exist");
        }
        Ok(snapshot)
    }

    /// Fails if nothing can be listed, or if nothing more can be read.
    pub fn list(
        api: &Api,
        namespace: Option<&str>,
        filter: Filter,
        old_revisions: OldRevisions,
    ) -> Result<Self> {
        let (progress, memory_budget) =
            (Progress::of("Listing pods and workloads", None), MemoryBudget::default());
        let list = |kind: &'static PodKind, is_kept: &dyn Fn(&Workload) -> bool| {
            let count_and_test = |workload: &Workload| {
                progress.advance(1);
                is_kept(workload)
            };
            let reader = WorkloadReader { kind, is_kept: &count_and_test };
            let listing =
                api.list_with(&reader, Resource::of(kind), namespace, filter, &memory_budget);
            Listed { kind, workloads: listing.items, error: listing.error }
        };

        // The ReplicaSets come after the pods, which show the old ones that are still needed.
        let comes_last =
            |kind: &PodKind| old_revisions == OldRevisions::Dropped && kind.name == "ReplicaSet";
        let (last, first): (Vec<_>, Vec<_>) =
            PodKind::ALL.iter().partition(|kind| comes_last(kind));
        let mut lists = threads::map(&first, |kind| list(kind, &|_| true));
        for kind in last {
            let workloads = lists.iter().flat_map(|listed| &listed.workloads);
            let owners: HashSet<&Identity> =
                workloads.filter_map(|one| one.owner.as_ref()).collect();
            let listed = list(kind, &|set| !set.is_past || owners.contains(set.identity()));
            lists.push(listed);
        }
        lists.sort_by_key(|listed| PodKind::ALL.iter().position(|kind| kind == listed.kind));
        Snapshot::of(api, lists, &scope_in_words(namespace))
    }

    fn of(api: &Api, lists: Vec<Listed>, scope: &str) -> Result<Self> {
        let count = lists.iter().map(|listed| listed.workloads.len()).sum();
        let mut workloads = Vec::with_capacity(count);
        let mut failures: BTreeMap<Error, Vec<&str>> = BTreeMap::new();
        for listed in lists {
            workloads.extend(listed.workloads);
            if let Some(error) = listed.error {
                failures.entry(error).or_default().push(listed.kind.plural);
            }
        }

        if failures.values().flatten().count() == PodKind::ALL.len()
            && workloads.is_empty()
            && let Some((error, _)) = failures.first_key_value()
        {
            bail!("cannot list pods or any kind of workload in {scope}: {error}");
        }
        if let Some(error) = api.final_error()
            && !failures.is_empty()
        {
            bail!("cannot list all pods and workloads in {scope}: {error}");
        }
        let describe = |(error, mut plurals): (Error, Vec<&str>)| {
            plurals.sort_by_key(|plural| *plural != PodKind::POD.plural);
            format!("cannot list {} in {scope}: {error}", some_of(plurals))
        };
        Ok(Snapshot { workloads, errors: failures.into_iter().map(describe).collect() })
    }
}

pub fn scope_in_words(namespace: Option<&str>) -> String {
    namespace.map_or("all namespaces".to_owned(), |name| format!("namespace {name}"))
}

/// Every namespace has the account `default`, and more users may get that than the namespace.
fn has_no_namespace(api: &Api, name: &str) -> bool {
    let account = api.get(Resource::ACCOUNT, Some(name), "default");
    !matches!(account, Ok(Some(_)))
        && api.get(Resource::NAMESPACE, None, name).or(account) == Ok(None)
}
