//! Filling an inventory from files, folders and standard input.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use glob::Pattern;
use serde_json::Value;

use super::inventory::{Inventory, is_partial_workload};
use crate::{
    manifests::{
        STANDARD_INPUT, documents,
        files::{File, Files},
        limits::{Budget, Limit, MOST_ERRORS_IN_A_FILE, MOST_OBJECTS},
        sources::{self, Sources},
    },
    report::{Place, Problem},
};

/// `namespace` is for objects that name none. A fault in one document or file is recorded, and the
/// others are still read.
pub fn read(paths: &[PathBuf], excluded: &[Pattern], namespace: &str) -> Result<Inventory> {
    let Files { manifests, kustomizations, charts, errors } = Files::of(paths, excluded);
    let mut reader = Reader {
        inventory: Inventory { errors, ..Inventory::default() },
        sources: Sources::new(&charts),
        namespace,
        objects: 0,
    };
    let mut budget = Budget::default();
    kustomizations.iter().for_each(|path| reader.read_kustomization(path, &mut budget));
    reader.inventory.notes.extend(reader.sources.kustomize_note());
    reader.inventory.notes.extend(sources::helm_note(&charts));
    manifests.iter().for_each(|file| reader.read_manifests(file, &mut budget));

    let Reader { mut inventory, sources, objects, .. } = reader;
    sources.generated.into_iter().for_each(|promise| inventory.objects.promise(promise, None));
    let charts = charts.len() + sources.inflated_charts;
    if charts > 0 {
        inventory.unchecked.insert("Helm chart".to_owned(), charts);
    } else if objects == 0 && inventory.errors.is_empty() {
        // A failed `helm template` must not pass for a clean chart.
        let note = inventory.notes.first().map(|note| format!(". {note}")).unwrap_or_default();
        bail!("the input holds no Kubernetes object{note}");
    }
    Ok(inventory)
}

struct Reader<'a> {
    inventory: Inventory,
    sources: Sources,
    namespace: &'a str,
    objects: usize,
}

/// One of the builds that a source is part of.
struct Build {
    namespace: Option<String>,
}

impl Reader<'_> {
    fn read_kustomization(&mut self, path: &Path, budget: &mut Budget) {
        let outcome = documents::read(path, budget, &mut |place, document| {
            let document = document.map_err(|error| problem(place, error))?;
            self.sources.add_kustomization(path, &document);
            Ok(())
        });
        self.inventory.errors.extend(outcome.err());
    }

    fn read_manifests(&mut self, file: &File, budget: &mut Budget) {
        if file.path.as_path() == STANDARD_INPUT || !self.sources.is_source(&file.path) {
            let outcome = self.read_file(file, None, budget);
            self.inventory.errors.extend(outcome.err());
        } else if !self.sources.is_patch(&file.path) {
            self.read_source(file, budget);
        }
    }

    /// A base is read once for each namespace that an overlay puts it in, and its faults told once.
    fn read_source(&mut self, file: &File, budget: &mut Budget) {
        for (index, namespace) in self.sources.namespaces_of(&file.path).into_iter().enumerate() {
            let told = self.inventory.errors.len();
            let outcome = self.read_file(file, Some(&Build { namespace }), budget);
            let errors = &mut self.inventory.errors;
            if index > 0 {
                errors.truncate(told);
            }
            if let Err(problem) = outcome {
                return errors.push(problem);
            }
        }
    }

    /// `build` is for a source.
    fn read_file(
        &mut self,
        File { path, is_in_folder }: &File,
        build: Option<&Build>,
        budget: &mut Budget,
    ) -> Result<(), Problem> {
        let most_errors = self.inventory.errors.len() + MOST_ERRORS_IN_A_FILE;
        // Sources have one note for all, and any other file one at most.
        let mut is_noted = build.is_some();
        documents::read(path, budget, &mut |place, document| {
            let added = match document {
                _ if self.inventory.errors.len() >= most_errors => {
                    return Err(problem(place, Limit::Errors.into()));
                }
                _ if self.objects == MOST_OBJECTS => {
                    return Err(problem(place, Limit::Objects.into()));
                }
                Ok(other) if *is_in_folder && !resembles_an_object(&other) => {
                    let note = format!("{place}skipped: not a Kubernetes object.");
                    self.inventory.notes.extend((!is_noted).then_some(note));
                    is_noted = true;
                    Ok(())
                }
                Ok(object) if let Some(build) = build => self.add_source(build, &place, object),
                Ok(object) => self.add(&place, object),
                Err(error) => Err(error),
            };
            self.inventory.errors.extend(added.err().map(|error| problem(place, error)));
            Ok(())
        })
    }

    fn add_source(&mut self, build: &Build, place: &Place, mut object: Value) -> Result<()> {
        // A patch need not be listed: kubebuilder, for one, leaves some commented out.
        if is_partial_workload(&object) {
            return Ok(());
        }
        self.sources.apply(build.namespace.as_deref(), &mut object);
        self.add(place, object)
    }

    fn add(&mut self, place: &Place, object: Value) -> Result<()> {
        self.objects += 1;
        self.inventory.add(object, place, self.namespace)
    }
}

fn problem(place: Place, error: anyhow::Error) -> Problem {
    Problem { place, message: format!("{error:#}") }
}

fn resembles_an_object(value: &Value) -> bool {
    ["apiVersion", "kind", "metadata"].iter().filter(|key| value.get(key).is_some()).count() >= 2
}
