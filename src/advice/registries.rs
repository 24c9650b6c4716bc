//! Words for the images that may need credentials.

use std::{collections::BTreeSet, fmt};

use super::{commands, some_of};
use crate::{facts::pulls::PulledImage, words::Quoted};

/// The images that have no credentials. There is at least one.
pub struct WithoutCredentials<'a> {
    pub first: &'a PulledImage<'a>,
    registries: BTreeSet<String>,
}

impl<'a> WithoutCredentials<'a> {
    /// Docker's official images count only if there are no others.
    pub fn among(images: impl Iterator<Item = &'a PulledImage<'a>>) -> Option<Self> {
        let (official, others): (Vec<_>, Vec<_>) = images.partition(|image| image.is_official());
        let images = if others.is_empty() { official } else { others };
        let registries = images.iter().map(|image| image.name.host().to_owned()).collect();
        Some(WithoutCredentials { first: images.first()?, registries })
    }

    pub fn are_on_one_registry(&self) -> bool {
        self.registries.len() == 1
    }

    /// The command leaves the registry open if there are several.
    pub fn create_secret(&self, namespace: &str, name: &str) -> Option<String> {
        commands::create_credential(
            namespace,
            name,
            self.are_on_one_registry().then_some(self.first.name),
        )
    }
}

/// What follows "credentials for".
impl fmt::Display for WithoutCredentials<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.are_on_one_registry() {
            Quoted(self.first.text).fmt(formatter)
        } else {
            write!(formatter, "whichever of {} is private", some_of(&self.registries))
        }
    }
}
