//! What a list of pull Secrets does for a pod's images.

use std::{cell::RefCell, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{lateness::Lateness, pod::Pod};
use crate::{
    ecosystem::registries,
    kubernetes::{
        docker_config::{DockerConfig, Entry, Unparsable},
        image::ImageName,
        is_object_name,
        keyring::{Pick, Picks},
        secret::{Config, Secret},
    },
    lookup::{
        Lookup, Lookups,
        answer::{Cause, Limit},
    },
    settings::{for_pod::PodSettings, pattern::any_image_matches},
    subject::SubjectKind,
};

pub struct Pulls<'a> {
    /// The valid images. Elsewhere, an image is its position here.
    pub images: Vec<PulledImage<'a>>,
    pub lateness: Lateness<'a>,
    images_are_known: bool,
    /// Those that exist, whose credentials are dear to match.
    secrets: RefCell<FxHashMap<String, Rc<PullSecret>>>,
    lookups: &'a Lookups<'a>,
}

pub struct PulledImage<'a> {
    pub text: &'a str,
    pub name: &'a ImageName<'a>,
    pub is_private: bool,
    /// A private image is never public too.
    pub is_public: bool,
    pub is_pulled: bool,
}

impl PulledImage<'_> {
    /// One of Docker's official images, unless the settings say that it is private.
    pub fn is_official(&self) -> bool {
        !self.is_private && registries::is_official(&self.name.repository)
    }
}

pub struct PullSecret {
    pub name: String,
    pub state: State,
    /// Absent or empty, and expected to be filled after the pod is created.
    pub is_late: bool,
    pub picks: Picks,
}

pub enum State {
    Usable(Rc<DockerConfig>),
    Unknown,
    Unnamed,
    /// No Secret could have this name.
    Impossible,
    Absent,
    WrongType(String),
    NoCredentials(Rc<DockerConfig>),
    Unparsable(Unparsable),
}

/// The distinct Secrets of a list, and what each image gets from all of them together.
#[derive(Clone)]
pub struct PullList {
    pub secrets: Vec<Rc<PullSecret>>,
    pub picks: Vec<Pick>,
    /// The list may cover more than `picks` says.
    pub is_partly_unknown: bool,
}

impl PullSecret {
    fn without_credentials(name: &str, state: State) -> Self {
        PullSecret { name: name.to_owned(), state, is_late: false, picks: Picks::default() }
    }

    /// Only a Secret with credentials has one here.
    pub fn config(&self) -> Option<&DockerConfig> {
        match &self.state {
            State::Usable(config) => Some(config),
            _ => None,
        }
    }

    pub fn is_usable(&self) -> bool {
        self.config().is_some()
    }

    /// The Secret has credentials, but for none of the pod's images.
    pub fn is_idle(&self) -> bool {
        self.is_usable() && self.picks.all().all(|(_, pick)| pick == Pick::Anonymous)
    }
}

impl PullList {
    pub fn push(&mut self, secret: Rc<PullSecret>) {
        for (image, pick) in secret.picks.all() {
            self.picks[image] = self.picks[image].max(pick);
        }
        self.is_partly_unknown |= matches!(secret.state, State::Unknown);
        self.secrets.push(secret);
    }

    pub fn covers(&self, image: usize) -> bool {
        self.picks[image].covers()
    }

    pub fn would_cover(&self, image: usize, added: &PullSecret) -> bool {
        self.picks[image].max(added.picks.of(image)).covers()
    }

    /// An entry without credentials can take Docker Hub's fallback away from an image.
    pub fn would_lose_by(&self, added: &PullSecret) -> bool {
        added.picks.all().any(|(image, _)| self.covers(image) && !self.would_cover(image, added))
    }
}

impl<'a> Pulls<'a> {
    pub fn new(pod: Pod<'a>, settings: &'a PodSettings<'a>, lookups: &'a Lookups<'a>) -> Self {
        let mut images = Vec::new();
        for (image, name) in pod.images.valid() {
            let is_private = settings.private_rules(name).next().is_some();
            let is_public = !is_private
                && (registries::is_always_public(&name.repository)
                    || any_image_matches(settings.public_images, name)
                    || lookups.host.is_public(image.text));
            let (text, is_pulled) = (image.text, image.is_pulled);
            images.push(PulledImage { text, name, is_private, is_public, is_pulled });
        }
        Pulls {
            images,
            lateness: Lateness::of(pod.object, settings),
            images_are_known: pod.images.are_known(),
            secrets: RefCell::default(),
            lookups,
        }
    }

