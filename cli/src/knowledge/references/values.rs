//! The usual ways in which a chart's values name a Secret. They are customs, and have no schema.

use serde_json::Value;

use super::{ANY_NAMESPACE, Place, Reference, reference::is_unset};
use crate::{input::documents::parse, json::keys};

/// A switch such as `useExistingSecret` may be quoted, and would then pass for a name.
const SWITCHES: [&str; 6] = ["true", "false", "yes", "no", "on", "off"];

/// argoproj/argo-cd, `pkg/apis/application/v1alpha1/values.go`.
pub fn application(object: &Place) -> Vec<Reference> {
    let unknown = Value::from(ANY_NAMESPACE);
    let destination = &object.value["spec"]["destination"]["namespace"];
    let sources = [object.at("spec.source")].into_iter().chain(object.at("spec.sources").entries());
    let of_source = |source: Place| {
        let helm = source.field("helm");
        let namespaces = [&helm.value["namespace"], destination];
        of_helm(&helm, namespaces.into_iter().find(|one| !is_unset(one)).unwrap_or(&unknown))
    };
    sources.flat_map(of_source).collect()
}

/// Argo CD does not merge the two forms: the object replaces the text.
fn of_helm(helm: &Place, namespace: &Value) -> Vec<Reference> {
    let object = helm.field("valuesObject");
    if !object.value.is_null() {
        return named_in(&object, namespace);
    }
    let text = helm.field("values");
    let parsed: Option<Value> = text.value.as_str().and_then(|yaml| parse(yaml.as_bytes()));
    named_in(&Place { value: &parsed.unwrap_or_default(), ..text }, namespace)
}

/// The `namespace` is the release's, and is unset if that is the object's own.
pub fn named_in(place: &Place, namespace: &Value) -> Vec<Reference> {
    let values = place.value;
    // A whole object among the values has a namespace and rules of its own.
    let is_manifest = values["apiVersion"].is_string() && values["kind"].is_string();
    if values["enabled"] == false || values["enabled"] == "false" || is_manifest {
        return Vec::new();
    }
    if let Some(reference) = usual_shape(place) {
        return vec![reference.in_namespace(namespace).in_namespace(&values["namespace"])];
    }
    // Only the chart knows which of its objects an override moves.
    let is_moved = !is_unset(&values["namespaceOverride"]);
    let namespace = if is_moved { &Value::from(ANY_NAMESPACE) } else { namespace };
    place.children().iter().flat_map(|child| named_in(child, namespace)).collect()
}

fn usual_shape(place: &Place) -> Option<Reference> {
    let name_or_selector = || place.secret_name().or_else(|| place.selector());
    let reference = match place.name {
        "secretKeyRef" => place.key_selector(),
        "secretRef" => name_or_selector(),
        // An entry with more than a name is a login, of which the chart makes a Secret.
        "imagePullSecrets" | "pullSecrets" if keys(place.value).count() <= 1 => name_or_selector(),
        field if is_existing_secret(field) => name_or_selector(),
        _ => None,
    };
    reference.filter(|reference| !SWITCHES.contains(&reference.secret.as_str()))
}

fn is_existing_secret(field: &str) -> bool {
    let field = field.strip_suffix("Name").unwrap_or(field);
    match field.strip_suffix("ExistingSecret") {
        // A field such as `passwordKeyInExistingSecret` holds a key.
        Some(start) => !["keyin", "keyfrom"].iter().any(|end| start.to_lowercase().ends_with(end)),
        None => field == "existingSecret",
    }
}
