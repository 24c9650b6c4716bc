//! The files that a pod's containers say they will read from its volumes.

use std::cell::LazyCell;

use super::Facts;
use crate::{
    ecosystem::{image_builders, path_variables},
    kubernetes::{
        files::{Mounts, cleaned},
        pod::Container,
    },
};

pub struct ExpectedFile<'a> {
    pub container: &'a str,
    pub pointer: Pointer<'a>,
    pub volume: &'a str,
    /// The path within the volume.
    pub file: String,
}

/// How a container says so.
#[derive(Clone, Copy)]
pub enum Pointer<'a> {
    SubPath,
    Variable(&'a str),
    /// A word of its command or arguments.
    Argument,
    DockerConfig,
}

impl<'a> Facts<'a> {
    /// Of the containers that mount a Secret.
    pub fn expected_files(&self) -> Vec<ExpectedFile<'a>> {
        let has_secrets =
            |volume: &str| self.files().volume(volume).is_some_and(|one| one.has_secrets);
        let mut expected = Vec::new();
        for container in self.spec().all_containers() {
            if container.volume_mounts.iter().any(|mount| has_secrets(&mount.name)) {
                expected.extend(in_sub_paths(container));
                expected.extend(self.in_paths(container));
            }
        }
        expected
    }

    fn in_paths(&self, container: &'a Container<'a>) -> Vec<ExpectedFile<'a>> {
        let (mounts, mut expected) = (LazyCell::new(|| Mounts::of(container)), Vec::new());
        let mut add = |pointer: Pointer<'a>, path: &str| {
            if let Some(place) = is_one_path(path).then(|| mounts.place_of(path)).flatten()
                && let Some(file) = place.file
            {
                let (container, volume) = (&*container.name, &*place.mount.name);
                expected.push(ExpectedFile { container, pointer, volume, file });
            }
        };
        let config_in = |folder: &str| format!("{folder}/{}", image_builders::CONFIG_FILE);
        let winners = LazyCell::new(|| self.winning_variables(container));
        for (position, variable) in container.env.iter().enumerate() {
            let (name, value) = (&*variable.name, &*variable.value);
            let wins = || winners.get(name) == Some(&position);
            match name {
                _ if !value.starts_with('/') => {}
                image_builders::CONFIG_VARIABLE if wins() => {
                    add(Pointer::DockerConfig, &config_in(value))
                }
                _ if path_variables::NAMES.contains(&name) && wins() => {
                    add(Pointer::Variable(name), value)
                }
                _ => {}
            }
        }
        if let Some(folder) = image_builders::kanikos_folder(container) {
            add(Pointer::DockerConfig, &config_in(folder));
        }
        for word in if container.says("/") { container.words() } else { Vec::new() } {
            add(Pointer::Argument, value_of(&word));
        }
        expected
    }
}

fn in_sub_paths<'a>(container: &'a Container<'a>) -> impl Iterator<Item = ExpectedFile<'a>> {
    let mounts = container.volume_mounts.iter().filter(|mount| !mount.sub_path.is_empty());
    mounts.map(|mount| ExpectedFile {
        container: &container.name,
        pointer: Pointer::SubPath,
        volume: &mount.name,
        file: cleaned(&mount.sub_path),
    })
}

/// What follows the sign in `--flag=VALUE`, or else the whole word.
fn value_of(word: &str) -> &str {
    let flag =
        word.split_once('=').filter(|(name, _)| name.starts_with('-') && !name.contains(' '));
    flag.map_or(word, |(_, value)| value)
}

/// A script, a list, a pattern or a path that is yet to be filled in is not judged.
fn is_one_path(text: &str) -> bool {
    let is_plain =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'_' | b'-');
    text.starts_with('/') && text.bytes().all(is_plain)
}
