//! The files that a path stands for.

use std::path::{Path, PathBuf};

use glob::Pattern;
use walkdir::{DirEntry, WalkDir};

use super::{
    kustomize::is_kustomization,
    paths::real,
    text::{STANDARD_INPUT, place_of},
};
use crate::report::Problem;

#[derive(Default)]
pub struct Files {
    pub manifests: Vec<File>,
    pub kustomizations: Vec<Kustomization>,
    /// The folders of the command line. They are real.
    pub folders: Vec<PathBuf>,
    /// The folders of Helm charts, whose own files are not among the manifests.
    pub charts: Vec<PathBuf>,
    pub helmfiles: Vec<PathBuf>,
    pub errors: Vec<Problem>,
}

#[derive(Default)]
pub struct Exclusions {
    pub patterns: Vec<Pattern>,
    /// The working folder, from that of the file which has the patterns.
    pub working_folder: PathBuf,
}

pub struct Kustomization {
    /// That of its folder.
    pub path: PathBuf,
    /// The command line names it, or its folder.
    pub is_named: bool,
}

#[derive(Clone, PartialEq)]
pub struct File {
    pub path: PathBuf,
    /// A folder may hold other YAML too. A file that is named may not.
    pub is_in_folder: bool,
}

impl Files {
    pub fn of(paths: &[PathBuf], excluded: &Exclusions) -> Self {
        let mut files = Files::default();
        for path in paths {
            if path == STANDARD_INPUT {
                files.add_named(path);
            } else if excluded.match_path(path, Path::new("")) {
                continue;
            } else if path.is_dir() {
                files.add_folder(path, excluded);
            } else {
                files.add_named(path);
            }
        }
        files
    }

    fn add_folder(&mut self, folder: &Path, excluded: &Exclusions) {
        self.folders.extend(real(folder));
        let is_wanted = |entry: &DirEntry| {
            let inner = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0
                || !(is_hidden || excluded.match_path(entry.path(), inner) || is_of_a_chart(entry))
        };
        for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) => self.add_entry(&entry),
                Err(error) => self.fail(error.path().unwrap_or(folder), &error.to_string()),
            }
        }
    }

    fn add_entry(&mut self, entry: &DirEntry) {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        let is_yaml = ["yaml", "yml", "json"].iter().any(|one| extension.eq_ignore_ascii_case(one));
        if is_a_helmfile(path) {
            self.helmfiles.push(path.to_owned());
        } else if path.is_dir() {
            self.charts.extend(is_chart(path).then(|| path.to_owned()));
        } else if !is_yaml && !is_kustomization(path) {
            // A folder may hold other files, which are no manifests.
        } else if path.exists() && !path.is_file() {
            // Opening a FIFO waits for its writer.
            self.fail(path, "not a regular file: to read a pipe, name it on the command line");
        } else if is_kustomization(path) {
            self.add_kustomization(path, entry.depth() == 1);
        } else {
            self.manifests.push(File { path: path.to_owned(), is_in_folder: true });
        }
    }

    fn add_named(&mut self, path: &Path) {
        if is_a_helmfile(path) && path.exists() {
            self.helmfiles.push(path.to_owned());
        } else if is_kustomization(path) && path.exists() {
            self.add_kustomization(path, true);
        } else {
            self.manifests.push(File { path: path.to_owned(), is_in_folder: false });
        }
    }

    fn add_kustomization(&mut self, file: &Path, is_named: bool) {
        let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        self.kustomizations.push(Kustomization { path: folder.to_owned(), is_named });
    }

    fn fail(&mut self, path: &Path, message: &str) {
        self.errors.push(Problem::new(place_of(path), message.to_owned()));
    }
}

/// Reads the argument of `--exclude`.
pub fn pattern(text: &str) -> Result<Pattern, glob::PatternError> {
    Pattern::new(text.trim_start_matches("./").trim_end_matches('/'))
}

impl Exclusions {
    /// A pattern may give the name, the path within the folder, or the path from the working folder.
    /// The folders above the input play no part, since they differ from machine to machine.
    fn match_path(&self, path: &Path, inner: &Path) -> bool {
        let Some(name) = path.file_name() else { return false };
        let whole = self.working_folder.join(path.strip_prefix(".").unwrap_or(path));
        self.patterns.iter().any(|pattern| {
            let text = pattern.as_str();
            let starts_at_the_top = text.contains('/') && !text.starts_with('*');
            pattern.matches_path(Path::new(name))
                || pattern.matches_path(inner)
                || (starts_at_the_top && pattern.matches_path(&whole))
        })
    }
}

fn is_a_helmfile(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    ["helmfile.yaml", "helmfile.yml", "helmfile.yaml.gotmpl", "helmfile.d"]
        .iter()
        .any(|known| name == *known)
}

fn is_chart(folder: &Path) -> bool {
    folder.join("Chart.yaml").is_file()
}

fn is_of_a_chart(entry: &DirEntry) -> bool {
    let is_charts_own = !entry.file_type().is_dir()
        || ["templates", "charts", "ci"].iter().any(|name| entry.file_name() == *name);
    is_charts_own && entry.path().parent().is_some_and(is_chart)
}
