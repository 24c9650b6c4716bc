//! The Helm releases that the objects of Flux and Argo CD ask for.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{
    application_set,
    source_ref::{folder_at, literal, other_cluster, refers_to_a_source, sources_of},
};
use crate::{
    input::{
        helm::{Parameter, Release},
        parse,
        paths::real_from,
    },
    json::{entries, name_of, text_at, texts},
};

/// Whether an object of this kind can point at a folder or a chart.
pub fn may_point_elsewhere(api_version: &str, kind: &str) -> bool {
    refers_to_a_source(api_version, kind)
        || (api_version.starts_with("helm.toolkit.fluxcd.io/") && kind == "HelmRelease")
}

/// `namespace` is the object's, and `roots` are those of its repository.
pub fn releases_of(object: &Value, namespace: &str, roots: &[PathBuf]) -> Vec<Release> {
    let of_an_application = |application: &Value| -> Vec<Release> {
        sources_of(&application["spec"])
            .filter_map(|source| of_argo_cd(application, source, roots))
            .collect()
    };
    match object["kind"].as_str() {
        Some("HelmRelease") => Vec::from_iter(of_flux(object, namespace, roots)),
        Some("Application") => of_an_application(object),
        Some("ApplicationSet") => application_set::applications(&object["spec"], roots)
            .iter()
            .flat_map(of_an_application)
            .collect(),
        _ => Vec::new(),
    }
}

/// `None` unless the chart is in the repository. This follows fluxcd/helm-controller,
/// `api/v2/helmrelease_types.go`.
fn of_flux(object: &Value, namespace: &str, roots: &[PathBuf]) -> Option<Release> {
    let (spec, source) = (&object["spec"], &object["spec"]["chart"]["spec"]);
    let path =
        text_at(source, "/chart").filter(|_| source["sourceRef"]["kind"] == "GitRepository")?;
    let chart = chart_at(path, roots)?;
    let target = text_at(spec, "/targetNamespace");
    let files: Vec<_> =
        texts(&source["valuesFiles"]).map(|path| file_at(None, path, roots)).collect();
    Some(Release {
        chart: Some(chart),
        name: flux_release_name(object),
        namespace: Some(target.unwrap_or(namespace).to_owned()),
        lacks_input: (files.contains(&None) && source["ignoreMissingValuesFiles"] != true)
            || entries(&spec["valuesFrom"]).chain(entries(&spec["postRenderers"])).next().is_some(),
        value_files: files.into_iter().flatten().collect(),
        values: spec["values"].clone(),
        ..Release::default()
    })
}

/// `None` unless the source is a chart. This follows argoproj/argo-cd, `ApplicationSourceHelm` in
/// `pkg/apis/application/v1alpha1/types.go`.
fn of_argo_cd(application: &Value, source: &Value, roots: &[PathBuf]) -> Option<Release> {
    let (spec, helm) = (&application["spec"], &source["helm"]);
    let chart = text_at(source, "/path").and_then(|path| chart_at(path, roots));
    if chart.is_none() && !helm.is_object() {
        return None;
    }
    let file = |path: &str| match path.strip_prefix('$') {
        // It is in another source, which may be this same repository.
        Some(path) => file_at(None, path.split_once('/')?.1, roots),
        None if path.starts_with('/') => file_at(None, path, roots),
        None => file_at(Some(chart.as_deref()?), path, roots),
    };
    let files: Vec<_> = texts(&helm["valueFiles"]).map(|path| (path, file(path))).collect();
    let is_lacking = |(path, file): &(&str, Option<PathBuf>)| {
        file.is_none()
            && (helm["ignoreMissingValueFiles"] != true || path.contains(['$', '{', ':']))
    };
    // Argo CD does not merge the two forms: the object replaces the text.
    let values = match (&helm["valuesObject"], text_at(helm, "/values")) {
        (Value::Null, Some(text)) => parse::<Value>(text.as_bytes()),
        (object, _) => Some(object.clone()),
    };
    let parameter = |one: &Value| {
        let (name, value) = (
            text_at(one, "/name")?.to_owned(),
            one["value"].as_str().unwrap_or_default().to_owned(),
        );
        Some(Parameter { name, value, is_text: one["forceString"] == true })
    };
    let name = literal(helm, "/releaseName").or(literal(application, "/metadata/name"));
    let is_of_a_set = application["kind"].is_null();
    let is_unfilled =
        |text: String| text.contains("$ARGOCD_") || (is_of_a_set && text.contains("{{"));
    Some(Release {
        name: name.unwrap_or("release-name").to_owned(),
        namespace: literal(helm, "/namespace")
            .or(literal(spec, "/destination/namespace"))
            .map(str::to_owned),
        lacks_input: files.iter().any(is_lacking)
            || values.is_none()
            || name.is_none()
            || is_unfilled(helm.to_string())
            || entries(&helm["fileParameters"]).chain(source.get("plugin")).next().is_some(),
        value_files: files.into_iter().filter_map(|(_, file)| file).collect(),
        values: values.unwrap_or_default(),
        parameters: entries(&helm["parameters"]).filter_map(parameter).collect(),
        cluster: other_cluster(spec),
        is_of_argo_cd: true,
        chart,
    })
}

fn chart_at(path: &str, roots: &[PathBuf]) -> Option<PathBuf> {
    folder_at(path, roots, false).filter(|folder| folder.join("Chart.yaml").is_file())
}

/// A file of the repository, by its path from a folder or else from the root.
pub fn file_at(folder: Option<&Path>, path: &str, roots: &[PathBuf]) -> Option<PathBuf> {
    roots.iter().find_map(|root| {
        let file = real_from(folder.unwrap_or(root), path.trim_start_matches('/'))?;
        (file.starts_with(root) && file.is_file()).then_some(file)
    })
}

/// The name of a HelmRelease's Helm release.
pub fn flux_release_name(object: &Value) -> String {
    match (text_at(object, "/spec/releaseName"), text_at(object, "/spec/targetNamespace")) {
        (Some(name), _) => name.to_owned(),
        (None, Some(target)) => format!("{target}-{}", name_of(object)),
        (None, None) => name_of(object).to_owned(),
    }
}
