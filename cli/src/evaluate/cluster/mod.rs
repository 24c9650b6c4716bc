//! The policy's host: the cluster as it will be once the input is applied.

mod assumed;
mod live_objects;
mod presence;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use pod_credentials_policy::{self as policy, Host, Query};

use self::live_objects::LiveObjects;
pub use self::{
    assumed::Assumed,
    live_objects::{ClusterReader, Fetched},
    presence::Presence,
};
use crate::{
    inventory::{Inventory, Key},
    knowledge::makers::SecretSchema,
    report::Note,
};

const UNVERIFIED: &str = "images.verify was not checked: that needs --pull.";

#[derive(Clone, Default)]
pub struct Cluster {
    /// The part of the input that is judged.
    pub input: Arc<Inventory>,
    neighbours: Vec<Neighbour>,
    assumed: Arc<[Assumed]>,
    live: Option<Arc<LiveObjects>>,
    remarks: Arc<Mutex<Remarks>>,
}

/// Another part of the input, which vouches for its Secrets and accounts.
#[derive(Clone)]
pub struct Neighbour {
    pub inventory: Arc<Inventory>,
    /// Of mere sources only the names count, as a build may change all else.
    pub is_whole: bool,
}

/// What could not be checked.
#[derive(Clone, Default)]
struct Remarks {
    notes: BTreeSet<Note>,
    errors: BTreeSet<String>,
    unverified_images: BTreeSet<String>,
}

impl Cluster {
    /// It has no input yet.
    pub fn new(source: Option<Arc<dyn ClusterReader>>, assumed: Vec<Assumed>) -> Self {
        let live = source.map(|source| Arc::new(LiveObjects::new(source)));
        Cluster { live, assumed: assumed.into(), ..Cluster::default() }
    }

    /// The two share their remarks, and read nothing twice.
    pub fn with_input(&self, input: Arc<Inventory>, neighbours: Vec<Neighbour>) -> Self {
        Cluster { input, neighbours, ..self.clone() }
    }

    /// The live cluster as it is before the input is applied.
    pub fn without_input(&self) -> Self {
        self.with_input(Arc::default(), Vec::new())
    }

    /// The part that is judged comes first.
    pub fn inventories(&self) -> impl Iterator<Item = &Inventory> {
        [&*self.input].into_iter().chain(self.neighbours.iter().map(|one| &*one.inventory))
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn notes(&self) -> BTreeSet<Note> {
        self.remarks.lock().map(|remarks| remarks.notes.clone()).unwrap_or_default()
    }

    /// What the API server or a registry would not tell.
    pub fn errors(&self) -> Vec<String> {
        let others = self.remarks.lock().map(|remarks| remarks.errors.clone()).unwrap_or_default();
        self.live
            .iter()
            .flat_map(|live| live.errors(|key, _| !self.is_assumed(key)))
            .chain(others)
            .collect()
    }

    /// Those of the errors that are for want of a right.
    pub fn refusals(&self) -> Vec<String> {
        self.live.iter().flat_map(|live| live.errors(|_, is_forbidden| is_forbidden)).collect()
    }

    pub fn note(&self, note: impl Into<Note>) {
        _ = self.remarks.lock().map(|mut remarks| remarks.notes.insert(note.into()));
    }

    pub fn note_error(&self, error: String) {
        _ = self.remarks.lock().map(|mut remarks| remarks.errors.insert(error));
    }

    pub fn note_unverified(&self, image: &str) {
        _ = self
            .remarks
            .lock()
            .map(|mut remarks| remarks.unverified_images.insert(image.to_owned()));
    }

    pub fn unverified_images(&self) -> usize {
        self.remarks.lock().map(|remarks| remarks.unverified_images.len()).unwrap_or_default()
    }

    pub fn is_assumed(&self, key: Key) -> bool {
        self.assumed.iter().any(|assumed| assumed.covers(key))
    }
}

impl Host for Cluster {
    fn look_up(&self, Query { kind, namespace, name, .. }: Query) -> policy::Answer {
        match self.state_of(Key { kind, namespace, name }) {
            Presence::Present(json) => policy::Answer::Found(json.into_bytes()),
            Presence::Expected(SecretSchema { secret_type, keys }) => {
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
