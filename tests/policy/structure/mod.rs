//! The rules of docs/maintainers/architecture.md that the compiler does not hold, for both crates.

mod imports;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use imports::imports;
use pod_credentials_policy::CHECKS;

use crate::in_project;

/// A crate's folder, and its parts. A part may use only those before it. `lib` is what `lib.rs`
/// defines or re-exports.
const LAYERS: [(&str, &str); 2] = [
    (
        "src",
        "json words subject check_id impact basis reason defect finding kubernetes ecosystem \
         settings lookup facts advice repair check checks verdict assessment admission actions \
         inspection credentials slim schema lib kubewarden",
    ),
    (
        "cli/src",
        "json words placeholder progress selector threads report input knowledge inventory \
         evaluate options offline live commands lib main",
    ),
];

/// Such as `["json", "fault"]`. It is empty for `lib.rs`.
type Module = Vec<String>;

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

/// The code of each of a crate's modules.
fn modules(root: &str) -> BTreeMap<Module, String> {
    let read = |file: PathBuf| {
        let path = file.strip_prefix(in_project(root)).unwrap().with_extension("");
        let steps = path.iter().map(|step| step.to_str().unwrap().to_owned());
        let module = steps.filter(|step| step != "mod" && step != "lib").collect();
        (module, fs::read_to_string(file).unwrap())
    };
    files(&in_project(root)).into_iter().map(read).collect()
}

/// The name and the code of each file of a part of the policy, without its tests.
fn layer(part: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for file in files(&in_project("src").join(part)) {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]").next().unwrap().to_owned();
        found.push((file.file_stem().unwrap().to_str().unwrap().to_owned(), code));
    }
    found
}

/// The modules that use, by way of others in their folder, themselves.
fn circles(modules: &BTreeMap<Module, String>) -> Vec<String> {
    let all: BTreeMap<&Module, BTreeSet<Module>> =
        modules.iter().map(|(module, code)| (module, imports(module.clone(), code))).collect();
    // What a folder's head re-exports belongs to the module that it comes from.
    let origin = |path: &Module| {
        let (name, folder) = path.split_last().unwrap();
        let mut of_the_head = all.get(&folder.to_vec()).into_iter().flatten();
        let is_it = |one: &&Module| one.starts_with(folder) && one.last() == Some(name);
        of_the_head.find(is_it).unwrap_or(path).clone()
    };
    let mut uses: BTreeSet<(Module, Module)> = BTreeSet::new();
    for (user, paths) in all.iter().filter(|(user, _)| !user.contains(&"tests".to_owned())) {
        for used in paths.iter().map(origin) {
            let fork = user.iter().zip(&used).position(|(one, other)| one != other);
            uses.extend(fork.map(|fork| (user[..=fork].to_vec(), used[..=fork].to_vec())));
        }
    }
    // What is left when no more ends can be taken off is a circle.
    loop {
        let (users, used): (BTreeSet<Module>, BTreeSet<Module>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(one, other)| used.contains(one) && users.contains(other));
        if uses.len() == before {
            let describe = |(one, other): &(Module, Module)| {
                format!("{} uses {}", one.join("::"), other.join("::"))
            };
            return uses.iter().map(describe).collect();
        }
    }
}

#[test]
fn every_part_is_a_layer_and_no_import_goes_up() {
    for (root, layers) in LAYERS {
        let (modules, layers): (_, Vec<&str>) = (modules(root), layers.split(' ').collect());
        let parts = modules.keys().map(|module| module.first().map_or("lib", String::as_str));
        assert_eq!(BTreeSet::from_iter(parts), BTreeSet::from_iter(layers.clone()));

        let position = |part: &str| layers.iter().position(|layer| *layer == part);
        let height =
            |path: &[String]| path.first().and_then(|part| position(part)).or(position("lib"));
        let mut faults = Vec::new();
        for (module, code) in &modules {
            for path in imports(module.clone(), code) {
                if height(&path) > height(module) {
                    faults.push(format!("{} uses {}", module.join("::"), path.join("::")));
                }
            }
        }
        assert!(faults.is_empty(), "in {root}: {faults:#?}");
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    for (root, _) in LAYERS {
        assert_eq!(circles(&modules(root)), [""; 0], "in {root}");
    }
}

#[test]
fn a_circle_is_seen_through_a_re_export() {
    let files = [
        ("part", "pub use self::one::Thing;"),
        ("part one", "use super::two;"),
        ("part two", "use crate::part::Thing;"),
        ("part three", "use super::one;"),
    ];
    let modules =
        files.map(|(path, code)| (path.split(' ').map(Into::into).collect(), code.into()));
    assert_eq!(circles(&modules.into()), ["part::one uses part::two", "part::two uses part::one"]);
}

#[test]
fn only_the_head_of_podcreds_asks_for_a_feature() {
    let mut modules = modules("cli/src");
    modules.retain(|_, code| code.contains("feature = \""));
    assert_eq!(modules.into_keys().collect::<Vec<_>>(), [Module::new()]);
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
    let mut ids: Vec<&str> = CHECKS.iter().map(|check| check.id.name()).collect();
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
