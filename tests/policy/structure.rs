//! The rules of docs/architecture.md that the compiler does not hold.

use std::{fs, path::Path};

use pod_credentials_policy::CHECK_IDS;

use crate::in_project;

/// A part of `src/` may use only those before it.
const LAYERS: [&str; 18] = [
    "json",
    "words",
    "subject",
    "finding",
    "kubernetes",
    "ecosystem",
    "settings",
    "lookup",
    "facts",
    "advice",
    "repair",
    "check",
    "checks",
    "assessment",
    "admission",
    "inspection",
    "slim",
    "schema",
];

/// The name and the code of each file, without its tests.
fn files(path: &Path) -> Vec<(String, String)> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    let code = text.split("#[cfg(test)]").next().unwrap().to_owned();
    vec![(path.file_stem().unwrap().to_str().unwrap().to_owned(), code)]
}

fn layer(name: &str) -> Vec<(String, String)> {
    files(&in_project("src").join(name))
}

/// The first word of each path in `use crate::...;`.
fn imports(code: &str) -> Vec<&str> {
    let Some((_, rest)) = code.split_once("use crate::") else { return Vec::new() };
    let (tree, mut depth) = (rest.split(';').next().unwrap().trim_start_matches('{'), 0);
    let paths = tree.split(|character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    });
    paths
        .filter_map(|path| path.trim().split([':', '}']).next())
        .filter(|word| !word.is_empty())
        .collect()
}

#[test]
fn no_import_goes_up() {
    let mut count = 0;
    for (position, name) in LAYERS.iter().enumerate() {
        for (file, code) in layer(name) {
            for import in imports(&code) {
                assert!(LAYERS[..=position].contains(&import), "{name}/{file} uses {import}");
                count += 1;
            }
        }
    }
    assert!(count > 200, "only {count} imports were seen");
}

#[test]
fn a_check_is_one_file_that_knows_no_action_and_no_sibling() {
    let mut names = Vec::new();
    for (name, code) in layer("checks").into_iter().filter(|(name, _)| name != "mod") {
        for forbidden in ["action(", "super::", "checks::"] {
            assert!(!code.contains(forbidden), "{name} has {forbidden}");
        }
        names.push(name.replace('_', "-"));
    }
    names.sort();
    let mut ids = CHECK_IDS.to_vec();
    ids.sort();
    assert_eq!(names, ids);
}

#[test]
fn other_projects_are_kept_out_of_kubernetes() {
    for (project, _) in
        layer("ecosystem").into_iter().filter(|(name, _)| !name.ends_with('s') && name != "mod")
    {
        for (file, code) in layer("kubernetes") {
            assert!(!code.to_lowercase().contains(&project), "kubernetes/{file} names {project}");
        }
    }
}
