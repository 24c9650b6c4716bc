//! The policy's host: the cluster as it will be once the input is applied.

mod assumed;
mod live_objects;
mod reader;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use pod_credentials_policy::{self as policy, Cause, Host, Kind, Query};
use serde_json::json;

use self::live_objects::LiveObjects;
pub use self::{
    assumed::Assumed,
    reader::{ClusterReader, Fetched},
};
use super::inventory::{Found, Key, Objects, Origin, creators::Creators};
use crate::manifests::makers::Shape;

const UNVERIFIED: &str = "images.verify was not checked: that needs --pull.";

#[derive(Default)]
pub struct Cluster {
    pub objects: Objects,
    pub creators: Creators,
    pub assumed: Vec<Assumed>,
    live: Option<Arc<LiveObjects>>,
    remarks: Arc<Mutex<Remarks>>,
}

/// What could not be checked.
#[derive(Clone, Default)]
struct Remarks {
    notes: BTreeSet<String>,
    errors: BTreeSet<String>,
}

pub enum Presence {
    Present(String),
    /// It is there, or will be, but its values cannot be seen.
    Expected(Shape),
    Missing,
    Unreadable(Cause),
}

impl Cluster {
    pub fn new(objects: Objects, source: Option<Arc<dyn ClusterReader>>) -> Self {
        let live = source.map(|source| Arc::new(LiveObjects::new(source)));
        Cluster { objects, live, ..Cluster::default() }
    }

    /// The live cluster as it is before the input is applied. Nothing is read twice.
    #[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
    pub fn without_input(&self) -> Self {
        Cluster { live: self.live.clone(), remarks: self.remarks.clone(), ..Cluster::default() }
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn notes(&self) -> BTreeSet<String> {
        self.remarks.lock().map(|remarks| remarks.notes.clone()).unwrap_or_default()
    }

    /// What the API server or a registry would not tell.
    pub fn errors(&self) -> Vec<String> {
        let others = self.remarks.lock().map(|remarks| remarks.errors.clone()).unwrap_or_default();
        self.live
            .iter()
            .flat_map(|live| live.errors(|key| !self.is_assumed(key)))
            .chain(others)
            .collect()
    }

    pub fn note(&self, note: String) {
        _ = self.remarks.lock().map(|mut remarks| remarks.notes.insert(note));
    }

    pub fn note_error(&self, error: String) {
        _ = self.remarks.lock().map(|mut remarks| remarks.errors.insert(error));
    }

    pub fn is_assumed(&self, key: Key) -> bool {
        self.assumed.iter().any(|assumed| assumed.covers(key))
    }

    /// The input wins over the live cluster, and both over what is merely likely.
    pub fn state_of(&self, key: Key) -> Presence {
        let unknown = Presence::Expected(Shape::default());
        let found = self.objects.find(key);
        match found {
            Found::AsListed(_) if self.absent_account_of(key).is_some() => {
                return Presence::Missing;
            }
            Found::AsListed(stub) if stub.is_blank && self.creators.fill(key) => return unknown,
            Found::AsListed(credential) => return Presence::Present(credential.json.clone()),
            Found::Expected(shape) => return Presence::Expected(shape),
            Found::Perhaps(_) | Found::OnlyFilled | Found::Nothing => {}
        }
        match self.live.as_ref().map_or(Fetched::Missing, |live| live.get(key)) {
            Fetched::Found(_) if matches!(found, Found::OnlyFilled) => unknown,
            Fetched::Found(json) => Presence::Present(json),
            _ if self.is_assumed(key) => unknown,
            Fetched::Failed { is_forbidden: true, .. } => Presence::Unreadable(Cause::Forbidden),
            Fetched::Failed { .. } => Presence::Unreadable(Cause::Other),
            // Every namespace gets one, even a namespace that is yet to be created.
            Fetched::Missing if (key.kind, key.name) == (Kind::ServiceAccount, "default") => {
                Presence::Present(
                    json!({"kind": key.kind.name(), "metadata": {"name": key.name}}).to_string(),
                )
            }
            Fetched::Missing if key.kind == Kind::Secret && self.is_likely_made(key, &found) => {
                unknown
            }
            Fetched::Missing => Presence::Missing,
        }
    }

    /// The account of a token Secret in the input, if it does not exist.
    pub fn absent_account_of(&self, secret: Key) -> Option<&str> {
        let Found::AsListed(credential) = self.objects.find(secret) else { return None };
        let name = credential.token_of.as_deref()?;
        let account = self.state_of(Key { kind: Kind::ServiceAccount, name, ..secret });
        matches!(account, Presence::Missing).then_some(name)
    }

    fn is_likely_made(&self, secret: Key, found: &Found) -> bool {
        let trust = |Origin { identity, .. }: &Origin, reason: &str| {
            let Key { namespace, name, .. } = secret;
            self.note(format!("Secret {namespace}/{name} is taken on trust: {identity} {reason}."));
            true
        };
        if self.creators.of(secret).next().is_some() {
            true
        } else if let Found::Perhaps(maker) = found {
            trust(maker, "holds a Secret whose name is encrypted")
        } else {
            let hook = self.creators.possible_for(secret);
            hook.is_some_and(|hook| {
                trust(hook, "is a hook that may create Secrets, and names none")
            })
        }
    }
}

impl Host for Cluster {
    fn look_up(&self, Query { kind, namespace, name, .. }: Query) -> policy::Answer {
        match self.state_of(Key { kind, namespace, name }) {
            Presence::Present(json) => policy::Answer::Found(json.into_bytes()),
            Presence::Expected(Shape { secret_type, keys }) => {
                policy::Answer::Expected { r#type: secret_type, keys: keys.map(Vec::from_iter) }
            }
            Presence::Missing => policy::Answer::Missing,
            Presence::Unreadable(cause) => policy::Answer::Failed(cause),
        }
    }

    fn find_manifest(&self, _image: &str) -> policy::Answer {
        self.note(UNVERIFIED.to_owned());
        policy::Answer::Found(Vec::new())
    }
}
