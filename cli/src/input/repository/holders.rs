//! Finding the files and builds that hold pointers.

use std::{
    path::{Path, PathBuf},
    slice,
};

use rayon::prelude::*;

use super::{
    kustomizations::Kustomizations,
    pointer::{self, Pointer},
};
use crate::input::{
    documents,
    kustomize::{Kustomize, Order, Outcome},
    limits::Budget,
    text,
};

/// A loose file, or the folder of a kustomization, with the pointers that it holds.
pub struct Holder {
    pub path: PathBuf,
    pub pointers: Vec<Pointer>,
}

/// A kustomization that only a pointer makes a build may hold more pointers.
pub fn all(
    kustomizations: &Kustomizations,
    loose: &[&PathBuf],
    kustomize: &Kustomize,
) -> Vec<Holder> {
    let mut holders: Vec<Holder> =
        loose.iter().map(|file| of_files(file, [*file], kustomize)).collect();
    let mut seen = &kustomizations.tops & &kustomizations.buildable;
    let mut unseen: Vec<PathBuf> = seen.iter().cloned().collect();
    let mut searched = 0;
    loop {
        holders.par_extend(unseen.par_iter().map(|folder| of_a_build(folder, kustomize)));
        let targets = holders[searched..].iter().flat_map(|holder| &holder.pointers);
        let targets = targets.map(|pointer| pointer.folder.clone());
        let targets = targets.filter(|folder| kustomizations.buildable.contains(folder));
        unseen = targets.filter(|folder| seen.insert(folder.clone())).collect();
        searched = holders.len();
        if unseen.is_empty() {
            holders.retain(|holder| !holder.pointers.is_empty());
            return holders;
        }
    }
}

/// An overlay may patch a pointer, so it is read from the build if there is one.
fn of_a_build(folder: &PathBuf, kustomize: &Kustomize) -> Holder {
    let walk = kustomize.walk(slice::from_ref(folder));
    let files = walk.resources.iter().map(|(file, _)| file);
    let files: Vec<_> =
        files.filter(|file| kustomize.file_holds(file, pointer::is_pointer)).collect();
    let order =
        Order { folder: folder.clone(), resources: vec![folder.clone()], ..Order::default() };
    let Some(Outcome::Built(output)) = (!files.is_empty()).then(|| kustomize.build(&order)) else {
        return of_files(folder, files, kustomize);
    };
    let (roots, mut pointers) = (kustomize.repository_roots(folder), Vec::new());
    // Any fault is told when the part is read.
    _ = output.read(&mut |_, object| {
        pointers.extend(pointer::all_of(&object.unwrap_or_default(), &roots).into_iter().flatten());
        Ok(())
    });
    Holder { path: folder.clone(), pointers }
}

fn of_files<'a>(
    path: &Path,
    files: impl IntoIterator<Item = &'a PathBuf>,
    kustomize: &Kustomize,
) -> Holder {
    let (budget, mut pointers) = (&mut Budget::default(), Vec::new());
    for file in files {
        let text = text::read(file, budget).unwrap_or_default();
        if pointer::GROUPS.iter().any(|group| text.contains(group)) {
            let roots = kustomize.repository_roots(path);
            _ = documents::read_text(&text, &text::place_of(file), budget, &mut |_, object| {
                let found = pointer::all_of(&object.unwrap_or_default(), &roots);
                pointers.extend(found.into_iter().flatten());
                Ok(())
            });
        }
    }
    Holder { path: path.to_owned(), pointers }
}