    pub fn list_named<'name>(&self, names: impl Iterator<Item = &'name str>) -> PullList {
        let mut seen = FxHashSet::default();
        self.list_of(names.filter(|name| seen.insert(*name)).map(|name| self.secret(name)))
    }

    pub fn list_of(&self, secrets: impl Iterator<Item = Rc<PullSecret>>) -> PullList {
        let picks = vec![Pick::Nothing; self.images.len()];
        let mut list = PullList { secrets: Vec::new(), picks, is_partly_unknown: false };
        secrets.for_each(|secret| list.push(secret));
        list
    }

    /// Whether the image has credentials that have not expired, or needs none.
    pub fn secures(&self, list: &PullList, image: usize) -> bool {
        list.covers(image) || self.images[image].is_public || !self.images[image].is_pulled
    }

    pub fn secures_all(&self, list: &PullList) -> bool {
        self.images_are_known && (0..self.images.len()).all(|image| self.secures(list, image))
    }

    pub fn are_all_public(&self) -> bool {
        self.images_are_known && self.images.iter().all(|image| image.is_public)
    }

    pub fn secret(&self, name: &str) -> Rc<PullSecret> {
        if !is_object_name(name) {
            let state = if name.is_empty() { State::Unnamed } else { State::Impossible };
            return Rc::new(PullSecret::without_credentials(name, state));
        }
        let object = self.lookups.secret(name);
        if !matches!(object, Lookup::Found(_)) {
            return Rc::new(self.read(name, object));
        }
        let read = || Rc::new(self.read(name, object));
        Rc::clone(self.secrets.borrow_mut().entry(name.to_owned()).or_insert_with(read))
    }

    /// What the Secret of this name would be to the pod.
    pub fn read(&self, name: &str, secret: Lookup<Secret>) -> PullSecret {
        let secret = match secret {
            Lookup::Found(secret) => secret,
            Lookup::Unknown => return PullSecret::without_credentials(name, State::Unknown),
            Lookup::Missing => {
                let is_late = self.lateness.of_pull_secret(name, None);
                return PullSecret {
                    is_late,
                    ..PullSecret::without_credentials(name, State::Absent)
                };
            }
        };
        let is_expected = || self.lateness.of_pull_secret(name, Some(&secret));
        match secret.config() {
            Config::Unknown => PullSecret::without_credentials(name, State::Unknown),
            Config::Unparsable(reason) => {
                PullSecret::without_credentials(name, State::Unparsable(reason))
            }
            Config::Ignored(r#type) => PullSecret {
                is_late: secret.is_empty() && is_expected(),
                ..PullSecret::without_credentials(name, State::WrongType(r#type.clone()))
            },
            Config::Parsed(config) => {
                let Some(picks) = self.picks(name, config) else {
                    return PullSecret::without_credentials(name, State::Unknown);
                };
                let has_credential = config.credentials().next().is_some();
                let state = if has_credential { State::Usable } else { State::NoCredentials }(
                    Rc::clone(config),
                );
                PullSecret {
                    name: name.to_owned(),
                    state,
                    is_late: !has_credential && is_expected(),
                    picks,
                }
            }
        }
    }

    fn picks(&self, name: &str, config: &DockerConfig) -> Option<Picks> {
        let lookups = self.lookups;
        let images: Vec<&ImageName> = self.images.iter().map(|image| image.name).collect();
        let picks = Picks::new(config, &images, |entry| has_expired(entry, lookups));
        if picks.is_none() {
            lookups.note_failure(SubjectKind::Secret, name, Cause::Limit(Limit::Credentials));
        }
        picks
    }
}

pub fn has_expired(credential: &Entry, lookups: &Lookups) -> bool {
    let expiry = credential.expiry.get_or_init(|| registries::expiry(&credential.password));
    expiry.is_some_and(|expiry| expiry <= lookups.host.now())
}

/// A password of several lines, such as a JSON key, is meant to end in one.
pub fn ends_in_a_stray_newline(credential: &Entry) -> bool {
    credential.password.ends_with(b"\n") && !credential.password.trim_ascii_end().contains(&b'\n')
}
