//! Which kustomizations are built, and which files are read as they are.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    holders,
    kustomizations::Kustomizations,
    leads::{Leads, Roots, root_folder},
    pointer::{self, Pointer, Treatment},
};
use crate::input::{
    files::{File, Files},
    kustomize::{Kustomize, Order},
    paths::real,
    text,
};

pub struct Plan {
    pub parts: Vec<Part>,
    /// The folders at which a pointer leads to some part.
    followed: BTreeSet<PathBuf>,
}

/// What is applied together.
pub struct Part {
    pub content: Content,
    /// It is real. The files that nothing leads to have none.
    pub folder: Option<PathBuf>,
    /// For objects that name none.
    pub namespace: Option<String>,
    pub roots: Roots,
}

pub enum Content {
    Build(Order),
    Files(Vec<File>),
    /// They lie under a kustomization that does not list them, and so are not applied.
    Unlisted(Vec<File>),
}

/// Gathers what has the same folder and treatment.
#[derive(Default)]
struct Parts {
    all: Vec<Part>,
    positions: HashMap<(Option<PathBuf>, Option<Treatment>, bool), usize>,
}

impl Plan {
    pub fn of(files: &Files, kustomize: &Kustomize) -> Self {
        let kustomizations = Kustomizations::of(files, kustomize);
        let loose = files.manifests.iter().map(|file| (file, real_file(file)));
        let is_source = |path: &PathBuf| kustomizations.all.files.contains(path);
        let loose: Vec<_> =
            loose.filter(|(_, path)| !path.as_ref().is_some_and(is_source)).collect();
        let paths: Vec<&PathBuf> = loose.iter().filter_map(|(_, path)| path.as_ref()).collect();
        let leads = Leads::new(holders::all(&kustomizations, &paths, kustomize));
        let root_folders = leads.root_folders();
        let own_roots =
            |path: &Path| Roots::from_iter(root_folders.get(&root_folder(path)).cloned());

        let (mut parts, mut followed) = (Parts::default(), BTreeSet::new());
        for folder in &kustomizations.buildable {
            if !kustomizations.tops.contains(folder) && !leads.is_pointed_at(folder) {
                continue;
            }
            let mut pointers = leads.to(folder).peekable();
            if pointers.peek().is_none() {
                parts.add_build(folder, folder, &Treatment::default(), own_roots(folder));
            }
            for (pointer, roots) in pointers {
                followed.insert(pointer.folder.clone());
                parts.add_build(folder, folder, &pointer.treatment, roots);
            }
        }
        for (file, path) in loose {
            let Some(path) = path else {
                parts.add_file(file, None, Roots::new());
                continue;
            };
            let mut pointers = leads.to(&path).peekable();
            if pointers.peek().is_none() {
                match kustomizations.above(&path).filter(|_| file.is_in_folder) {
                    Some(folder) => parts.add_unlisted(file, folder),
                    None => {
                        let roots = own_roots(&path);
                        parts.add_file(
                            file,
                            roots.first().cloned().map(|root| (root, None)),
                            roots,
                        );
                    }
                }
            }
            for (Pointer { folder, treatment, .. }, roots) in pointers {
                followed.insert(folder.clone());
                let is_changed = !treatment.changes.is_empty() || !treatment.components.is_empty();
                if is_changed && is_a_resource(&path, kustomize) {
                    parts.add_build(folder, &path, treatment, roots);
                } else {
                    parts.add_file(file, Some((folder.clone(), Some(treatment))), roots);
                }
            }
        }
        Plan { parts: parts.all, followed }
    }

    /// Whether the object only points at folders that are checked. `file` holds it.
    pub fn follows(&self, object: &Value, file: &Path, kustomize: &Kustomize) -> bool {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or(""));
        if self.followed.is_empty() || !pointer::is_pointer(api_version, kind) {
            return false;
        }
        let roots = real(file).map(|file| kustomize.repository_roots(&file)).unwrap_or_default();
        let is_followed = |one: &Option<Pointer>| {
            one.as_ref().is_some_and(|pointer| self.followed.contains(&pointer.folder))
        };
        let pointers = pointer::all_of(object, &roots);
        !pointers.is_empty() && pointers.iter().all(is_followed)
    }
}

impl Parts {
    fn at(&mut self, key: (Option<PathBuf>, Option<Treatment>, bool), empty: Content) -> &mut Part {
        let position = *self.positions.entry(key).or_insert_with_key(|(folder, treatment, _)| {
            let namespace = treatment.as_ref().and_then(|treatment| treatment.namespace.clone());
            self.all.push(Part {
                content: empty,
                folder: folder.clone(),
                namespace,
                roots: Roots::new(),
            });
            self.all.len() - 1
        });
        &mut self.all[position]
    }

    fn add_build(&mut self, folder: &Path, resource: &Path, treatment: &Treatment, roots: Roots) {
        let Treatment { changes, components, .. } = treatment.clone();
        let order = Order { folder: folder.to_owned(), resources: Vec::new(), components, changes };
        let part = self
            .at((Some(folder.to_owned()), Some(treatment.clone()), true), Content::Build(order));
        part.roots.extend(roots);
        if let Content::Build(Order { resources, .. }) = &mut part.content
            && resources.last().is_none_or(|last| last != resource)
        {
            resources.push(resource.to_owned());
        }
    }

    fn add_file(&mut self, file: &File, led: Option<(PathBuf, Option<&Treatment>)>, roots: Roots) {
        let (folder, treatment) = led.unzip();
        let part =
            self.at((folder, treatment.flatten().cloned(), false), Content::Files(Vec::new()));
        part.roots.extend(roots);
        if let Content::Files(files) = &mut part.content
            && (part.folder.is_none() || files.last() != Some(file))
        {
            files.push(file.clone());
        }
    }

    fn add_unlisted(&mut self, file: &File, folder: &Path) {
        let part = self.at((Some(folder.to_owned()), None, true), Content::Unlisted(Vec::new()));
        if let Content::Unlisted(files) = &mut part.content {
            files.push(file.clone());
        }
    }
}

/// A pipe can be read only once, and so is not searched for pointers.
fn real_file(file: &File) -> Option<PathBuf> {
    real(&file.path).filter(|path| file.path != Path::new(text::STANDARD_INPUT) && path.is_file())
}

/// Flux gives kustomize only `.yaml` and `.yml`. Other YAML is better skipped than built.
fn is_a_resource(file: &Path, kustomize: &Kustomize) -> bool {
    file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
        && kustomize.file_holds(file, |version, kind| !version.is_empty() && !kind.is_empty())
}
