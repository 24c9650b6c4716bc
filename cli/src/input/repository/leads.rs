//! Which pointers lead to a file or a kustomization, and from which roots.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use super::{holders::Holder, pointer::Pointer};
use crate::input::kustomize::file_in;

/// Each stands for a cluster: the folder of pointers that nothing else leads to, or the name that
/// an Application gives its destination.
pub type Roots = BTreeSet<PathBuf>;

#[derive(Default)]
pub struct Leads {
    holders: Vec<Holder>,
    /// The roots of each holder.
    roots: Vec<Roots>,
    /// For a folder, the positions of each pointer at it: its holder's, and its own in that.
    by_folder: HashMap<PathBuf, Vec<(usize, usize)>>,
}

impl Leads {
    pub fn new(holders: Vec<Holder>) -> Self {
        let mut leads =
            Leads { roots: vec![Roots::new(); holders.len()], holders, ..Leads::default() };
        for (holder, Holder { pointers, .. }) in leads.holders.iter().enumerate() {
            for (position, pointer) in pointers.iter().enumerate() {
                leads.by_folder.entry(pointer.folder.clone()).or_default().push((holder, position));
            }
        }
        leads.spread_roots();
        leads
    }

    pub fn is_pointed_at(&self, folder: &Path) -> bool {
        self.by_folder.contains_key(folder)
    }

    /// Each pointer that leads to the path, with its roots.
    pub fn to(&self, path: &Path) -> impl Iterator<Item = (&Pointer, Roots)> {
        self.positions_to(path).into_iter().map(|(holder, position)| {
            let pointer = &self.holders[holder].pointers[position];
            (pointer, self.roots_through(holder, pointer))
        })
    }

    /// The folders of the holders that nothing else leads to.
    pub fn root_folders(&self) -> Roots {
        let is_root = |holder: &(usize, &Holder)| self.is_root(holder.0);
        let roots = self.holders.iter().enumerate().filter(is_root);
        roots.map(|(_, holder)| root_folder(&holder.path)).collect()
    }

    /// The nearest folder wins. The search ends at a kustomization, which takes only what it lists.
    fn positions_to(&self, path: &Path) -> Vec<(usize, usize)> {
        for (depth, folder) in path.ancestors().enumerate() {
            if self.by_folder.is_empty() || (depth > 0 && file_in(folder).is_some()) {
                break;
            }
            let is_directly_in = depth == 0 || (depth == 1 && !path.is_dir());
            let reaches = |&(holder, position): &(usize, usize)| {
                is_directly_in || self.holders[holder].pointers[position].is_recursive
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
    fn is_root(&self, holder: usize) -> bool {
        self.positions_to(&self.holders[holder].path).iter().all(|(other, _)| *other == holder)
    }

    fn roots_through(&self, holder: usize, pointer: &Pointer) -> Roots {
        match &pointer.cluster {
            Some(cluster) => Roots::from([cluster.into()]),
            None => self.roots[holder].clone(),
        }
    }

    fn spread_roots(&mut self) {
        let mut followers = vec![Vec::new(); self.holders.len()];
        for (follower, Holder { path, .. }) in self.holders.iter().enumerate() {
            for (holder, position) in self.positions_to(path) {
                followers[holder].push((follower, position));
            }
            if self.is_root(follower) {
                self.roots[follower].insert(root_folder(path));
            }
        }
        let mut changed: Vec<usize> = (0..self.holders.len()).collect();
        while let Some(holder) = changed.pop() {
            for &(follower, position) in &followers[holder] {
                let roots = self.roots_through(holder, &self.holders[holder].pointers[position]);
                if !roots.is_subset(&self.roots[follower]) {
                    self.roots[follower].extend(roots);
                    changed.push(follower);
                }
            }
        }
    }
}

/// By custom, all that lies in `clusters/NAME` is one cluster's.
pub fn root_folder(holder: &Path) -> PathBuf {
    let folder = if holder.is_dir() { holder } else { holder.parent().unwrap_or(holder) };
    let is_a_clusters = |folder: &&Path| folder.parent().is_some_and(|up| up.ends_with("clusters"));
    folder.ancestors().find(is_a_clusters).unwrap_or(folder).to_owned()
}
