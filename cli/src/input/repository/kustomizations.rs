//! The kustomizations of the input, and which of them are built.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use crate::input::{
    files::Files,
    kustomize::{Kustomize, Walk},
    paths::real,
};

/// Each is known by its real folder.
pub struct Kustomizations {
    /// All but the Components.
    pub buildable: BTreeSet<PathBuf>,
    /// Those that no other includes, and those of the command line.
    pub tops: BTreeSet<PathBuf>,
    pub all: Walk,
}

impl Kustomizations {
    pub fn of(files: &Files, kustomize: &Kustomize) -> Self {
        let mut is_named: BTreeMap<PathBuf, bool> = BTreeMap::new();
        for found in &files.kustomizations {
            if let Some(folder) = real(&found.path) {
                *is_named.entry(folder).or_default() |= found.is_named;
            }
        }
        let folders: Vec<PathBuf> = is_named.keys().cloned().collect();
        let all = kustomize.walk(&folders);
        let is_top = |folder: &&PathBuf| is_named[*folder] || !all.included.contains(*folder);
        let mut tops: Vec<PathBuf> = folders.iter().filter(is_top).cloned().collect();
        // Those that include each other have no top, and their builds say so.
        let reached = kustomize.walk(&tops).included;
        tops.extend(folders.iter().filter(|folder| !reached.contains(*folder)).cloned());
        let buildable = folders.into_iter().filter(|one| !kustomize.is_component(one)).collect();
        Kustomizations { buildable, tops: tops.into_iter().collect(), all }
    }

    /// The nearest folder of the input that has a kustomization.
    pub fn above<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        file.ancestors().find(|one| self.tops.contains(*one) || self.all.included.contains(*one))
    }
}
