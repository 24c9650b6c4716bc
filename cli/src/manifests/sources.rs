//! Folders of kustomize or Helm sources, which are not what is applied.
//!
//! Nothing is built here. A kustomization is followed only as far as it takes to raise no false
//! alarm: its patches, its generated Secrets, its images and its namespace.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{self, Component, Path, PathBuf},
};

use serde_json::Value;

use super::makers::{Namespaces, Promise};
use crate::json::{self, entries, text_at};

#[derive(Default)]
pub struct Sources {
    /// By their folders, as [`resolved`].
    kustomizations: BTreeMap<PathBuf, Kustomization>,
    charts: Vec<PathBuf>,
    patches: HashSet<PathBuf>,
    /// For a file or folder, the folders of the kustomizations that build on it.
    builders: HashMap<PathBuf, Vec<PathBuf>>,
    new_images: HashMap<String, String>,
    pub generated: Vec<Promise>,
    /// Charts that a kustomization renders.
    pub inflated_charts: usize,
}

struct Kustomization {
    /// As it is reported.
    folder: PathBuf,
    namespace: Option<String>,
}

impl Sources {
    pub fn new(charts: &[PathBuf]) -> Self {
        Sources { charts: charts.iter().map(|chart| resolved(chart)).collect(), ..Self::default() }
    }

    pub fn add_kustomization(&mut self, file: &Path, kustomization: &Value) {
        let folder = file.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let paths = |fields: &[&str]| -> Vec<PathBuf> {
            let listed = fields.iter().flat_map(|field| entries(&kustomization[field]));
            let paths = listed.filter_map(|entry| entry.as_str().or(entry["path"].as_str()));
            paths.map(|path| resolved(&folder.join(path))).collect()
        };
        self.patches.extend(paths(&["patches", "patchesStrategicMerge", "patchesJson6902"]));
        for resource in paths(&["resources", "bases", "components"]) {
            self.builders.entry(resource).or_default().push(resolved(folder));
        }
        self.inflated_charts += entries(&kustomization["helmCharts"]).count();
        for image in entries(&kustomization["images"]) {
            if let (Some(old), Some(new)) = (text_at(image, "/name"), text_at(image, "/newName")) {
                self.new_images.insert(old.to_owned(), new.to_owned());
            }
        }
        // An overlay may generate them for a base, in whatever namespace that is.
        self.generated.extend(entries(&kustomization["secretGenerator"]).filter_map(|generator| {
            Some(Promise::new(text_at(generator, "/name")?, Namespaces::Any))
        }));
        let namespace = text_at(kustomization, "/namespace").map(str::to_owned);
        self.kustomizations
            .insert(resolved(folder), Kustomization { folder: folder.to_owned(), namespace });
    }

    pub fn is_patch(&self, file: &Path) -> bool {
        self.patches.contains(&resolved(file))
    }

    pub fn is_source(&self, file: &Path) -> bool {
        let file = resolved(file);
        self.builders.contains_key(&file)
            || self.patches.contains(&file)
            || self.charts.iter().any(|chart| file.starts_with(chart))
            || file.ancestors().any(|folder| self.kustomizations.contains_key(folder))
    }

    /// The namespace that each build of the file sets, if any. The outermost kustomization wins.
    pub fn namespaces_of(&self, file: &Path) -> BTreeSet<Option<String>> {
        let file = resolved(file);
        // What no kustomization lists is taken as part of the nearest one.
        let is_known = |path: &&Path| {
            self.builders.contains_key(*path) || self.kustomizations.contains_key(*path)
        };
        let mut unseen = vec![(file.ancestors().find(is_known).unwrap_or(&file), None)];
        let (mut seen, mut namespaces) = (HashSet::new(), BTreeSet::new());
        while let Some((path, inner)) = unseen.pop() {
            let own = self.kustomizations.get(path).and_then(|one| one.namespace.as_deref());
            let namespace = own.or(inner);
            match self.builders.get(path) {
                _ if !seen.insert((path, namespace)) => {}
                Some(builders) => {
                    unseen.extend(builders.iter().map(|one| (one.as_path(), namespace)))
                }
                None => _ = namespaces.insert(namespace.map(str::to_owned)),
            }
        }
        // Kustomizations that build on each other have no outermost one.
        if namespaces.is_empty() { BTreeSet::from([None]) } else { namespaces }
    }

    /// Sets the namespace, and replaces images: a base often holds a mere `APP_IMAGE`.
    pub fn apply(&self, namespace: Option<&str>, object: &mut Value) {
        if let Some(namespace) = namespace
            && let Some(Value::Object(metadata)) = object.get_mut("metadata")
        {
            metadata.insert("namespace".to_owned(), namespace.into());
        }
        json::for_each_container(object, &mut |container| {
            let Some(Value::String(image)) = container.get_mut("image") else { return };
            let name = image.split([':', '@']).next().unwrap_or_default();
            if let Some(new) = self.new_images.get(name) {
                image.replace_range(..name.len(), new);
            }
        });
    }

    pub fn kustomize_note(&self) -> Option<String> {
        let is_top = |folder: &PathBuf| !self.builders.contains_key(folder);
        let tops = self.kustomizations.iter().filter(|(folder, _)| is_top(folder));
        let tops: Vec<&Path> = tops.map(|(_, top)| top.folder.as_path()).collect();
        let (folder, others) = first_and_others(&tops)?;
        Some(format!(
            "The input holds kustomize sources, which were checked without their patches. To \
             check what is applied{others}: kubectl kustomize {folder} | podcreds check -"
        ))
    }
}

pub fn helm_note(charts: &[PathBuf]) -> Option<String> {
    let (folder, others) = first_and_others(charts)?;
    Some(format!(
        "The input holds a Helm chart's sources, which were not checked. To check what it \
         renders{others}: helm template {folder} | podcreds check -"
    ))
}

/// The first folder as a shell takes it, and a remark if there are more.
fn first_and_others(folders: &[impl AsRef<Path>]) -> Option<(String, String)> {
    let first = folders.first()?.as_ref().to_string_lossy();
    let others = match folders.len() {
        1 => String::new(),
        count => format!(", for each of {count} such folders"),
    };
    Some((shlex::try_quote(&first).ok()?.into_owned(), others))
}

/// Absolute and without `..`, so that two spellings of a path compare equal.
fn resolved(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path::absolute(path).unwrap_or_default().components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}
