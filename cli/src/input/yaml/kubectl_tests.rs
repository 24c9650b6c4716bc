//! Generated documents, read by this parser and by kubectl.

use std::{collections::HashMap, fs, process::Command};

use fastrand::Rng;
use serde_json::Value;

use super::to_json;
use crate::input::limits::Budget;

#[rustfmt::skip]
const SCALARS: &[&str] = &[
    "a", "a b", "a:b", "a#b", "-", "-f", "--", "é", "=", "<<", "'<<'", "\"<<\"", "''", "'it''s'",
    "\"a\\tb\\u00e9\"", "\"a\"#c", "'on'", "y", "N", "yes", "Off", "on", "oN", "True", "tRUE", "~",
    "null", "Null", "nULL", "0", "-0", "+1", "010", "08", "0o17", "0x1F", "-0x1f", "0b101", "0x",
    "1_000", "1__0", "_1", "1.", ".5", ".5_5", "._5", "1.10", "1e3", "1E+3", "1e6", "1e-5", "1e",
    "123e4567", "1.5e300", "12345678", "1234567.5", "9223372036854775807", "99999999999999999999",
    "1:30", "1.2.3", "2024-01-02", "2024-01-02T03:04:05Z", "+", "inf", "+inf", "nan", "-.5",
    "!!str 010", "!!int '7'", "!!float 1", "!!bool yes", "!!int a", "!!binary aGk=", "!local 5",
    "! 5", "*scalar", "&other x", "*absent", "@a", "%a", "`a", "a: b", "http://a:80/b",
];
const LAYOUTS: &[&str] = &[
    "K: V\n",
    "K: V\nK: V\n",
    "K:\tV\t# c\n",
    "K:\n  V\n",
    "? K\n: V\n",
    "K: V\r\nK: V\r\n",
    "a: [V, V]\n",
    "a: [V,#c\n  V,]\n",
    "a: [\n\tV,\n\tV\n]\n",
    "a: {K: V, K: V}\n",
    "a: [K: V]\n",
    "a:\n- V\n- K: V\n  K: V\n",
    "a:\n\tK: V\n",
    "a:\n  |\n  V\n   V\n",
    "a: >-\n  V\n\n  V\n",
    "a: |+\n  V\n\n",
    "a: |\n  V",
    "a: V\n  V\n",
    "a: 'x\n  y'\nK: V\n",
    "p: V\n<<: *map\nq: V\n",
    "<<: [{p: V}, *map, {}]\nK: V\n",
    "<<: &inner {K: V}\nb: *inner\n",
    "<<: V\n",
    "K: *map\n",
    "K: V\n K: V\n",
];

fn document(rng: &mut Rng, name: usize) -> String {
    let mut text = format!(
        "apiVersion: example.com/v1\nkind: Sample\nmetadata: {{name: n{name}}}\n\
         anchors: [&scalar on, &map {{p: 1, q: 2}}]\n"
    );
    // Two spellings of one key, such as `on` and "true", leave kubectl to chance.
    let mut keys = [SCALARS[rng.usize(..SCALARS.len())], "z"].into_iter().cycle();
    for character in LAYOUTS[rng.usize(..LAYOUTS.len())].chars() {
        match character {
            'K' => text.extend(keys.next()),
            'V' => text.push_str(SCALARS[rng.usize(..SCALARS.len())]),
            other => text.push(other),
        }
    }
    text
}

/// Go has one kind of number where JSON is concerned.
fn normal(value: Value) -> Value {
    match value {
        Value::Number(number) => format!("number {:e}", number.as_f64().unwrap() + 0.0).into(),
        Value::Array(list) => list.into_iter().map(normal).collect(),
        Value::Object(mut map) => {
            map.remove("metadata");
            map.into_iter().map(|(key, value)| (key, normal(value))).collect()
        }
        other => other,
    }
}

fn read_by_kubectl(documents: &[String]) -> HashMap<String, Value> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in documents.iter().enumerate() {
        fs::write(folder.path().join(format!("{name}.yaml")), text).unwrap();
    }
    let mut kubectl = Command::new("kubectl");
    kubectl.args(["label", "--local", "-o", "json", "a=b", "-f"]).arg(folder.path());
    let output = kubectl.output().expect("kubectl must be on PATH");
    let objects = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let named = |object: Value| (object["metadata"]["name"].as_str().unwrap().to_owned(), object);
    objects.map(|object| named(object.unwrap())).collect()
}

#[test]
#[ignore = "needs kubectl: make cluster-tests"]
fn generated_documents_are_read_as_kubectl_reads_them() {
    let mut rng = Rng::with_seed(1);
    let documents: Vec<String> = (0..20_000).map(|name| document(&mut rng, name)).collect();
    let mut theirs = read_by_kubectl(&documents);
    assert!((10_000..19_000).contains(&theirs.len()), "kubectl read {}", theirs.len());
    let mut differences = Vec::new();
    for (name, text) in documents.iter().enumerate() {
        let ours = to_json(text, &mut Budget::default()).ok().flatten();
        let ours = ours.map(|json| normal(serde_json::from_str(&json.text).unwrap()));
        let theirs = theirs.remove(&format!("n{name}")).map(normal);
        if ours != theirs {
            differences.push(format!("{text:?}\n  ours: {ours:?}\n  kubectl: {theirs:?}"));
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn no_damage_to_a_document_causes_a_panic_or_broken_json() {
    let mut rng = Rng::with_seed(2);
    let pieces = ["!", "!a,", ",", "[", "]", "{", "}", "\"", "\\", "|", ":", "\n", "\0", "&", "?"];
    for name in 0..5000 {
        let mut text = document(&mut rng, name);
        let at = text.floor_char_boundary(text.len() - rng.usize(..30));
        if rng.bool() {
            text.truncate(at);
        }
        text.insert_str(at, pieces[rng.usize(..pieces.len())]);
        match to_json(&text, &mut Budget::default()) {
            Ok(json) => {
                assert!(serde_json::from_str::<Value>(&json.unwrap().text).is_ok(), "{text}")
            }
            Err(fault) => assert!((1..=text.lines().count()).contains(&fault.line), "{text}"),
        }
    }
}
