//! The objects of a running cluster for which a controller should create a Secret.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use super::api::{Api, Error, Filter, ServedKind, shorten};
use crate::{
    json::{name_of, text_at},
    knowledge::{
        controllers::{self, ControllerInput, Effect, Namespaces},
        status::{Standing, status_of},
    },
    threads,
    words::{command, some_of},
};

const LONGEST_QUOTE: usize = 400;

#[derive(Default)]
pub struct SecretCreators {
    made: Vec<MadeSecret>,
    /// What could not be listed, and why.
    gaps: BTreeSet<(Error, String)>,
}

struct MadeSecret {
    name: String,
    namespaces: Namespaces,
    /// The controller adds keys to a Secret that something else must create.
    only_fills: bool,
    creator: SecretCreator,
}

#[derive(Clone, Serialize)]
pub struct SecretCreator {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    /// The reason and the message of its condition, if that reports a fault.
    pub fault: Option<String>,
    /// The object's kind, as kubectl takes it.
    #[serde(skip)]
    resource: String,
}

impl SecretCreators {
    /// Those of a namespace, or of all, and those that have none. Built-in kinds are left out:
    /// Secrets are never listed.
    pub fn read(api: &Api, namespace: Option<&str>) -> Self {
        let mut found = SecretCreators::default();
        let mut groups = api.versions().unwrap_or_else(|error| {
            found.gaps.insert((error, "the API groups".to_owned()));
            Default::default()
        });
        groups.retain(|group, _| {
            group.contains('.') && controllers::groups().any(|known| known == group)
        });

        let mut kinds = Vec::new();
        let groups = Vec::from_iter(groups);
        for (group, listing) in
            threads::map(&groups, |(group, versions)| (group, api.kinds_of(group, versions)))
        {
            found.gaps.extend(listing.error.map(|error| (error, format!("the kinds of {group}"))));
            kinds.extend(
                listing
                    .items
                    .into_iter()
                    .filter(|kind| controllers::is_known(group, kind.resource().kind)),
            );
        }
        let list = |kind: &ServedKind| {
            api.list::<Value>(kind.resource(), kind.scope(namespace), Filter::All)
        };
        for (kind, listing) in kinds.iter().zip(threads::map(&kinds, list)) {
            found
                .gaps
                .extend(listing.error.map(|error| (error, kind.resource().plural.to_owned())));
            found.made.extend(listing.items.iter().flat_map(|object| made_for(kind, object)));
        }
        found
    }

    /// One that reports a fault comes first, and then one that is beside the Secret.
    pub fn of(&self, namespace: &str, secret: &str, exists: bool) -> Option<&SecretCreator> {
        // With no labels, a selector takes a namespace only by its name.
        let is_for_it = |made: &&MadeSecret| {
            made.name == secret
                && (exists || !made.only_fills)
                && made.namespaces.include(namespace, Some(&Value::Null))
        };
        let controllers = self.made.iter().filter(is_for_it).map(|made| &made.creator);
        controllers.min_by_key(|creator| {
            (creator.fault.is_none(), creator.namespace.as_deref() != Some(namespace))
        })
    }

    pub fn note(&self) -> Option<String> {
        let (error, _) = self.gaps.first()?;
        let unlisted = some_of(self.gaps.iter().map(|(_, what)| what));
        Some(format!(
            "A controller that should create a Secret may be overlooked: cannot list {unlisted}: {error}."
        ))
    }
}

fn made_for(kind: &ServedKind, object: &Value) -> Vec<MadeSecret> {
    let (resource, namespace) = (kind.resource(), text_at(object, "/metadata/namespace"));
    let failure = status_of(object).filter(|status| status.standing == Standing::Failed);
    let creator = SecretCreator {
        kind: resource.kind.to_owned(),
        namespace: namespace.map(str::to_owned),
        name: name_of(object).to_owned(),
        fault: failure.map(|status| {
            let quote = format!("{}: {}", status.reason, status.message);
            shorten(quote.trim_end_matches([':', ' ', '.']), LONGEST_QUOTE)
        }),
        resource: format!("{}.{}", resource.plural, resource.group),
    };
    let object = ControllerInput {
        json: object,
        name: &creator.name,
        namespace: namespace.unwrap_or_default(),
    };
    let mut expected_secrets =
        controllers::expected_secrets(resource.group, resource.kind, &object);
    expected_secrets.retain(|expected| expected.effect != Effect::MayCreate);
    let made = expected_secrets.into_iter().map(|expected| MadeSecret {
        name: expected.name,
        namespaces: expected.namespaces,
        only_fills: expected.effect == Effect::Fills,
        creator: creator.clone(),
    });
    made.collect()
}

impl SecretCreator {
    /// What it has to do with the Secret, in a sentence.
    pub fn describe(&self, secret_exists: bool) -> String {
        let SecretCreator { kind, name, fault, .. } = self;
        let place = self.namespace.as_ref().map(|own| format!("{own}/")).unwrap_or_default();
        let task = if secret_exists { "writes the Secret" } else { "should create the Secret" };
        match fault {
            Some(fault) => format!("{kind} {place}{name} {task}, and reports {fault}."),
            None if secret_exists => format!("{kind} {place}{name} {task}."),
            None => format!(
                "{kind} {place}{name} {task}, and reports no fault, so its controller may be down or still at work."
            ),
        }
    }

    pub fn command_that_shows_it(&self) -> String {
        let place = self.namespace.iter().flat_map(|namespace| ["-n", namespace]);
        command(["kubectl"].into_iter().chain(place).chain([
            "describe",
            &self.resource,
            &self.name,
        ]))
    }
}
