//! What a repair changed.

use serde_json::Value;

use crate::report::Change;

pub fn between(before: &Value, after: &Value) -> Vec<Change> {
    let mut changes = Vec::new();
    compare("spec".to_owned(), &before["spec"], &after["spec"], &mut changes);
    changes
}

fn compare(path: String, before: &Value, after: &Value, changes: &mut Vec<Change>) {
    match (before, after) {
        _ if before == after => {}
        (Value::Object(old), Value::Object(new)) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                compare(format!("{path}.{key}"), &before[key], &after[key], changes);
            }
        }
        (Value::Array(old), Value::Array(new)) if names(before) == names(after) => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(format!("{path}[{index}]"), old, new, changes);
            }
        }
        (Value::Array(_), _) | (_, Value::Array(_)) => {
            changes.push(Change { path, from: names(before), to: names(after) });
        }
        _ => changes.push(Change { path, from: before.clone(), to: after.clone() }),
    }
}

fn names(list: &Value) -> Value {
    let entries = list.as_array().into_iter().flatten();
    entries.map(|entry| entry["name"].as_str().unwrap_or_default()).collect()
}
