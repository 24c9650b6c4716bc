//! What a source file holds, and on which lines.

use std::path::Path;

use crate::{
    input::{documents, limits::Budget, paths},
    json::text_at,
    report::Problem,
};

#[derive(Default)]
pub struct Outline {
    objects: Vec<Entry>,
    /// The first thing that cannot be read.
    pub fault: Option<Problem>,
}

struct Entry {
    api_version: String,
    kind: String,
    name: String,
    line: Option<usize>,
}

impl Outline {
    pub fn of(file: &Path) -> Self {
        let mut objects = Vec::new();
        let outcome =
            documents::read(&paths::shown(file), &mut Budget::default(), &mut |place, document| {
                let line = place.line;
                let object = document.map_err(|error| Problem::at(place, &error))?;
                let [api_version, kind, name] = ["/apiVersion", "/kind", "/metadata/name"]
                    .map(|pointer| text_at(&object, pointer).unwrap_or_default().to_owned());
                objects.push(Entry { api_version, kind, name, line });
                Ok(())
            });
        Outline { objects, fault: outcome.err() }
    }

    /// The test takes an API version and a kind.
    pub fn holds(&self, test: impl Fn(&str, &str) -> bool) -> bool {
        self.objects.iter().any(|object| test(&object.api_version, &object.kind))
    }

    /// A build may have given the name a prefix and a suffix.
    pub fn line_of(&self, kind: &str, built_name: &str) -> Option<usize> {
        let of_the_kind = self.objects.iter().filter(|object| object.kind == kind);
        let likeness =
            |object: &&Entry| built_name.contains(&object.name).then_some(object.name.len());
        of_the_kind.rev().max_by_key(likeness)?.line
    }
}
