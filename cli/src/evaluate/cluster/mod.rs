//! The policy's host: the cluster as it will be once the input is applied.

mod assumed;
mod builds;
mod live_objects;
mod presence;

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock, Mutex},
};

use pod_credentials_policy::{self as policy, Host, Query};

use self::live_objects::LiveObjects;
pub use self::{
    assumed::Assumed,
    builds::{Builds, Viewpoint},
    live_objects::{ClusterReader, Fetched},
    presence::Presence,
};
use crate::{
    inventory::{Inventory, Key, builds::Build, creators::Creators},
    knowledge::controllers::SecretSchema,
    report::Note,
};

const UNVERIFIED: &str = "images.verify was not checked: that needs --pull.";

static NO_INPUT: LazyLock<Build> = LazyLock::new(Build::default);

#[derive(Clone, Default)]
pub struct Cluster {
    /// The build that is judged. `None` if there is no input.
    viewpoint: Option<Viewpoint>,
    assumed: Arc<[Assumed]>,
    live: Option<Arc<LiveObjects>>,
    remarks: Arc<Mutex<Remarks>>,
}

/// What could not be checked.
#[derive(Clone, Default)]
struct Remarks {
    notes: BTreeSet<Note>,
    errors: BTreeSet<String>,
    unverified_images: BTreeSet<String>,
}

impl Cluster {
    /// A cluster with no input yet.
    pub fn new(source: Option<Arc<dyn ClusterReader>>, assumed: Vec<Assumed>) -> Self {
        let live = source.map(|source| Arc::new(LiveObjects::new(source)));
        Cluster { live, assumed: assumed.into(), ..Cluster::default() }
    }

    /// The two share their remarks, and read nothing twice.
    pub fn with_input(&self, viewpoint: Viewpoint) -> Self {
        Cluster { viewpoint: Some(viewpoint), ..self.clone() }
    }

    /// The live cluster as it is before the input is applied.
    pub fn without_input(&self) -> Self {
        Cluster { viewpoint: None, ..self.clone() }
    }

    /// The same live cluster for another input, with remarks of its own.
    pub fn for_the_base(&self) -> Self {
        let assumed = self.assumed.iter().map(Assumed::unused_copy).collect();
        Cluster { assumed, live: self.live.clone(), ..Cluster::default() }
    }

    pub fn build(&self) -> &Build {
        self.viewpoint.as_ref().map_or(&NO_INPUT, Viewpoint::own)
    }

    pub fn input(&self) -> &Inventory {
        &self.build().inventory
    }

    /// The build that is judged, and then all whose objects count for it. There may be thousands.
    pub fn inventories(&self) -> impl Iterator<Item = &Inventory> {
        self.among(|builds| 0..builds.all.len()).map(|build| &build.inventory)
    }

    /// Only those of them that may have a word on this Secret or account.
    pub fn inventories_about(&self, key: Key) -> impl Iterator<Item = &Inventory> {
        self.among(move |builds| builds.about(key)).map(|build| &build.inventory)
    }

    /// Only those whose workloads may write Secrets in this namespace.
    pub fn creators_in(&self, namespace: &str) -> impl Iterator<Item = &Creators> {
        self.among(move |builds| builds.writing_in(namespace))
            .filter_map(|build| build.inventory.creators.get())
    }

    fn among<'a, Positions: Iterator<Item = usize>>(
        &'a self,
        choose: impl Fn(&'a Builds) -> Positions,
    ) -> impl Iterator<Item = &'a Build> {
        let others = self.viewpoint.iter().flat_map(move |from| {
            let seen =
                choose(&from.builds).filter(|other| *other != from.position && from.sees(*other));
            seen.map(|other| &from.builds.all[other])
        });
        [self.build()].into_iter().chain(others)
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

    /// Whether nothing is to be said of it.
    pub fn is_assumed(&self, key: Key) -> bool {
        self.assumed.iter().any(|assumed| assumed.covers(key) && !assumed.names_a_key())
    }

    pub fn is_assumed_to_have(&self, secret: Key, key: &str) -> bool {
        Assumed::mark_those(&self.assumed, |assumed| {
            assumed.covers(secret) && assumed.covers_the_key(key)
        })
    }

    /// The entries of `--assume` that no look-up has needed.
    pub fn needless_assumptions(&self) -> impl Iterator<Item = &str> {
        self.assumed.iter().filter_map(Assumed::text_if_unused)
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
