//! Running kustomize, or the copy of it in kubectl.

use std::path::Path;

use crate::input::programs::{self, Failure};

const PROGRAMS: [[&str; 2]; 2] = [["kustomize", "build"], ["kubectl", "kustomize"]];
pub const UNRESTRICTED: &str = "--load-restrictor=LoadRestrictionsNone";

/// Kustomize's errors can quote a generator's values, so only these words for them are shown.
const CAUSES: &[(&str, &str)] = &[
    ("security; file", "it loads a file from outside the repository"),
    ("cycle detected", "it includes itself"),
    ("already registered id", "it holds one object twice"),
    ("failed to find unique target for patch", "a patch matches no object, or several"),
    ("no resource matches strategic merge patch", "a patch matches no object"),
    ("operation does not apply", "a JSON patch does not apply"),
    ("unknown field", "a kustomization has an unknown field"),
    ("invalid Kustomization", "a kustomization is not valid"),
    ("kustomization.yaml is empty", "a kustomization is empty"),
    ("Found multiple kustomization files", "a folder has two kustomizations"),
    ("expected kind", "a Component is listed as a resource, or the other way round"),
    ("literal sources", "a generator's literal is not KEY=VALUE"),
    ("illegally repeats the key", "a generator has a key twice"),
    ("missing metadata.name", "an object has no name"),
    ("missing Resource metadata", "a file holds something that is no object"),
    ("already defined at line", "a map has a key twice"),
];

pub fn build(folder: &Path, may_load_any_file: bool) -> Result<String, Failure> {
    for [program, verb] in PROGRAMS {
        let mut command = programs::command(program);
        command.arg(verb).arg(folder).args(may_load_any_file.then_some(UNRESTRICTED));
        match programs::text_of(&mut command) {
            Err(Failure::NotInstalled) => {}
            outcome => return outcome,
        }
    }
    Err(Failure::NotInstalled)
}

pub fn cause_in(complaint: &str) -> &'static str {
    let known = CAUSES.iter().find(|(words, _)| complaint.contains(words));
    known.map_or("its error is not shown, as that may quote a Secret", |(_, cause)| cause)
}
