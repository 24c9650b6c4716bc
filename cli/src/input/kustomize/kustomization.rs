//! What a kustomization makes kustomize load.
//!
//! The fields are those of kubernetes-sigs/kustomize, `api/types/kustomization.go`, and of the
//! built-in plugins in `api/internal/builtins`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::json::{entries, fields, keys};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub const CHART_FIELDS: [&str; 3] = ["helmCharts", "helmChartInflationGenerator", "helmGlobals"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// A file of objects, or the folder of another kustomization.
    Resource,
    /// A YAML file that says how to change objects.
    Patch,
    /// The same, or the YAML itself.
    PatchOrText,
    /// Only the YAML itself.
    PatchText,
    /// Any file.
    Data,
    /// The same, perhaps after `KEY=`.
    KeyedData,
    /// The configuration of a generator or transformer: a file, a folder, or the YAML itself.
    Plugin,
}

const OF_A_KUSTOMIZATION: &[(&str, Role)] = &[
    ("resources", Role::Resource),
    ("bases", Role::Resource),
    ("components", Role::Resource),
    ("patches.path", Role::Patch),
    ("patches.patch", Role::PatchText),
    ("patchesJson6902.path", Role::Patch),
    ("patchesJson6902.patch", Role::PatchText),
    ("patchesStrategicMerge", Role::PatchOrText),
    ("replacements.path", Role::Patch),
    ("configurations", Role::Patch),
    ("crds", Role::Data),
    ("openapi.path", Role::Data),
    ("configMapGenerator.env", Role::Data),
    ("configMapGenerator.envs", Role::Data),
    ("configMapGenerator.files", Role::KeyedData),
    ("secretGenerator.env", Role::Data),
    ("secretGenerator.envs", Role::Data),
    ("secretGenerator.files", Role::KeyedData),
    ("generators", Role::Plugin),
    ("transformers", Role::Plugin),
    ("validators", Role::Plugin),
];

const OF_A_BUILT_IN_PLUGIN: &[(&str, Role)] = &[
    ("path", Role::Patch),
    ("paths", Role::PatchOrText),
    ("patch", Role::PatchText),
    ("patches", Role::PatchText),
    ("targetFilePath", Role::Patch),
    ("replacements.path", Role::Patch),
    ("env", Role::Data),
    ("envs", Role::Data),
    ("files", Role::KeyedData),
];

/// viaduct-ai/kustomize-sops, `ksops.go`.
const OF_KSOPS: &[(&str, Role)] = &[
    ("files", Role::Resource),
    ("secretFrom.files", Role::KeyedData),
    ("secretFrom.binaryFiles", Role::KeyedData),
    ("secretFrom.envs", Role::Data),
];

pub struct Kustomization(pub Value);

/// What the configuration of a generator or transformer makes kustomize run.
pub enum Plugin<'a> {
    /// A built-in plugin, which loads these files.
    BuiltIn(Vec<(&'a str, Role)>),
    /// KSOPS only decrypts these files, and their names and keys can be read without it.
    Ksops(Vec<(&'a str, Role)>),
    Helm,
    Other,
}

pub fn is_kustomization(file: &Path) -> bool {
    file.file_name().is_some_and(|name| FILE_NAMES.iter().any(|known| name == *known))
}

/// The folder's kustomization. Kustomize refuses a folder that has two.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.exists())
}

impl Kustomization {
    pub fn loads(&self) -> Vec<(&str, Role)> {
        loads(&self.0, OF_A_KUSTOMIZATION)
    }

    pub fn is_component(&self) -> bool {
        texts_at(&self.0, "kind").any(|kind| kind == "Component")
    }

    pub fn namespace(&self) -> Option<&str> {
        texts_at(&self.0, "namespace").next()
    }

    pub fn generated_secrets(&self) -> impl Iterator<Item = &str> {
        texts_at(&self.0, "secretGenerator.name")
    }

    /// The entries for the Helm charts that it renders.
    pub fn charts(&self) -> impl Iterator<Item = &Value> {
        CHART_FIELDS[..2].iter().flat_map(|field| at(&self.0, field))
    }

    /// Whether it gives its resources as they are.
    pub fn changes_nothing(&self) -> bool {
        keys(&self.0).all(|key| ["apiVersion", "kind", "metadata", "resources"].contains(&key))
    }
}

impl<'a> Plugin<'a> {
    pub fn of(configuration: &'a Value) -> Self {
        match (configuration["apiVersion"].as_str(), configuration["kind"].as_str()) {
            (Some("builtin"), Some("HelmChartInflationGenerator")) => Plugin::Helm,
            (Some("builtin"), Some(kind)) if !kind.ends_with("List") => {
                Plugin::BuiltIn(loads(configuration, OF_A_BUILT_IN_PLUGIN))
            }
            (Some("viaduct.ai/v1"), Some("ksops")) => Plugin::Ksops(loads(configuration, OF_KSOPS)),
            _ => Plugin::Other,
        }
    }
}

/// Whether kustomize may take it for a URL or a git repository, even if such a file exists. This
/// follows `api/internal/git/repospec.go` and `api/internal/loader/fileloader.go`.
pub fn is_remote(path: &str) -> bool {
    let path = path.to_lowercase();
    let starts = ["http:", "https:", "ssh://", "file://", "git::", "github.com/", "github.com:"];
    let has_a_user = path.split_once('@').is_some_and(|(user, rest)| {
        user.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') && rest.contains(['/', ':'])
    });
    has_a_user || starts.iter().any(|start| path.starts_with(start))
}

fn loads<'a>(object: &'a Value, table: &[(&str, Role)]) -> Vec<(&'a str, Role)> {
    let of_a_row = |&(path, role)| texts_at(object, path).map(move |text| (text, role));
    table.iter().flat_map(of_a_row).collect()
}

fn texts_at<'a>(object: &'a Value, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    at(object, path).into_iter().filter_map(Value::as_str).filter(|text| !text.is_empty())
}

/// Go matches a field in any case, and takes `ſ` for `s`.
pub fn folded(key: &str) -> String {
    key.to_uppercase().to_lowercase()
}

/// All values at a dotted path, through any lists.
fn at<'a>(object: &'a Value, path: &str) -> Vec<&'a Value> {
    let mut values = vec![object];
    for step in path.split('.').map(folded) {
        let named = values.into_iter().flat_map(fields).filter(|(key, _)| folded(key) == step);
        values = named
            .flat_map(|(_, value)| match value {
                Value::Array(_) | Value::Null => entries(value).collect(),
                single => vec![single],
            })
            .collect();
    }
    values
}
