//! A chart's folder, and which of its dependencies are available.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::values_in;
use crate::{
    input::{
        paths::{real, real_from},
        programs::Stage,
    },
    json::{entries, text_at},
};

/// This limit ends a circle of charts that depend on each other.
const DEEPEST_DEPENDENCY: usize = 5;
/// The second is that of `apiVersion: v1`.
const DEPENDENCY_LISTS: [&str; 2] = ["Chart.yaml", "requirements.yaml"];

pub struct Chart {
    /// The canonical path.
    folder: PathBuf,
    /// Nothing outside this folder is read.
    root: PathBuf,
    metadata: Value,
}

impl Chart {
    pub fn read(folder: &Path, root: &Path) -> Self {
        Chart {
            folder: folder.to_owned(),
            root: root.to_owned(),
            metadata: values_in(&folder.join("Chart.yaml")),
        }
    }

    pub fn name(&self) -> &str {
        self.metadata["name"].as_str().unwrap_or_default()
    }

    /// A library makes no objects.
    pub fn is_a_library(&self) -> bool {
        self.metadata["type"] == "library"
    }

    /// The files of values with which chart-testing installs it.
    pub fn test_values(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.folder.join("ci"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_yaml = |file: &PathBuf| {
            file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml")
        };
        let mut files: Vec<PathBuf> =
            files.filter(is_yaml).filter_map(|file| self.within_reach(&file)).collect();
        files.sort();
        files
    }

    /// The keys, among these values, of the dependencies that are turned on and are not available.
    pub fn absent_dependencies(&self, values: &Value) -> Vec<String> {
        let is_on = |dependency: &Value| {
            let conditions = text_at(dependency, "/condition").unwrap_or_default().split(',');
            let mut switches = conditions
                .filter_map(|path| values.pointer(&format!("/{}", path.trim().replace('.', "/"))));
            switches.find_map(Value::as_bool).unwrap_or(true)
        };
        let all = DEPENDENCY_LISTS.map(|list| values_in(&self.folder.join(list)));
        let absent = all
            .iter()
            .flat_map(|list| entries(&list["dependencies"]))
            .filter(|one| !self.has(one) && is_on(one));
        absent
            .filter_map(|one| text_at(one, "/alias").or(text_at(one, "/name")))
            .map(str::to_owned)
            .collect()
    }

    /// Copies it as `helm dependency build` would leave it, but for the dependencies that are not available.
    pub fn copy_to(&self, stage: &mut Stage, place: &Path) -> Result<()> {
        self.copy_at_depth(stage, place, 0)
    }

    fn copy_at_depth(&self, stage: &mut Stage, place: &Path, depth: usize) -> Result<()> {
        let is_wanted = |entry: &DirEntry| {
            entry.file_name() != ".git"
                && (!entry.path_is_symlink() || self.within_reach(entry.path()).is_some())
        };
        let entries_below =
            WalkDir::new(&self.folder).follow_links(true).into_iter().filter_entry(is_wanted);
        for file in entries_below.flatten().filter(|entry| entry.file_type().is_file()) {
            stage.copy(file.path(), place.join(file.path().strip_prefix(&self.folder)?))?;
        }
        for list in DEPENDENCY_LISTS {
            let mut metadata = values_in(&self.folder.join(list));
            let Some(dependencies) = metadata.get_mut("dependencies").and_then(Value::as_array_mut)
            else {
                continue;
            };
            dependencies.retain(|dependency| self.has(dependency) && depth < DEEPEST_DEPENDENCY);
            for (position, dependency) in
                dependencies.iter().enumerate().filter(|(_, one)| !self.has_vendored(one))
            {
                let Some(folder) = self.local_folder_of(dependency) else { continue };
                let inner_place = place.join(format!("charts/local-{position}"));
                Chart::read(&folder, &self.root).copy_at_depth(stage, &inner_place, depth + 1)?;
            }
            stage.write(place.join(list), metadata.to_string());
        }
        Ok(())
    }

    fn has(&self, dependency: &Value) -> bool {
        self.has_vendored(dependency) || self.local_folder_of(dependency).is_some()
    }

    fn has_vendored(&self, dependency: &Value) -> bool {
        let name = dependency["name"].as_str().unwrap_or_default();
        let is_it = |path: PathBuf| {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let version = file
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix('-')?.strip_suffix(".tgz"));
            version.is_some_and(|version| {
                version.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit())
            }) || values_in(&path.join("Chart.yaml"))["name"] == name
        };
        fs::read_dir(self.folder.join("charts"))
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| is_it(entry.path()))
    }

    fn local_folder_of(&self, dependency: &Value) -> Option<PathBuf> {
        let path = text_at(dependency, "/repository")?.strip_prefix("file://")?;
        self.within_reach(&real_from(&self.folder, path)?)
            .filter(|folder| folder.join("Chart.yaml").is_file())
    }

    fn within_reach(&self, path: &Path) -> Option<PathBuf> {
        real(path).filter(|path| path.starts_with(&self.root))
    }
}
