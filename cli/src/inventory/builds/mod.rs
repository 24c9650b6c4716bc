//! Filling inventories from files, folders, builds and standard input.

mod alternatives;
mod reader;

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use glob::Pattern;
use rayon::prelude::*;

pub use self::alternatives::Alternatives;
use self::reader::Reader;
use super::Inventory;
use crate::{
    input::{
        files::Files,
        kustomize::Kustomize,
        paths::quoted,
        repository::{Plan, Roots},
    },
    progress::Progress,
    report::{Note, Problem},
};

pub struct Input {
    pub builds: Vec<Build>,
    /// The folders of Helm charts.
    pub charts: usize,
    pub errors: Vec<Problem>,
    pub notes: Vec<Note>,
}

/// What is applied together: a build, or files.
pub struct Build {
    pub inventory: Inventory,
    pub state: State,
    /// As it is shown. The files that nothing leads to have none.
    pub folder: Option<PathBuf>,
    pub roots: Roots,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Whole,
    /// It was not built, so only its sources were read. They are not judged.
    Unbuilt,
    /// Its build failed, and the same holds.
    Failed,
    /// No kustomization lists its files, so they are not applied.
    Unlisted,
}

/// `namespace` is for objects that name none. A fault in one document, file or build is recorded,
/// and the others are still read.
pub fn read(paths: &[PathBuf], excluded: &[Pattern], namespace: &str) -> Result<Input> {
    let files = Files::of(paths, excluded);
    let kustomize = Kustomize::new(files.folders.clone());
    let plan = Plan::of(&files, &kustomize);
    let progress = Progress::of("Reading files and builds", Some(plan.builds.len()));
    let read = |build| {
        let reader = Reader::read(build, &plan, &kustomize, namespace);
        progress.advance(1);
        reader
    };
    let readers: Vec<Reader> = plan.builds.par_iter().with_max_len(1).map(read).collect();

    let Files { charts, errors, .. } = files;
    let notes = charts.iter().map(|chart| note_on_a_chart(chart)).collect();
    let mut input = Input { builds: Vec::new(), charts: charts.len(), errors, notes };
    let mut holds_something = !charts.is_empty();
    for reader in readers {
        holds_something |= reader.holds_something();
        let (mut build, errors) = reader.finish();
        input.errors.extend(errors);
        input.notes.append(&mut build.inventory.notes);
        input.builds.push(build);
    }
    // The builds that share a source share its faults.
    let mut seen = HashSet::new();
    input.errors.retain(|Problem { place, message }| {
        seen.insert((place.file.clone(), place.line, message.clone()))
    });
    if !holds_something && input.errors.is_empty() {
        // A failed `helm template` must not pass for a clean chart.
        let note = input.notes.first().map(|note| format!(". {}", note.text)).unwrap_or_default();
        bail!("the input holds no Kubernetes object{note}");
    }
    Ok(input)
}

fn note_on_a_chart(folder: &Path) -> Note {
    let text = format!(
        "{} is a Helm chart, whose sources were not checked. Run: helm template {} | podcreds check -",
        folder.display(),
        quoted(folder)
    );
    Note::among("Helm charts were not rendered", text)
}
