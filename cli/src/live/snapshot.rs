//! The pods and workloads of a namespace, or of all. Secrets are never listed.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use pod_credentials_policy::PodKind;
use serde_json::{Value, value::RawValue};

use super::api::{Api, Error, Filter, Resource, Room};
use crate::{
    inventory::{Inventory, Reading, Workload},
    progress::Progress,
    report::Place,
    threads,
    words::some_of,
};

pub struct Snapshot {
    pub workloads: Vec<Workload>,
    /// What could not be listed, or not to its end.
    pub errors: Vec<String>,
}

impl Snapshot {
    /// Fails if nothing can be listed, or if the namespace does not exist.
    pub fn take(api: &Api, namespace: Option<&str>) -> Result<Self> {
        let snapshot = Self::list(api, namespace, Filter::All)?;
        // A list in a namespace that does not exist is merely empty.
        if let Some(name) = namespace.filter(|_| snapshot.workloads.is_empty())
            && has_no_namespace(api, name)
        {
            bail!("namespace {name:?} does not exist");
        }
        Ok(snapshot)
    }

    /// Fails if nothing can be listed, or if nothing more can be read.
    pub fn list(api: &Api, namespace: Option<&str>, filter: Filter) -> Result<Self> {
        let (progress, room) = (Progress::of("Listing pods and workloads", None), Room::default());
        let listings = threads::map(PodKind::ALL, |kind| {
            let resource = Resource::new(kind.group, kind.name, kind.plural);
            let listing = api.list_as(resource, namespace, filter, &room, |item| {
                progress.advance(1);
                let converted = Converted::of(kind, item);
                let bytes = converted.bytes();
                Ok((converted, bytes))
            });
            (kind, listing)
        });
        let (mut workloads, mut errors) = (Vec::new(), Vec::new());
        let mut failures: BTreeMap<Error, Vec<&str>> = BTreeMap::new();
        for (kind, listing) in listings {
            if let Some(error) = listing.error {
                failures.entry(error).or_default().push(kind.plural);
            }
            for Converted { workload, error } in listing.items {
                workloads.extend(workload);
                errors.extend(error);
            }
        }

        let scope = scope_in_words(namespace);
        if failures.values().flatten().count() == PodKind::ALL.len()
            && workloads.is_empty()
            && let Some((error, _)) = failures.first_key_value()
        {
            bail!("cannot list pods or any kind of workload in {scope}: {error}");
        }
        if let Some(error) = api.fatal_error().filter(|_| !failures.is_empty()) {
            bail!("cannot list all pods and workloads in {scope}: {error}");
        }
        for (error, mut plurals) in failures {
            plurals.sort_by_key(|plural| *plural != PodKind::POD.plural);
            errors.push(format!("cannot list {} in {scope}: {error}", some_of(plurals)));
        }
        Ok(Snapshot { workloads, errors })
    }
}

pub fn scope_in_words(namespace: Option<&str>) -> String {
    namespace.map_or("all namespaces".to_owned(), |name| format!("namespace {name}"))
}

/// What is kept of an item. One that has an error may still be judged.
struct Converted {
    workload: Option<Workload>,
    error: Option<String>,
}

impl Converted {
    fn of(kind: &PodKind, item: &RawValue) -> Self {
        let mut inventory = Inventory::default();
        let error = add(&mut inventory, kind, item).err().map(|error| format!("{error:#}"));
        Converted { workload: inventory.workloads.pop(), error }
    }

    fn bytes(&self) -> usize {
        let json = self.workload.as_ref().map_or(0, |workload| workload.json.get().len());
        json + self.error.as_ref().map_or(0, String::len)
    }
}

/// The items of a list have no kind of their own.
fn add(inventory: &mut Inventory, kind: &PodKind, item: &RawValue) -> Result<()> {
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(item.get())?;
    object.insert("apiVersion".to_owned(), kind.api_version().into());
    object.insert("kind".to_owned(), kind.name.into());
    inventory.add(object.into(), &Place::default(), Reading::default())
}

/// Every namespace has the account `default`, and more users may get that than the namespace.
fn has_no_namespace(api: &Api, name: &str) -> bool {
    let account = api.get(Resource::ACCOUNT, Some(name), "default");
    !matches!(account, Ok(Some(_)))
        && api.get(Resource::NAMESPACE, None, name).or(account) == Ok(None)
}
