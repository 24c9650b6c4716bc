use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Need, Reference, kinds, of};
use crate::input::documents::parse;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    about: String,
    kinds: Vec<String>,
    object: Value,
    gives: BTreeSet<String>,
}

fn cases() -> Vec<Case> {
    parse(include_bytes!("cases.yaml")).unwrap()
}

fn of_kind(kind: &str, object: &Value) -> Vec<Reference> {
    of(kinds().find(|row| row.kind == kind).unwrap().group, kind, object)
}

/// As `FIELD [NAMESPACE/]SECRET [KEY...] [(NEED)]`.
fn line(reference: &Reference) -> String {
    let Reference { name: secret, namespace, keys, field, need, .. } = reference;
    let namespace = namespace.as_ref().map(|name| format!("{name}/")).unwrap_or_default();
    let keys: String = keys.iter().map(|key| format!(" {key}")).collect();
    let need = if *need == Need::Plain { String::new() } else { format!(" ({need:?})") };
    format!("{field} {namespace}{secret}{keys}{need}")
}

/// Copies of the value, each with one part replaced.
fn with_each_part_as(value: &Value, other: &Value) -> Vec<Value> {
    let mut copies = vec![other.clone()];
    let steps: Vec<String> = match value {
        Value::Object(map) => map.keys().map(|key| key.replace('/', "~1")).collect(),
        Value::Array(list) => (0..list.len()).map(|index| index.to_string()).collect(),
        _ => Vec::new(),
    };
    for pointer in steps.iter().map(|step| format!("/{step}")) {
        for part in with_each_part_as(value.pointer(&pointer).unwrap(), other) {
            let mut copy = value.clone();
            *copy.pointer_mut(&pointer).unwrap() = part;
            copies.push(copy);
        }
    }
    copies
}

#[test]
fn each_case_gives_its_references() {
    for case in cases() {
        for kind in &case.kinds {
            let mut lines: Vec<String> = of_kind(kind, &case.object).iter().map(line).collect();
            lines.sort();
            assert_eq!(lines, Vec::from_iter(case.gives.clone()), "{kind}: {}", case.about);
        }
    }
}

#[test]
fn each_kind_has_one_row_and_a_case() {
    let fruitful = cases().into_iter().filter(|case| !case.gives.is_empty());
    let tested: BTreeSet<String> = fruitful.flat_map(|case| case.kinds).collect();
    let mut listed: Vec<&str> = kinds().map(|row| row.kind).collect();
    listed.sort_unstable();
    assert_eq!(listed, Vec::from_iter(tested));
}

#[test]
fn a_namesake_in_another_group_gives_nothing() {
    let object = json!({"spec": {"secretRef": {"name": "login"}}});
    assert_eq!(of("s3.example.com", "Bucket", &object), []);
}

#[test]
fn no_odd_shape_or_placeholder_becomes_a_name() {
    for case in cases() {
        for other in [json!(null), json!(7), json!("${X}"), json!([[]]), json!({})] {
            for object in with_each_part_as(&case.object, &other) {
                for reference in of_kind(&case.kinds[0], &object) {
                    assert!(!line(&reference).contains('$'), "{}: {reference:?}", case.about);
                }
            }
        }
    }
}

#[test]
fn a_long_path_is_not_copied_for_all_that_is_below_it() {
    let many = vec![json!({"existingSecret": "below"}); 1000];
    let values = json!({"x".repeat(100_000): many, "existingSecret": "beside"});
    let references = of_kind("HelmRelease", &json!({"spec": {"values": values}}));
    assert_eq!(Vec::from_iter(references.iter().map(line)), ["spec.values.existingSecret beside"]);
}
