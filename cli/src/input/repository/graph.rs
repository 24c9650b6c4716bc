//! Which source references lead to a file or a kustomization, and from which roots.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use super::{gitops_files::GitOpsFile, source_ref::SourceRef};
use crate::input::kustomize::file_in;

/// Each stands for a cluster: the folder of source references that nothing else leads to, or the name that
/// an Application gives its destination.
pub type Roots = BTreeSet<PathBuf>;

#[derive(Default)]
pub struct SourceGraph {
    gitops_files: Vec<GitOpsFile>,
    /// The roots of each file.
    roots: Vec<Roots>,
    /// For a folder, the positions of each source reference at it: its file's, and its own in that.
    by_folder: HashMap<PathBuf, Vec<(usize, usize)>>,
}

pub struct Route<'a> {
    pub source_ref: &'a SourceRef,
    pub roots: Roots,
    /// One of these holds the source reference.
    pub files: &'a [PathBuf],
}

impl SourceGraph {
    pub fn new(gitops_files: Vec<GitOpsFile>) -> Self {
        let mut graph = SourceGraph {
            roots: vec![Roots::new(); gitops_files.len()],
            gitops_files,
            ..SourceGraph::default()
        };
        for (file, GitOpsFile { source_refs, .. }) in graph.gitops_files.iter().enumerate() {
            for (position, source_ref) in source_refs.iter().enumerate() {
                graph
                    .by_folder
                    .entry(source_ref.folder.clone())
                    .or_default()
                    .push((file, position));
            }
        }
        graph.spread_roots();
        graph
    }

    pub fn is_pointed_at(&self, folder: &Path) -> bool {
        self.by_folder.contains_key(folder)
    }

    /// Each source reference that leads to the path, with its roots.
    pub fn to(&self, path: &Path) -> impl Iterator<Item = Route<'_>> {
        self.positions_to(path).into_iter().map(|(file, position)| {
            let source_ref = &self.gitops_files[file].source_refs[position];
            Route {
                source_ref,
                roots: self.roots_through(file, source_ref),
                files: &self.gitops_files[file].files,
            }
        })
    }

    /// The folders of the files that nothing else leads to.
    pub fn root_folders(&self) -> Roots {
        let is_root = |file: &(usize, &GitOpsFile)| self.is_root(file.0);
        let roots = self.gitops_files.iter().enumerate().filter(is_root);
        roots.map(|(_, file)| root_folder(&file.path)).collect()
    }

    /// The nearest folder wins. The search ends at a kustomization, which takes only what it lists.
    fn positions_to(&self, path: &Path) -> Vec<(usize, usize)> {
        for (depth, folder) in path.ancestors().enumerate() {
            if self.by_folder.is_empty() || (depth > 0 && file_in(folder).is_some()) {
                break;
            }
            let is_directly_in = depth == 0 || (depth == 1 && !path.is_dir());
            let reaches = |&(file, position): &(usize, usize)| {
                is_directly_in || self.gitops_files[file].source_refs[position].is_recursive
            };
            let all = self.by_folder.get(folder).into_iter().flatten();
            let reaching: Vec<_> = all.copied().filter(reaches).collect();
            if !reaching.is_empty() {
                return reaching;
            }
        }
        Vec::new()
    }

    /// Flux's bootstrap leads to itself.
    fn is_root(&self, file: usize) -> bool {
        self.positions_to(&self.gitops_files[file].path).iter().all(|(other, _)| *other == file)
    }

    fn roots_through(&self, file: usize, source_ref: &SourceRef) -> Roots {
        match &source_ref.cluster {
            Some(cluster) => Roots::from([cluster.into()]),
            None => self.roots[file].clone(),
        }
    }

    fn spread_roots(&mut self) {
        let mut followers = vec![Vec::new(); self.gitops_files.len()];
        for (follower, GitOpsFile { path, .. }) in self.gitops_files.iter().enumerate() {
            for (file, position) in self.positions_to(path) {
                followers[file].push((follower, position));
            }
            if self.is_root(follower) {
                self.roots[follower].insert(root_folder(path));
            }
        }
        let mut changed: Vec<usize> = (0..self.gitops_files.len()).collect();
        while let Some(file) = changed.pop() {
            for &(follower, position) in &followers[file] {
                let roots =
                    self.roots_through(file, &self.gitops_files[file].source_refs[position]);
                if !roots.is_subset(&self.roots[follower]) {
                    self.roots[follower].extend(roots);
                    changed.push(follower);
                }
            }
        }
    }
}

/// By custom, all that lies in `clusters/NAME` is one cluster's.
pub fn root_folder(file: &Path) -> PathBuf {
    let folder = if file.is_dir() { file } else { file.parent().unwrap_or(file) };
    let is_a_clusters = |folder: &&Path| folder.parent().is_some_and(|up| up.ends_with("clusters"));
    folder.ancestors().find(is_a_clusters).unwrap_or(folder).to_owned()
}
