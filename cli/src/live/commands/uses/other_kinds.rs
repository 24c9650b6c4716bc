//! The users that are no workloads: Ingresses, issuers, HelmReleases and their like.

use std::collections::BTreeMap;

use pod_credentials_policy::Kind;
use serde::Deserialize;
use serde_json::Value;

use super::{Use, User, wanted::Wanted};
use crate::{
    evaluate::cluster::Cluster,
    json::text_at,
    knowledge::{
        references,
        references::{ANY_NAMESPACE, Need, Reference, ReferringKind},
    },
    live::api::{Api, Error, Filter, Resource},
    threads,
    words::some_of,
};

pub struct Search<'a> {
    pub api: &'a Api,
    pub cluster: &'a Cluster,
    pub wanted: &'a Wanted,
    /// `None` for all.
    pub namespace: Option<&'a str>,
}

/// An object without its status and its managed fields, which may be large.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Slim(Value);

impl From<Value> for Slim {
    fn from(mut object: Value) -> Self {
        for pointer in ["/status", "/metadata/managedFields"] {
            object.pointer_mut(pointer).map(Value::take);
        }
        Slim(object)
    }
}

impl Search<'_> {
    /// Gives the users, and a note for each reason why there may be more.
    pub fn run(&self) -> (Vec<User>, Vec<String>) {
        let versions = match self.api.versions() {
            Ok(versions) => versions,
            Err(error) => {
                return (Vec::new(), vec![format!("Other kinds were not searched: {error}.")]);
            }
        };
        let served = references::kinds().filter_map(|kind| Some((kind, versions.get(kind.group)?)));
        let searches = threads::map(&Vec::from_iter(served), |(kind, versions)| {
            (*kind, self.among(*kind, versions))
        });
        let (mut users, mut gaps) = (Vec::new(), BTreeMap::<Error, Vec<&str>>::new());
        for (kind, (found, error)) in searches {
            users.extend(found);
            error.into_iter().for_each(|error| gaps.entry(error).or_default().push(kind.plural));
        }
        let note = |(error, plurals): (Error, Vec<&str>)| {
            format!("A user may be overlooked: cannot list all {}: {error}.", some_of(plurals))
        };
        (users, gaps.into_iter().map(note).collect())
    }

    /// An object may name a Secret of another namespace, so all are searched if that is allowed.
    fn among(&self, kind: ReferringKind, versions: &[String]) -> (Vec<User>, Option<Error>) {
        for version in versions {
            let resource =
                Resource { version, ..Resource::new(kind.group, kind.kind, kind.plural) };
            let mut listing = self.api.list::<Slim>(resource, None, Filter::All);
            if listing.error == Some(Error::Forbidden)
                && kind.is_namespaced
                && self.namespace.is_some()
            {
                let own = self.api.list(resource, self.namespace, Filter::All);
                (listing.items, listing.error) = (own.items, own.error.or(listing.error));
            }
            // A group need not have each of its kinds in each of its versions.
            if !listing.error.as_ref().is_some_and(Error::is_an_unknown_path) {
                let users = listing.items.iter().filter_map(|Slim(object)| self.user(kind, object));
                return (users.collect(), listing.error);
            }
        }
        (Vec::new(), None)
    }

    fn user(&self, kind: ReferringKind, object: &Value) -> Option<User> {
        let own = text_at(object, "/metadata/namespace");
        let use_of =
            |Reference { kind, name: secret, namespace, keys, field, need, .. }: Reference| {
                // What may be a password must not go into a request.
                if kind != Kind::Secret
                    || (need == Need::MayBeAValue && !matches!(self.wanted, Wanted::Secret(_)))
                {
                    return None;
                }
                let (namespace, doubt) = match namespace.as_deref().or(own)? {
                    ANY_NAMESPACE => (
                        self.namespace.or(own).unwrap_or_default(),
                        ", in a namespace that it does not name",
                    ),
                    named if self.namespace.is_none_or(|wanted| wanted == named) => (named, ""),
                    _ => return None,
                };
                let keys = Some(keys).filter(|keys| !keys.is_empty());
                let way = Use {
                    keys,
                    optional: need == Need::Optional,
                    ..Use::plain(&format!("{field}{doubt}"))
                };
                self.wanted.use_of(self.cluster, namespace, &secret, way)
            };
        let uses = references::of(kind.group, kind.kind, object).into_iter().filter_map(use_of);
        User::if_any(kind.kind, own, text_at(object, "/metadata/name")?, uses.collect())
    }
}
