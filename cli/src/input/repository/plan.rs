//! Which kustomizations are built, and which files are read as they are.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    gitops_files,
    graph::{Roots, SourceGraph, root_folder},
    kustomizations::Kustomizations,
    source_ref::{self, Overrides, SourceRef},
};
use crate::input::{
    files::{File, Files},
    kustomize::{BuildSpec, Kustomize},
    paths::real,
    text,
};

pub struct Plan {
    pub builds: Vec<PlannedBuild>,
    /// The folders at which a source reference leads to some build.
    followed: BTreeSet<PathBuf>,
}

/// What is applied together.
pub struct PlannedBuild {
    pub content: Content,
    /// It is real. The files that nothing leads to have none.
    pub folder: Option<PathBuf>,
    /// For objects that name none.
    pub namespace: Option<String>,
    pub roots: Roots,
}

pub enum Content {
    Build(BuildSpec),
    Files(Vec<File>),
    /// They lie under a kustomization that does not list them, and so are not applied.
    Unlisted(Vec<File>),
}

/// Gathers what has the same folder and overrides.
#[derive(Default)]
struct Builds {
    all: Vec<PlannedBuild>,
    positions: HashMap<(Option<PathBuf>, Option<Overrides>, bool), usize>,
}

impl Plan {
    pub fn of(files: &Files, kustomize: &Kustomize) -> Self {
        let kustomizations = Kustomizations::of(files, kustomize);
        let loose = files.manifests.iter().map(|file| (file, real_file(file)));
        let is_source = |path: &PathBuf| kustomizations.all.files.contains(path);
        let loose: Vec<_> =
            loose.filter(|(_, path)| !path.as_ref().is_some_and(is_source)).collect();
        let paths: Vec<&PathBuf> = loose.iter().filter_map(|(_, path)| path.as_ref()).collect();
        let graph = SourceGraph::new(gitops_files::all(&kustomizations, &paths, kustomize));
        let root_folders = graph.root_folders();
        let own_roots =
            |path: &Path| Roots::from_iter(root_folders.get(&root_folder(path)).cloned());

        let (mut builds, mut followed) = (Builds::default(), BTreeSet::new());
        for folder in &kustomizations.buildable {
            if !kustomizations.tops.contains(folder) && !graph.is_pointed_at(folder) {
                continue;
            }
            let mut source_refs = graph.to(folder).peekable();
            if source_refs.peek().is_none() {
                builds.add_build(folder, folder, &Overrides::default(), own_roots(folder));
            }
            for (source_ref, roots) in source_refs {
                followed.insert(source_ref.folder.clone());
                builds.add_build(folder, folder, &source_ref.overrides, roots);
            }
        }
        for (file, path) in loose {
            let Some(path) = path else {
                builds.add_file(file, None, Roots::new());
                continue;
            };
            let mut source_refs = graph.to(&path).peekable();
            if source_refs.peek().is_none() {
                match kustomizations.above(&path).filter(|_| file.is_in_folder) {
                    Some(folder) => builds.add_unlisted(file, folder),
                    None => {
                        let roots = own_roots(&path);
                        builds.add_file(
                            file,
                            roots.first().cloned().map(|root| (root, None)),
                            roots,
                        );
                    }
                }
            }
            for (SourceRef { folder, overrides, .. }, roots) in source_refs {
                followed.insert(folder.clone());
                let is_changed = !overrides.changes.is_empty() || !overrides.components.is_empty();
                if is_changed && is_a_resource(&path, kustomize) {
                    builds.add_build(folder, &path, overrides, roots);
                } else {
                    builds.add_file(file, Some((folder.clone(), Some(overrides))), roots);
                }
            }
        }
        Plan { builds: builds.all, followed }
    }

    /// Whether the object only points at folders that are checked. `file` holds it.
    pub fn follows(&self, object: &Value, file: &Path, kustomize: &Kustomize) -> bool {
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or(""));
        if self.followed.is_empty() || !source_ref::refers_to_a_source(api_version, kind) {
            return false;
        }
        let roots = real(file).map(|file| kustomize.repository_roots(&file)).unwrap_or_default();
        let is_followed = |one: &Option<SourceRef>| {
            one.as_ref().is_some_and(|source_ref| self.followed.contains(&source_ref.folder))
        };
        let source_refs = source_ref::all_of(object, &roots);
        !source_refs.is_empty() && source_refs.iter().all(is_followed)
    }
}

impl Builds {
    fn at(
        &mut self,
        key: (Option<PathBuf>, Option<Overrides>, bool),
        empty: Content,
    ) -> &mut PlannedBuild {
        let position = *self.positions.entry(key).or_insert_with_key(|(folder, overrides, _)| {
            let namespace = overrides.as_ref().and_then(|overrides| overrides.namespace.clone());
            self.all.push(PlannedBuild {
                content: empty,
                folder: folder.clone(),
                namespace,
                roots: Roots::new(),
            });
            self.all.len() - 1
        });
        &mut self.all[position]
    }

    fn add_build(&mut self, folder: &Path, resource: &Path, overrides: &Overrides, roots: Roots) {
        let Overrides { changes, components, .. } = overrides.clone();
        let spec =
            BuildSpec { folder: folder.to_owned(), resources: Vec::new(), components, changes };
        let build =
            self.at((Some(folder.to_owned()), Some(overrides.clone()), true), Content::Build(spec));
        build.roots.extend(roots);
        if let Content::Build(BuildSpec { resources, .. }) = &mut build.content
            && resources.last().is_none_or(|last| last != resource)
        {
            resources.push(resource.to_owned());
        }
    }

    fn add_file(&mut self, file: &File, led: Option<(PathBuf, Option<&Overrides>)>, roots: Roots) {
        let (folder, overrides) = led.unzip();
        let build =
            self.at((folder, overrides.flatten().cloned(), false), Content::Files(Vec::new()));
        build.roots.extend(roots);
        if let Content::Files(files) = &mut build.content
            && (build.folder.is_none() || files.last() != Some(file))
        {
            files.push(file.clone());
        }
    }

    fn add_unlisted(&mut self, file: &File, folder: &Path) {
        let build = self.at((Some(folder.to_owned()), None, true), Content::Unlisted(Vec::new()));
        if let Content::Unlisted(files) = &mut build.content {
            files.push(file.clone());
        }
    }
}

/// A pipe can be read only once, and so is not searched for source references.
fn real_file(file: &File) -> Option<PathBuf> {
    real(&file.path).filter(|path| file.path != Path::new(text::STANDARD_INPUT) && path.is_file())
}

/// Flux gives kustomize only `.yaml` and `.yml`. Other YAML is better skipped than built.
fn is_a_resource(file: &Path, kustomize: &Kustomize) -> bool {
    file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
        && kustomize.file_holds(file, |version, kind| !version.is_empty() && !kind.is_empty())
}
