//! The changes to a build's copy of its kustomizations.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{
    build_spec::BuildSpec,
    kustomization::{CHART_FIELDS, folded},
    walk::{Cause, Walk},
};
use crate::json::{entries, fields, text_at};

/// Takes out what the walk has found in this kustomization, and reads the files of KSOPS in its place.
/// Tells whether there was any such thing.
pub fn leave_out(kustomization: &mut Map<String, Value>, file: &Path, walk: &Walk) -> bool {
    let left_out: Vec<_> = walk.left_out.iter().filter(|one| one.entry.file == file).collect();
    let decrypted: Vec<_> = walk.decrypted.iter().filter(|one| one.entry.file == file).collect();
    if left_out.iter().any(|one| one.cause == Cause::Chart) {
        kustomization
            .retain(|key, _| CHART_FIELDS.iter().all(|field| folded(field) != folded(key)));
    }
    let entries =
        left_out.iter().map(|one| &one.entry).chain(decrypted.iter().map(|one| &one.entry));
    for text in entries.map(|entry| &entry.text).filter(|text| !text.is_empty()) {
        kustomization.retain(|_, value| !(value.is_object() && mentions(value, text)));
        for list in kustomization.values_mut().filter_map(Value::as_array_mut) {
            list.retain(|item| !mentions(item, text));
        }
    }
    for ksops in &decrypted {
        append(kustomization, "resources", entries_of(&ksops.configuration["files"]));
        append(
            kustomization,
            "secretGenerator",
            entries_of(&ksops.configuration["secretFrom"]).map(as_a_generator),
        );
    }
    let has_changed = !left_out.is_empty() || !decrypted.is_empty();
    if has_changed {
        // Kustomize refuses a kustomization in which nothing is left.
        append(kustomization, "buildMetadata", [json!("originAnnotations")]);
    }
    has_changed
}

/// Flux and Argo CD both edit the kustomization itself: fluxcd/pkg, `kustomize/kustomize_generator.go`,
/// and argoproj/argo-cd, `util/kustomize/kustomize.go`.
pub fn apply_overrides(kustomization: &mut Map<String, Value>, spec: &BuildSpec) {
    for (field, value) in &spec.changes {
        if field == "images" {
            let is_replaced = |own: &Value| entries(value).any(|new| new["name"] == own["name"]);
            let own = take(kustomization, field);
            append(kustomization, field, entries_of(&own).filter(|own| !is_replaced(own)));
        }
        if value.is_array() {
            append(kustomization, field, entries_of(value));
        } else {
            take(kustomization, field);
            kustomization.insert(field.clone(), value.clone());
        }
    }
    let relative = |path| Some(json!(pathdiff::diff_paths(path, &spec.folder)?.to_str()?));
    let files = spec.resources.iter().filter(|resource| **resource != spec.folder);
    append(kustomization, "resources", files.filter_map(relative));
    append(kustomization, "components", spec.components.iter().filter_map(relative));
}

/// viaduct-ai/kustomize-sops, `ksops.go`.
fn as_a_generator(secret: Value) -> Value {
    let files: Value =
        entries_of(&secret["files"]).chain(entries_of(&secret["binaryFiles"])).collect();
    json!({
        "name": secret["metadata"]["name"],
        "namespace": secret["metadata"]["namespace"],
        "type": text_at(&secret, "/type").unwrap_or("Opaque"),
        "files": files,
        "envs": secret["envs"],
        "options": {"disableNameSuffixHash": true},
    })
}

fn mentions(value: &Value, text: &str) -> bool {
    value == text
        || entries(value)
            .chain(fields(value).map(|(_, inner)| inner))
            .any(|inner| mentions(inner, text))
}

fn entries_of(list: &Value) -> impl Iterator<Item = Value> {
    entries(list).cloned()
}

/// Kustomize takes a field's name in any case.
fn take(kustomization: &mut Map<String, Value>, field: &str) -> Value {
    let key = kustomization.keys().find(|key| folded(key) == folded(field)).cloned();
    key.and_then(|key| kustomization.remove(&key)).unwrap_or_default()
}

fn append(
    kustomization: &mut Map<String, Value>,
    field: &str,
    more: impl IntoIterator<Item = Value>,
) {
    let all: Vec<Value> = entries_of(&take(kustomization, field)).chain(more).collect();
    if !all.is_empty() {
        kustomization.insert(field.to_owned(), all.into());
    }
}
