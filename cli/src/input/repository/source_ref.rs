//! Objects of Flux and Argo CD that point at a folder of the repository.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::application_set;
use crate::{
    input::paths::real_from,
    json::{entries, text_at, texts},
    placeholder::Placeholder,
};

/// A file that has none of these holds no source reference.
pub const GROUPS: [&str; 2] = [FLUX, ARGO_CD];
const FLUX: &str = "kustomize.toolkit.fluxcd.io/";
const ARGO_CD: &str = "argoproj.io/";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct SourceRef {
    /// It is real.
    pub folder: PathBuf,
    pub overrides: Overrides,
    /// Without a kustomization, it takes the files of the folders within too.
    pub is_recursive: bool,
    /// Another cluster than the one that has the source reference.
    pub cluster: Option<String>,
}

/// What is done to a folder's objects on their way to the cluster.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Overrides {
    /// Fields of a kustomization that name no path.
    pub changes: Map<String, Value>,
    pub components: Vec<PathBuf>,
    /// For objects that name none.
    pub namespace: Option<String>,
}

pub fn refers_to_a_source(api_version: &str, kind: &str) -> bool {
    (api_version.starts_with(FLUX) && kind == "Kustomization")
        || (api_version.starts_with(ARGO_CD) && matches!(kind, "Application" | "ApplicationSet"))
}

/// One entry for each source of the object: `None` if that is no folder under one of `roots`.
/// Nothing tells which repository this is, so a folder that exists is taken for the one meant.
pub fn all_of(object: &Value, roots: &[PathBuf]) -> Vec<Option<SourceRef>> {
    let [api_version, kind] = ["/apiVersion", "/kind"].map(|at| text_at(object, at).unwrap_or(""));
    match kind {
        _ if !refers_to_a_source(api_version, kind) => Vec::new(),
        "Kustomization" => vec![of_flux(&object["spec"], roots)],
        "Application" => of_argo_cd(&object["spec"], roots),
        _ => match application_set::applications(&object["spec"], roots) {
            specs if specs.is_empty() => vec![None],
            specs => specs.iter().flat_map(|spec| of_argo_cd(spec, roots)).collect(),
        },
    }
}

/// This follows fluxcd/pkg, `kustomize/kustomize_generator.go`.
fn of_flux(spec: &Value, roots: &[PathBuf]) -> Option<SourceRef> {
    let is_bootstrap = spec["sourceRef"]["name"] == "flux-system";
    let folder = folder_at(spec["path"].as_str().unwrap_or(""), roots, is_bootstrap)?;
    let patches = entries(&spec["patches"]);
    let patches = patches.map(|one| json!({"patch": one["patch"], "target": one["target"]}));
    let changes = [
        ("namespace", spec["targetNamespace"].clone()),
        ("namePrefix", spec["namePrefix"].clone()),
        ("nameSuffix", spec["nameSuffix"].clone()),
        ("images", spec["images"].clone()),
        ("patches", patches.collect()),
    ];
    let components = texts(&spec["components"]).filter_map(|path| real_from(&folder, path));
    let components = components.filter(|component| component.is_dir()).collect();
    let overrides = Overrides { changes: without_empty(changes), components, namespace: None };
    Some(SourceRef { folder, overrides, is_recursive: true, cluster: None })
}

/// This follows argoproj/argo-cd, `pkg/apis/application/v1alpha1/types.go`.
fn of_argo_cd(spec: &Value, roots: &[PathBuf]) -> Vec<Option<SourceRef>> {
    let literal =
        |source_ref| text_at(spec, source_ref).filter(|text| Placeholder::in_text(text).is_none());
    let is_own =
        |cluster: &&str| ["in-cluster", "https://kubernetes.default.svc"].contains(cluster);
    let cluster = literal("/destination/name").or(literal("/destination/server"));
    let of_a_source = |source: &Value| {
        let folder = folder_at(text_at(source, "/path")?, roots, false)?;
        let changes = ["namespace", "namePrefix", "nameSuffix"]
            .map(|field| (field, source["kustomize"][field].clone()));
        let namespace = literal("/destination/namespace").map(str::to_owned);
        Some(SourceRef {
            folder,
            overrides: Overrides {
                changes: without_empty(changes),
                namespace,
                ..Overrides::default()
            },
            is_recursive: source["directory"]["recurse"] == true,
            cluster: cluster.filter(|cluster| !is_own(cluster)).map(str::to_owned),
        })
    };
    // A source that only lends its files to another has no objects.
    let sources = entries(&spec["sources"]).chain(spec.get("source"));
    let sources = sources.filter(|one| one.get("ref").is_none() || one.get("path").is_some());
    sources.map(of_a_source).collect()
}

/// Every repository has a root, so a path to that is likely another's.
fn folder_at(path: &str, roots: &[PathBuf], may_be_the_root: bool) -> Option<PathBuf> {
    let in_root = |root: &Path| {
        let folder = real_from(root, path.trim_start_matches('/'))?;
        let is_inside = folder.starts_with(root) && (may_be_the_root || folder != root);
        (is_inside && folder.is_dir()).then_some(folder)
    };
    roots.iter().find_map(|root| in_root(root))
}

fn without_empty<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Map<String, Value> {
    let is_empty = |value: &Value| value.is_null() || *value == "" || *value == json!([]);
    let set = fields.into_iter().filter(|(_, value)| !is_empty(value));
    set.map(|(field, value)| (field.to_owned(), value)).collect()
}
