//! Filling the inventory of one build.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::Value;

use super::{Build, State};
use crate::{
    input::{
        documents,
        files::File,
        kustomize::{BuildSpec, Kustomize, Outcome, Walk},
        limits::{Budget, Limit, MOST_ERRORS_IN_A_FILE, MOST_OBJECTS},
        paths::shown,
        repository,
        repository::{Content, Plan},
        text,
    },
    inventory::{Inventory, Reading, shows_a_checked_kind},
    knowledge::makers::{ExpectedSecret, Namespaces},
    report::{Note, Place, Problem},
};

const SKIPPED: &str = "files were skipped";
const UNLISTED: &str = "files are in no build";

pub struct Reader<'a> {
    build: Build,
    errors: Vec<Problem>,
    objects: usize,
    budget: Budget,
    reading: Reading<'a>,
    plan: &'a Plan,
    kustomize: &'a Kustomize,
}

impl<'a> Reader<'a> {
    pub fn read(
        planned: &'a repository::PlannedBuild,
        plan: &'a Plan,
        kustomize: &'a Kustomize,
        namespace: &'a str,
    ) -> Self {
        let folder = planned.folder.as_deref().map(shown);
        let reading = Reading {
            namespace: planned.namespace.as_deref().unwrap_or(namespace),
            has_variables: folder.is_some(),
            is_followed: false,
        };
        let (inventory, roots) = (Inventory::default(), planned.roots.clone());
        let build = Build { inventory, state: State::Whole, folder, roots };
        let (errors, budget) = (Vec::new(), Budget::default());
        let mut reader = Reader { build, errors, objects: 0, budget, reading, plan, kustomize };
        match &planned.content {
            Content::Build(spec) => reader.read_build(spec),
            Content::Files(files) => files.iter().for_each(|file| reader.read_file(file)),
            Content::Unlisted(files) => reader.read_unlisted(files),
        }
        reader
    }

    pub fn holds_something(&self) -> bool {
        self.build.state == State::Unbuilt || (self.build.state == State::Whole && self.objects > 0)
    }

    pub fn finish(self) -> (Build, Vec<Problem>) {
        (self.build, self.errors)
    }

    fn read_build(&mut self, spec: &BuildSpec) {
        match self.kustomize.build(spec) {
            Outcome::Built(output) => {
                let outcome = output.read(&mut |place, document| self.add(place, document, 0));
                self.errors.extend(outcome.err());
            }
            Outcome::Skipped(walk, note) => {
                self.read_sources(&walk, State::Unbuilt);
                self.build.inventory.notes = vec![note];
            }
            Outcome::Failed(walk, problem) => {
                self.read_sources(&walk, State::Failed);
                self.build.inventory.notes.clear();
                self.errors.push(problem);
            }
        }
    }

    /// Other builds may rely on the Secrets of one that was not built.
    fn read_sources(&mut self, walk: &Walk, state: State) {
        self.build.state = state;
        for (file, namespace) in &walk.resources {
            self.read_quietly(&shown(file), namespace.as_deref());
        }
        for (name, namespace) in &walk.generated {
            let namespace = namespace.as_deref().unwrap_or(self.reading.namespace).to_owned();
            self.build
                .inventory
                .objects
                .expected(ExpectedSecret::new(name, Namespaces::Named(namespace)), None);
        }
    }

    /// A Secret that someone forgot to list explains why a build lacks it.
    fn read_unlisted(&mut self, files: &[File]) {
        self.build.state = State::Unlisted;
        let mut notes = Vec::new();
        for File { path, .. } in files {
            let before = self.objects;
            self.read_quietly(path, None);
            let text = format!("{} was not checked: no kustomization lists it.", path.display());
            notes.extend((self.objects > before).then(|| Note::among(UNLISTED, text)));
        }
        self.build.inventory.notes = notes;
    }

    /// A source may be no whole object, so its faults are not told.
    fn read_quietly(&mut self, path: &Path, namespace: Option<&str>) {
        _ = documents::read(path, &mut self.budget, &mut |place, document| {
            let mut object = document.unwrap_or_default();
            if resembles_an_object(&object) && self.objects < MOST_OBJECTS {
                if let (Some(namespace), Value::Object(metadata)) =
                    (namespace, &mut object["metadata"])
                {
                    metadata.insert("namespace".to_owned(), namespace.into());
                }
                self.objects += 1;
                _ = self.build.inventory.add(object, &place, self.reading);
            }
            Ok(())
        });
    }

    /// A folder may hold other YAML and JSON, even such as is not valid.
    fn read_file(&mut self, File { path, is_in_folder }: &File) {
        let (file, told) = (text::place_of(path), self.errors.len());
        let text = match text::read(path, &mut self.budget) {
            Ok(text) => text,
            Err(error) => return self.errors.push(Problem::at(file, &error)),
        };
        let (mut budget, mut skipped) = (std::mem::take(&mut self.budget), None);
        let outcome =
            documents::read_text(
                &text,
                &file,
                &mut budget,
                &mut |place, document| match document {
                    Ok(other) if *is_in_folder && !resembles_an_object(&other) => {
                        skipped.get_or_insert_with(|| {
                            format!("{place}skipped: not a Kubernetes object.")
                        });
                        Ok(())
                    }
                    document => self.add(place, document, told),
                },
            );
        self.budget = budget;
        self.errors.extend(outcome.err());
        if *is_in_folder && self.errors.len() > told && !shows_a_checked_kind(&text) {
            let first = self.errors.drain(told..).next();
            skipped = first.map(|Problem { place, message }| format!("{place}skipped: {message}."));
        }
        self.build.inventory.notes.extend(skipped.map(|text| Note::among(SKIPPED, text)));
    }

    /// `told` is the number of errors before this file. It fails if nothing more is to be read.
    fn add(&mut self, place: Place, document: Result<Value>, told: usize) -> Result<(), Problem> {
        if self.errors.len() >= told + MOST_ERRORS_IN_A_FILE {
            return Err(Problem::at(place, &anyhow!(Limit::Errors)));
        } else if self.objects == MOST_OBJECTS {
            return Err(Problem::at(place, &anyhow!(Limit::Objects)));
        }
        let added = document.and_then(|object| {
            self.objects += 1;
            let file = Path::new(place.file.as_deref().unwrap_or_default());
            let is_followed = self.plan.follows(&object, file, self.kustomize);
            self.build.inventory.add(object, &place, Reading { is_followed, ..self.reading })
        });
        self.errors.extend(added.err().map(|error| Problem::at(place, &error)));
        Ok(())
    }
}

fn resembles_an_object(value: &Value) -> bool {
    ["apiVersion", "kind", "metadata"].iter().filter(|key| value.get(key).is_some()).count() >= 2
}
