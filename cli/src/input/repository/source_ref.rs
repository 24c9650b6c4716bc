//! Objects of Flux and Argo CD that point at a folder of the repository.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use wildmatch::WildMatch;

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
    /// The canonical path.
    pub folder: PathBuf,
    pub overrides: Overrides,
    /// Without a kustomization, it takes the files of the folders within too.
    pub is_recursive: bool,
    /// Globs for the paths within the folder. If there are any of the first, a file must match one.
    pub included: Vec<String>,
    pub excluded: Vec<String>,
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
    /// Argo CD runs Helm's hooks at other times than Helm does.
    pub is_of_argo_cd: bool,
}

impl SourceRef {
    /// Whether it applies a file of its folder that no kustomization lists.
    pub fn takes(&self, file: &Path) -> bool {
        let inner = file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy();
        let matches = |glob: &String| WildMatch::new(glob).matches(&inner);
        (self.included.is_empty() || self.included.iter().any(matches))
            && !self.excluded.iter().any(matches)
    }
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
            all if all.is_empty() => vec![None],
            all => all.iter().flat_map(|one| of_argo_cd(&one["spec"], roots)).collect(),
        },
    }
}

/// This follows fluxcd/pkg, `kustomize/kustomize_generator.go`.
fn of_flux(spec: &Value, roots: &[PathBuf]) -> Option<SourceRef> {
    let is_bootstrap = spec["sourceRef"]["name"] == "flux-system";
    let folder = folder_at(spec["path"].as_str().unwrap_or(""), roots, is_bootstrap)?;
    let changes = [
        ("namespace", spec["targetNamespace"].clone()),
        ("namePrefix", spec["namePrefix"].clone()),
        ("nameSuffix", spec["nameSuffix"].clone()),
        ("images", spec["images"].clone()),
        ("patches", inline_patches(&spec["patches"])),
    ];
    let components = components_in(&folder, &spec["components"]);
    let overrides =
        Overrides { changes: without_empty(changes), components, ..Overrides::default() };
    Some(SourceRef { folder, overrides, is_recursive: true, ..SourceRef::default() })
}

/// This follows argoproj/argo-cd, `pkg/apis/application/v1alpha1/types.go`.
fn of_argo_cd(spec: &Value, roots: &[PathBuf]) -> Vec<Option<SourceRef>> {
    let of_a_source = |source: &Value| {
        let folder = folder_at(text_at(source, "/path")?, roots, false)?;
        let kustomize = &source["kustomize"];
        let changes = ["namespace", "namePrefix", "nameSuffix"]
            .map(|field| (field, kustomize[field].clone()));
        let lists = [
            ("images", texts(&kustomize["images"]).map(image_of).collect()),
            ("patches", inline_patches(&kustomize["patches"])),
        ];
        let overrides = Overrides {
            changes: without_empty(changes.into_iter().chain(lists)),
            components: components_in(&folder, &kustomize["components"]),
            namespace: literal(spec, "/destination/namespace").map(str::to_owned),
            is_of_argo_cd: true,
        };
        Some(SourceRef {
            folder,
            overrides,
            is_recursive: source["directory"]["recurse"] == true,
            included: globs_in(&source["directory"]["include"]),
            excluded: globs_in(&source["directory"]["exclude"]),
            cluster: other_cluster(spec),
        })
    };
    sources_of(spec).map(of_a_source).collect()
}

/// An Application's sources, but those that only lend their files to another.
pub fn sources_of(spec: &Value) -> impl Iterator<Item = &Value> {
    let sources = entries(&spec["sources"]).chain(spec.get("source"));
    sources.filter(|one| one.get("ref").is_none() || one.get("path").is_some())
}

/// An Application's destination, unless that is Argo CD's own cluster.
pub fn other_cluster(spec: &Value) -> Option<String> {
    let cluster = literal(spec, "/destination/name").or(literal(spec, "/destination/server"));
    cluster
        .filter(|cluster| !["in-cluster", "https://kubernetes.default.svc"].contains(cluster))
        .map(str::to_owned)
}

/// Text in which nothing is left to be filled in.
pub fn literal<'a>(object: &'a Value, pointer: &str) -> Option<&'a str> {
    text_at(object, pointer).filter(|text| Placeholder::in_text(text).is_none())
}

/// A patch by its path could name a file that the walk has not seen.
fn inline_patches(patches: &Value) -> Value {
    let inline = entries(patches).filter(|one| text_at(one, "/patch").is_some());
    inline.map(|one| json!({"patch": one["patch"], "target": one["target"], "options": one["options"]})).collect()
}

fn components_in(folder: &Path, paths: &Value) -> Vec<PathBuf> {
    texts(paths)
        .filter_map(|path| real_from(folder, path))
        .filter(|component| component.is_dir())
        .collect()
}

/// Reads `[OLD=]NAME[:TAG][@DIGEST]`, as `kustomize edit set image` does.
fn image_of(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (new, digest) =
        new.split_once('@').map_or((new, None), |(name, digest)| (name, Some(digest)));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, tag) = tagged.map_or((new, None), |(name, tag)| (name, Some(tag)));
    json!({"name": old.unwrap_or(name), "newName": name, "newTag": tag, "digest": digest})
}

/// Several are written as `{a,b}`. As in Argo CD, `*` matches a slash too.
fn globs_in(written: &Value) -> Vec<String> {
    let globs = written.as_str().unwrap_or_default().trim_matches(['{', '}']).split(',');
    globs.map(|glob| glob.trim().to_owned()).filter(|glob| !glob.is_empty()).collect()
}

/// Every repository has a root, so a path to that is likely another's.
pub fn folder_at(path: &str, roots: &[PathBuf], may_be_the_root: bool) -> Option<PathBuf> {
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
