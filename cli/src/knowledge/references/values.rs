//! The values that an Argo CD Application holds itself.

use serde_json::Value;

use super::{ANY_NAMESPACE, Place, Reference, fields::named_in, reference::is_unset};
use crate::input::documents::parse;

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
