//! Paths as they are compared, and as they are shown.

use std::{
    env,
    path::{Component, Path, PathBuf},
};

/// Absolute and without links, so that two spellings of a path compare equal.
pub fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// What `path` names from `folder`.
pub fn real_from(folder: &Path, path: &str) -> Option<PathBuf> {
    real(&joined(folder, path))
}

/// Like kustomize, it takes each `..` out of a relative path before any link is followed.
pub fn joined(folder: &Path, path: &str) -> PathBuf {
    if Path::new(path).is_absolute() {
        return path.into();
    }
    let mut joined = folder.to_owned();
    for part in Path::new(path).components() {
        match part {
            Component::ParentDir => _ = joined.pop(),
            Component::CurDir => {}
            other => joined.push(other),
        }
    }
    joined
}

/// A real path from the working folder, if it lies in that.
pub fn shown(path: &Path) -> PathBuf {
    match working_folder().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned())) {
        Some(inner) if inner == Path::new("") => PathBuf::from("."),
        Some(inner) => inner,
        None => path.to_owned(),
    }
}

/// The path as one word of a shell's command, which no program takes for an option.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

/// The folders that may be the root of the repository that holds a real path. The likeliest comes
/// first: that of git, then the working folder, then those of the command line.
pub fn repository_roots(path: &Path, named: &[PathBuf]) -> Vec<PathBuf> {
    let others = working_folder().into_iter().chain(named.iter().cloned());
    let others = others.filter(|folder| path.starts_with(folder));
    git_root(path).map(Path::to_owned).into_iter().chain(others).collect()
}

pub fn git_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

pub fn working_folder() -> Option<PathBuf> {
    real(&env::current_dir().ok()?)
}
