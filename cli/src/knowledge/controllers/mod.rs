//! Objects for which a controller makes a Secret. A new one is a row in [`table`].

mod certificates;
mod clouds;
mod copies;
mod databases;
mod expected;
mod kafka;
mod kyverno;
mod mariadb;
mod namespaces;
mod object;
mod rook;
pub mod sops;
mod stores;
mod table;

use serde_json::Value;

pub use self::{
    expected::{Effect, ExpectedSecret, Parent, SecretSchema, Source},
    namespaces::Namespaces,
    object::ControllerInput,
    stores::sealed_for_another,
};

/// Whether a row names exactly this kind.
pub fn is_known(group: &str, kind: &str) -> bool {
    table::CONTROLLERS.iter().any(|creator| creator.names(group, kind))
}

/// The groups that the rows name.
pub fn groups() -> impl Iterator<Item = &'static str> {
    table::CONTROLLERS.iter().map(|creator| creator.group)
}

pub fn expected_secrets(group: &str, kind: &str, object: &ControllerInput) -> Vec<ExpectedSecret> {
    let rows = table::CONTROLLERS.iter().filter(|creator| creator.is_for(group, kind));
    let mut expected_secrets: Vec<ExpectedSecret> =
        rows.flat_map(|creator| (creator.secrets)(object)).collect();
    let copies = copies::of_made_secrets(object, &expected_secrets);
    expected_secrets.extend(copies);
    expected_secrets
}

/// The Secrets that its controller would create, had the object not been given the Secret of this name.
pub fn replaced_by(given: &str, group: &str, kind: &str, object: &ControllerInput) -> Vec<String> {
    let names = |json: &Value| -> Vec<String> {
        let all = expected_secrets(group, kind, &ControllerInput { json, ..*object }).into_iter();
        all.filter(|one| one.only_namespace() == Some(object.namespace))
            .map(|one| one.name)
            .collect()
    };
    let (created, mut otherwise) = (names(object.json), names(&without_text(object.json, given)));
    otherwise.retain(|name| !created.contains(name));
    otherwise
}

fn without_text(value: &Value, text: &str) -> Value {
    match value {
        Value::Array(list) => list.iter().map(|inner| without_text(inner, text)).collect(),
        Value::Object(map) => {
            let kept = map.iter().filter(|(_, inner)| *inner != text && inner["name"] != text);
            kept.map(|(key, inner)| (key, without_text(inner, text))).collect()
        }
        other => other.clone(),
    }
}
