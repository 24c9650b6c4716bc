//! Finding the files and builds that hold source references.

use std::{
    path::{Path, PathBuf},
    slice,
};

use rayon::prelude::*;

use super::{
    kustomizations::Kustomizations,
    source_ref::{self, SourceRef},
};
use crate::input::{
    documents,
    kustomize::{BuildSpec, Kustomize, Outcome},
    limits::Budget,
    text,
};

/// A loose file, or the folder of a kustomization, with the source references that it holds.
pub struct GitOpsFile {
    pub path: PathBuf,
    /// The files in which they are written.
    pub files: Vec<PathBuf>,
    pub source_refs: Vec<SourceRef>,
}

/// A kustomization that only a source reference makes a build may hold more source references.
pub fn all(
    kustomizations: &Kustomizations,
    loose: &[&PathBuf],
    kustomize: &Kustomize,
) -> Vec<GitOpsFile> {
    let mut gitops_files: Vec<GitOpsFile> =
        loose.iter().map(|file| of_files(file, [*file], kustomize)).collect();
    let mut seen = &kustomizations.tops & &kustomizations.buildable;
    let mut unseen: Vec<PathBuf> = seen.iter().cloned().collect();
    let mut searched = 0;
    loop {
        gitops_files.par_extend(unseen.par_iter().map(|folder| of_a_build(folder, kustomize)));
        let targets = gitops_files[searched..].iter().flat_map(|file| &file.source_refs);
        let targets = targets.map(|source_ref| source_ref.folder.clone());
        let targets = targets.filter(|folder| kustomizations.buildable.contains(folder));
        unseen = targets.filter(|folder| seen.insert(folder.clone())).collect();
        searched = gitops_files.len();
        if unseen.is_empty() {
            gitops_files.retain(|file| !file.source_refs.is_empty());
            return gitops_files;
        }
    }
}

/// An overlay may patch a source reference, so it is read from the build if there is one.
fn of_a_build(folder: &PathBuf, kustomize: &Kustomize) -> GitOpsFile {
    let walk = kustomize.walk(slice::from_ref(folder));
    let files = walk.resources.iter().map(|(file, _)| file);
    let files: Vec<_> =
        files.filter(|file| kustomize.file_holds(file, source_ref::refers_to_a_source)).collect();
    let spec = BuildSpec {
        folder: folder.clone(),
        resources: vec![folder.clone()],
        ..BuildSpec::default()
    };
    let Some((_, Outcome::Built(output, _))) = (!files.is_empty()).then(|| kustomize.build(&spec))
    else {
        return of_files(folder, files, kustomize);
    };
    let (roots, mut source_refs) = (kustomize.repository_roots(folder), Vec::new());
    // Any fault is told when the build is read.
    _ = output.read(&mut |_, object| {
        source_refs
            .extend(source_ref::all_of(&object.unwrap_or_default(), &roots).into_iter().flatten());
        Ok(())
    });
    GitOpsFile { path: folder.clone(), files: files.into_iter().cloned().collect(), source_refs }
}

fn of_files<'a>(
    path: &Path,
    files: impl IntoIterator<Item = &'a PathBuf>,
    kustomize: &Kustomize,
) -> GitOpsFile {
    let (budget, mut source_refs) = (&mut Budget::default(), Vec::new());
    let files: Vec<PathBuf> = files.into_iter().cloned().collect();
    for file in &files {
        let text = text::read(file, budget).unwrap_or_default();
        if source_ref::GROUPS.iter().any(|group| text.contains(group)) {
            let roots = kustomize.repository_roots(path);
            _ = documents::read_text(&text, &text::place_of(file), budget, &mut |_, object| {
                let found = source_ref::all_of(&object.unwrap_or_default(), &roots);
                source_refs.extend(found.into_iter().flatten());
                Ok(())
            });
        }
    }
    GitOpsFile { path: path.to_owned(), files, source_refs }
}
