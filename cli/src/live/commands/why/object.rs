//! Reading an object of any kind, by any name that kubectl would take for that kind.

use anyhow::{Result, anyhow, bail};
use pod_credentials_policy::is_object_name;
use serde_json::Value;

use crate::{
    live::{
        api::{Api, Error, Resource, ServedKind},
        commands::target::Target,
    },
    report::Identity,
    threads,
};

pub struct Object {
    pub group: String,
    /// The namespace is empty if its kind has none.
    pub identity: Identity,
    pub json: Value,
}

/// What the API server says of a target.
#[derive(Default)]
pub struct Lookup {
    pub object: Option<Object>,
    /// The kinds that the target may mean. Several groups can have a kind of one name.
    pub kinds: Vec<String>,
    /// Why an object that was not found may exist.
    pub error: Option<Error>,
}

impl Lookup {
    pub fn of(api: &Api, namespace: &str, target: &Target) -> Self {
        let mut groups = match api.versions() {
            Ok(groups) => Vec::from_iter(groups),
            Err(error) => return Lookup { error: Some(error), ..Lookup::default() },
        };
        groups.retain(|(group, _)| target.may_be_of_group(group));
        let listings = threads::map(&groups, |(group, versions)| api.kinds_of(group, versions));
        let is_meant = |kind: &&ServedKind| kind.is_called(&target.kind_without_group());

        let mut lookup = Lookup::default();
        for kind in listings.iter().flat_map(|listing| &listing.items).filter(is_meant) {
            let (resource, scope) = (kind.resource(), kind.scope(Some(namespace)));
            lookup.kinds.push(resource.kind.to_owned());
            let identity = Identity {
                kind: resource.kind.to_owned(),
                namespace: scope.unwrap_or_default().to_owned(),
                name: target.name.clone(),
            };
            match api.get_tree(resource, scope, &target.name) {
                Ok(Some(json)) => {
                    let object = Some(Object { group: resource.group.to_owned(), identity, json });
                    return Lookup { object, kinds: vec![resource.kind.to_owned()], error: None };
                }
                Ok(None) => {}
                Err(error) => lookup.error = Some(error),
            }
        }
        // A group that is down, as that of the metrics often is, matters only if no other has the kind.
        if lookup.kinds.is_empty() {
            lookup.error = listings.into_iter().find_map(|listing| listing.error);
        }
        lookup
    }
}

impl Object {
    /// `identity` is listed in a manager's status. `None` if it is gone, or is yet to be applied.
    pub fn read(api: &Api, group: &str, version: &str, identity: Identity) -> Result<Option<Self>> {
        if !is_object_name(version) {
            bail!("cannot read {identity}: {version:?} is no version");
        }
        // The kinds of managers all have a regular plural.
        let plural = format!("{}s", identity.kind.to_lowercase());
        let resource = Resource { group, version, kind: &identity.kind, plural: &plural };
        let json = api.get_tree(resource, Some(&identity.namespace), &identity.name);
        let json = json.map_err(|error| anyhow!("cannot read {identity}: {error}"))?;
        Ok(json.map(|json| Object { group: group.to_owned(), identity, json }))
    }
}
