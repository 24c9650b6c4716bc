//! The objects of Flux and Argo CD, and Helm's releases, through which people deploy workloads.

use serde_json::Value;

use crate::{
    json::{annotation, entries, text_at},
    report::Identity,
};

pub const HELM_RELEASE: &str = "Helm release";
const APPLICATION: (&str, &str) = ("argoproj.io", "Application");
const FLUX_HELM_RELEASE: (&str, &str) = ("helm.toolkit.fluxcd.io", "HelmRelease");
const KUSTOMIZATION: (&str, &str) = ("kustomize.toolkit.fluxcd.io", "Kustomization");

/// An object that a manager has applied.
pub struct Applied {
    pub group: String,
    pub version: String,
    pub identity: Identity,
}

pub fn is_a_manager(group: &str, kind: &str) -> bool {
    [APPLICATION, FLUX_HELM_RELEASE, KUSTOMIZATION].contains(&(group, kind))
}

/// The manager that an object's labels or annotations name. An Application's namespace is empty if
/// it is Argo CD's own. A HelmRelease comes first, since Helm marks its objects too.
pub fn manager_of(identity: &Identity, object: &Value) -> Option<Identity> {
    let manager = |kind: &str, namespace: &str, name: &str| Identity {
        kind: kind.to_owned(),
        namespace: namespace.to_owned(),
        name: name.to_owned(),
    };
    // fluxcd/helm-controller: internal/postrender/common_renderer.go, and fluxcd/pkg: ssa/manager.go
    let of_flux = |(group, kind): (&str, &str)| {
        let label = |key: &str| object["metadata"]["labels"][format!("{group}/{key}")].as_str();
        Some(manager(kind, label("namespace")?, label("name")?))
    };
    // argoproj/argo-cd: util/argo/resource_tracking.go. An id that names another object was copied.
    let of_argo = || {
        let (application, own) =
            annotation(object, "argocd.argoproj.io/tracking-id")?.split_once(':')?;
        let (namespace, name) = application.split_once('_').unwrap_or(("", application));
        let end = format!("/{}:{}/{}", identity.kind, identity.namespace, identity.name);
        own.ends_with(&end).then(|| manager(APPLICATION.1, namespace, name))
    };
    // helm/helm: pkg/action/validate.go
    let of_helm = || {
        let namespace = annotation(object, "meta.helm.sh/release-namespace")?;
        Some(manager(HELM_RELEASE, namespace, annotation(object, "meta.helm.sh/release-name")?))
    };
    of_flux(FLUX_HELM_RELEASE).or_else(|| of_flux(KUSTOMIZATION)).or_else(of_argo).or_else(of_helm)
}

/// What a manager's status lists.
pub fn applied_by(manager: &Value) -> Vec<Applied> {
    let applied = |[group, version, kind, namespace, name]: [&str; 5]| Applied {
        group: group.to_owned(),
        version: version.to_owned(),
        identity: Identity {
            kind: kind.to_owned(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        },
    };
    // fluxcd/kustomize-controller: api/v1/inventory_types.go
    let of_flux = entries(&manager["status"]["inventory"]["entries"]).filter_map(|entry| {
        let [namespace, name, group, kind] = Vec::from_iter(text_at(entry, "/id")?.split('_'))[..]
        else {
            return None;
        };
        Some(applied([group, text_at(entry, "/v")?, kind, namespace, name]))
    });
    // argoproj/argo-cd: ResourceStatus in pkg/apis/application/v1alpha1/types.go
    let of_argo = entries(&manager["status"]["resources"]).map(|resource| {
        let field = |key: &str| resource[key].as_str().unwrap_or_default();
        applied(["group", "version", "kind", "namespace", "name"].map(field))
    });
    of_flux.chain(of_argo).collect()
}

/// Where it puts an object that names no namespace. A HelmRelease need not list what it has applied.
pub fn target_namespace(manager: &Value) -> Option<&str> {
    let places = ["/spec/targetNamespace", "/spec/destination/namespace", "/metadata/namespace"];
    places.into_iter().find_map(|pointer| text_at(manager, pointer))
}

/// The names are those of argoproj/argo-cd: pkg/apis/application/v1alpha1/application_defaults.go.
pub fn deploys_to_another_cluster(manager: &Value) -> bool {
    let differs = |key: &str, own: &str| {
        manager["spec"]["destination"][key].as_str().is_some_and(|it| !it.is_empty() && it != own)
    };
    manager["spec"]["kubeConfig"].is_object()
        || differs("server", "https://kubernetes.default.svc")
        || differs("name", "in-cluster")
}
