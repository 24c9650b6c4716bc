//! What the manifests and expected Secrets for one name come to.

use pod_credentials_policy::Kind;
use serde_json::Value;

use super::{
    Credential, Expectation, Found, Key, Objects,
    expected_index::{ExpectedIndex, Matches},
};
use crate::{
    json::{keys, text_at},
    knowledge::controllers::{Effect, ExpectedSecret, Namespaces, SecretSchema, Source},
    selector::may_select,
};

/// A copy of a copy is not followed, so that two copies of each other make no loop.
#[derive(Clone, Copy)]
enum Sources {
    Followed,
    Ignored,
}

impl Objects {
    pub fn find(&self, key: Key) -> Found<'_> {
        match self.find_by_name(key, Sources::Followed) {
            found @ (Found::OnlyFilled | Found::Nothing) => self.guess(key).unwrap_or(found),
            found => found,
        }
    }

    fn find_by_name(&self, key: Key, sources: Sources) -> Found<'_> {
        let catalogue = self.catalogue();
        let unknown = Found::Expected(SecretSchema::default());
        let writers = self.matching(&catalogue.writers, key);
        if writers.unread.is_some() {
            return unknown;
        }
        let schema = |one: &&Expectation| self.schema_of(&one.expected, sources);
        let filled = |created: SecretSchema| {
            let written = writers.read.iter().map(schema);
            Found::Expected(written.fold(created, |all, more| all.filled_by(&more)))
        };

        // Of two manifests, the later one is applied last.
        if let Some(position) = catalogue.record(key).and_then(|record| record.listed.last()) {
            return match &self.listed[*position].credential {
                None => unknown,
                Some(credential) if writers.read.is_empty() => Found::AsListed(credential),
                Some(credential) => filled(shape_as_listed(credential)),
            };
        }

        let copiers = self.matching(&catalogue.copiers, key);
        if copiers.unread.is_some() {
            return unknown;
        }
        let creators = writers.read.iter().chain(&copiers.read).filter(|one| {
            matches!(one.expected.effect, Effect::Creates | Effect::CreatesOnMount(_))
        });
        if let Some(created) = creators.map(schema).reduce(SecretSchema::or) {
            return filled(created);
        }
        match writers.read.iter().find(|one| one.expected.effect == Effect::CreatesOrFills) {
            // The cluster may have the Secret already, with any keys.
            Some(merger) => Found::Expected(SecretSchema { keys: None, ..schema(merger) }),
            None if writers.read.is_empty() => Found::Nothing,
            None => Found::OnlyFilled,
        }
    }

    /// The expected Secrets that have no fixed name.
    fn guess(&self, key: Key) -> Option<Found<'_>> {
        let guesses = self.matching(&self.catalogue().guesses, key);
        let (mut copies, mut unsure) = (Vec::new(), guesses.unread);
        for guess in guesses.read {
            let Some(Source::Selected { namespace, selector }) = &guess.expected.source else {
                unsure = unsure.or(Some(guess));
                continue;
            };
            match self.find_by_name(Key { namespace, ..key }, Sources::Ignored) {
                Found::AsListed(source) => {
                    let labels = &parsed(source)["metadata"]["labels"];
                    if may_select(selector, namespace, Some(labels)) {
                        copies.push(shape_as_listed(source));
                    }
                }
                // Its controller may give it any labels.
                Found::Expected(schema) => copies.push(schema),
                _ => unsure = unsure.or(Some(guess)),
            }
        }
        match copies.into_iter().reduce(SecretSchema::or) {
            Some(schema) => Some(Found::Expected(schema)),
            None => Some(
                unsure?
                    .creator
                    .as_ref()
                    .map_or(Found::Expected(SecretSchema::default()), Found::Perhaps),
            ),
        }
    }

    fn schema_of(&self, expected: &ExpectedSecret, sources: Sources) -> SecretSchema {
        let (Some(Source::Secret { namespace, name }), Sources::Followed) =
            (&expected.source, sources)
        else {
            return expected.schema.clone();
        };
        match self.find_by_name(Key { kind: Kind::Secret, namespace, name }, Sources::Ignored) {
            Found::AsListed(source) => shape_as_listed(source),
            Found::Expected(schema) => schema,
            _ => SecretSchema::default(),
        }
    }

    fn matching<'a>(&self, index: &'a ExpectedIndex, key: Key) -> Matches<'a> {
        if key.kind != Kind::Secret {
            return Matches::default();
        }
        index.matching(key, self.namespace_labels.get(key.namespace))
    }
}

fn parsed(secret: &Credential) -> Value {
    serde_json::from_str(&secret.json).unwrap_or_default()
}

fn shape_as_listed(secret: &Credential) -> SecretSchema {
    let secret = parsed(secret);
    let expected = ExpectedSecret::new("", Namespaces::Any).of_type(text_at(&secret, "/type"));
    expected.with_keys(keys(&secret["data"])).schema
}
