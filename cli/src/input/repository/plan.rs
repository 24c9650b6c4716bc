//! Which kustomizations are built, and which files are read as they are.

use std::{
    collections::{BTreeSet, HashMap},
    mem::{Discriminant, discriminant},
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    gitops_files,
    graph::{Roots, Route, SourceGraph, root_folder},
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
    /// The real folders of the input's charts.
    pub charts: BTreeSet<PathBuf>,
    /// The folders at which a source reference leads to some build.
    followed: BTreeSet<PathBuf>,
}

/// What is applied together.
pub struct PlannedBuild {
    pub content: Content,
    /// The canonical path. `None` for files that nothing leads to.
    pub folder: Option<PathBuf>,
    pub overrides: Overrides,
    pub roots: Roots,
    /// The files that hold its source references, which may patch it.
    pub referred_to_in: BTreeSet<PathBuf>,
}

pub enum Content {
    Build(BuildSpec),
    Files(Vec<File>),
    /// These files lie under a kustomization that does not list them, and so are not applied.
    Unlisted(Vec<File>),
}

/// Gathers what has the same folder, overrides and kind of content.
#[derive(Default)]
struct Builds {
    all: Vec<PlannedBuild>,
    positions: HashMap<BuildKey, usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct BuildKey {
    folder: Option<PathBuf>,
    overrides: Overrides,
    content: Discriminant<Content>,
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
            let mut routes = graph.to(folder).peekable();
            if routes.peek().is_none() {
                builds
                    .add_build(folder, folder, &Overrides::default())
                    .roots
                    .extend(own_roots(folder));
            }
            for route in routes {
                followed.insert(route.source_ref.folder.clone());
                builds.add_build(folder, folder, &route.source_ref.overrides).add_route(route);
            }
        }
        for (file, path) in loose {
            let Some(path) = path else {
                builds.add_file(file, None, &Overrides::default());
                continue;
            };
            let mut routes = graph.to(&path).peekable();
            if routes.peek().is_none() {
                match kustomizations.above(&path).filter(|_| file.is_in_folder) {
                    Some(folder) => builds.add_unlisted(file, folder),
                    None => {
                        let roots = own_roots(&path);
                        builds
                            .add_file(file, roots.first().cloned(), &Overrides::default())
                            .roots
                            .extend(roots);
                    }
                }
            }
            for route in routes.filter(|route| route.source_ref.takes(&path)) {
                let SourceRef { folder, overrides, .. } = route.source_ref;
                followed.insert(folder.clone());
                let is_changed = !overrides.changes.is_empty() || !overrides.components.is_empty();
                if is_changed && is_a_resource(&path, kustomize) {
                    builds.add_build(folder, &path, overrides).add_route(route);
                } else {
                    builds.add_file(file, Some(folder.clone()), overrides).add_route(route);
                }
            }
        }
        let charts = files.charts.iter().filter_map(|chart| real(chart)).collect();
        Plan { builds: builds.all, charts, followed }
    }

    /// Whether the object only points at folders that are checked. `roots` are those of its repository.
    pub fn follows(&self, object: &Value, roots: &[PathBuf]) -> bool {
        let is_followed = |one: &Option<SourceRef>| {
            one.as_ref().is_some_and(|one| {
                self.followed.contains(&one.folder) || self.charts.contains(&one.folder)
            })
        };
        let source_refs = source_ref::all_of(object, roots);
        !source_refs.is_empty() && source_refs.iter().all(is_followed)
    }
}

impl PlannedBuild {
    fn add_route(&mut self, Route { roots, files, .. }: Route) {
        self.roots.extend(roots);
        if self.overrides.changes.contains_key("patches")
            || self.overrides.changes.contains_key("images")
        {
            self.referred_to_in.extend(files.iter().cloned());
        }
    }
}

impl Builds {
    fn at(
        &mut self,
        folder: Option<PathBuf>,
        overrides: &Overrides,
        empty: Content,
    ) -> &mut PlannedBuild {
        let key = BuildKey { folder, overrides: overrides.clone(), content: discriminant(&empty) };
        let position = *self.positions.entry(key).or_insert_with_key(|key| {
            self.all.push(PlannedBuild {
                content: empty,
                folder: key.folder.clone(),
                overrides: overrides.clone(),
                roots: Roots::new(),
                referred_to_in: BTreeSet::new(),
            });
            self.all.len() - 1
        });
        &mut self.all[position]
    }

    fn add_build(
        &mut self,
        folder: &Path,
        resource: &Path,
        overrides: &Overrides,
    ) -> &mut PlannedBuild {
        let Overrides { changes, components, .. } = overrides.clone();
        let spec =
            BuildSpec { folder: folder.to_owned(), resources: Vec::new(), components, changes };
        let build = self.at(Some(folder.to_owned()), overrides, Content::Build(spec));
        if let Content::Build(BuildSpec { resources, .. }) = &mut build.content
            && resources.last().is_none_or(|last| last != resource)
        {
            resources.push(resource.to_owned());
        }
        build
    }

    fn add_file(
        &mut self,
        file: &File,
        folder: Option<PathBuf>,
        overrides: &Overrides,
    ) -> &mut PlannedBuild {
        let build = self.at(folder, overrides, Content::Files(Vec::new()));
        if let Content::Files(files) = &mut build.content
            && (build.folder.is_none() || files.last() != Some(file))
        {
            files.push(file.clone());
        }
        build
    }

    fn add_unlisted(&mut self, file: &File, folder: &Path) {
        let build =
            self.at(Some(folder.to_owned()), &Overrides::default(), Content::Unlisted(Vec::new()));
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
