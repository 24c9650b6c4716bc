//! What can be told of an object whose kind has no row anywhere.

use serde_json::Value;

use super::{controllers, references};
use crate::{
    json::{any_field, containers, entries, fields, text_at},
    placeholder::Placeholder,
};

/// Kinds that stand for manifests that are elsewhere.
const INDIRECT: [(&str, &str); 8] = [
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("helm.fluxcd.io", "HelmRelease"),
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
    ("kustomize.config.k8s.io", "Kustomization"),
    ("fluxcd.controlplane.io", "ResourceSet"),
    ("argoproj.io", "Application"),
    ("argoproj.io", "ApplicationSet"),
    ("helm.cattle.io", "HelmChart"),
];
/// Kinds whose pods come from no container of the object's own.
const RUNNERS: [(&str, &[&str]); 2] = [
    (
        "kubevirt.io",
        &["VirtualMachine", "VirtualMachineInstance", "VirtualMachineInstanceReplicaSet"],
    ),
    ("tekton.dev", &["PipelineRun", "TaskRun"]),
];
/// Under these, other kinds keep a container or a list of them.
const CONTAINER_FIELDS: [&str; 6] =
    ["containers", "initContainers", "container", "script", "steps", "containerDisk"];
/// API groups whose containers are patterns or examples, which never run.
const PATTERN_GROUPS: [&str; 3] = ["kyverno.io", "gatekeeper.sh", "apiextensions.k8s.io"];
/// API groups whose objects route, watch, scale or permit an application, and so bear its name.
#[rustfmt::skip]
const COMPANION_GROUPS: [&str; 16] = [
    "k8s.io", "monitoring.coreos.com", "istio.io", "traefik.io", "traefik.containo.us",
    "cilium.io", "projectcalico.org", "keda.sh", "openshift.io", "fluxcd.io", "argoproj.io",
    "kyverno.io", "gatekeeper.sh", "envoyproxy.io", "networking.gke.io", "cloud.google.com",
];

/// The JSON pointer to each ordinary pod template in its `spec`.
pub fn templates(group: &str, kind: &str, object: &Value) -> Vec<String> {
    // The pods of a kind without a namespace may run in any.
    let has_no_namespace = kind.starts_with("Cluster") && kind != "Cluster";
    let may_have_one = group.contains('.')
        && !INDIRECT.contains(&(group, kind))
        && !is_among(group, &PATTERN_GROUPS)
        && !has_no_namespace;
    let mut found = Vec::new();
    if may_have_one {
        find_templates(&object["spec"], &mut "/spec".to_owned(), &mut found);
    }
    found
}

fn find_templates(value: &Value, pointer: &mut String, found: &mut Vec<String>) {
    // A whole manifest is applied by someone else, and nothing tells where.
    if value.get("apiVersion").is_some() && value.get("kind").is_some() {
        return;
    }
    if is_ordinary_template(value) {
        return found.push(pointer.clone());
    }
    let items = entries(value).enumerate().map(|(index, item)| (index.to_string(), item));
    let named = fields(value).filter(|(key, _)| key.chars().all(|c| c.is_ascii_alphanumeric()));
    for (step, inner) in named.map(|(key, inner)| (key.to_owned(), inner)).chain(items) {
        let length = pointer.len();
        pointer.extend(["/", &step]);
        find_templates(inner, pointer, found);
        pointer.truncate(length);
    }
}

/// One that lacks an image, or has parameters, is only merged into what its controller makes.
fn is_ordinary_template(value: &Value) -> bool {
    let is_whole = |container: &Value| {
        let image = text_at(container, "/image").filter(|image| !image.contains("$("));
        text_at(container, "/name").is_some() && image.is_some()
    };
    let has_parameters = |_: &str, field: &Value| {
        field.as_str().and_then(Placeholder::in_text) == Some(Placeholder::Template)
    };
    let spec = &value["spec"];
    entries(&spec["containers"]).next().is_some()
        && containers(spec).all(is_whole)
        && !any_field(spec, &has_parameters)
}

/// Whether it leads to pods in another way.
pub fn hides_pods(group: &str, kind: &str, object: &Value) -> bool {
    let is_container = |value: &Value| value["image"].is_string();
    let holds_container = |field: &str, value: &Value| {
        CONTAINER_FIELDS.contains(&field)
            && (is_container(value) || entries(value).any(is_container))
    };
    let spec = &object["spec"];
    INDIRECT.contains(&(group, kind))
        || RUNNERS.iter().any(|(own, kinds)| *own == group && kinds.contains(&kind))
        || is_container(spec)
        || entries(&spec["imagePullSecrets"]).next().is_some()
        || (!is_among(group, &PATTERN_GROUPS) && any_field(object, &holds_container))
}

/// Whether its controller may make a Secret of its name, for all that is known.
pub fn may_make_its_namesake(group: &str, kind: &str) -> bool {
    group.contains('.')
        && !is_among(group, &COMPANION_GROUPS)
        && !INDIRECT.contains(&(group, kind))
        && !controllers::is_known(group, kind)
        && !references::has_a_row(group, kind)
}

/// Otherwise its fields are patterns or schemas, or stand for manifests that are elsewhere.
pub fn may_name_secrets(group: &str, kind: &str) -> bool {
    group.contains('.') && !INDIRECT.contains(&(group, kind)) && !is_among(group, &PATTERN_GROUPS)
}

/// Whether it is one of Flux's or Argo CD's own.
pub fn shows_gitops(group: &str, kind: &str) -> bool {
    is_among(group, &["fluxcd.io"]) || (group == "argoproj.io" && kind.starts_with("App"))
}

/// The accounts that it names, at any depth.
pub fn accounts_in<'a>(value: &'a Value, names: &mut Vec<&'a str>) {
    for (key, inner) in fields(value) {
        if key.starts_with("serviceAccount") {
            names.extend(inner.as_str().or(inner["name"].as_str()));
        }
        accounts_in(inner, names);
    }
    entries(value).for_each(|inner| accounts_in(inner, names));
}

/// OpenShift's own kinds show it, and so does a Namespace that it has annotated.
pub fn shows_openshift(group: &str, object: &Value) -> bool {
    let mut annotations = fields(&object["metadata"]["annotations"]);
    is_among(group, &["openshift.io"])
        || annotations.any(|(key, _)| key.starts_with("openshift.io/sa.scc."))
}

fn is_among(group: &str, domains: &[&str]) -> bool {
    let is_in = |domain: &&str| {
        group.strip_suffix(domain).is_some_and(|start| start.is_empty() || start.ends_with('.'))
    };
    domains.iter().any(is_in)
}
