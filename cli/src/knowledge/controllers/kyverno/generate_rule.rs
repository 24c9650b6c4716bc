//! The `generate` rules of a ClusterPolicy or a Policy.

use serde_json::Value;

use super::{cloned_list, generated, namespaces, source, without_variables};
use crate::{
    json::{entries, text_at, texts},
    knowledge::controllers::{ControllerInput, ExpectedSecret},
};

pub fn generate_rules(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let rules = entries(object.at("/spec/rules")).map(|rule| &rule["generate"]);
    let targets = rules.flat_map(|rule| entries(&rule["foreach"]).chain([rule]));
    targets.filter_map(secret).collect()
}

fn secret(target: &Value) -> Option<ExpectedSecret> {
    let pattern = |at| text_at(target, at).map(|text| without_variables(text, "{{", "}}"));
    let to = namespaces(pattern("/namespace").as_deref());
    let list = &target["cloneList"];
    if texts(&list["kinds"]).any(|kind| kind.rsplit('/').next() == Some("Secret")) {
        let has_variable = list["selector"].to_string().contains("{{");
        let selector = if has_variable { &Value::Null } else { &list["selector"] };
        return Some(cloned_list(pattern("/cloneList/namespace").as_deref(), selector, to));
    }
    let name = pattern("/name").filter(|_| target["kind"] == "Secret")?;
    let original = pattern("/clone/namespace").zip(pattern("/clone/name"));
    let original = original.and_then(|(namespace, name)| source(&namespace, &name));
    Some(generated(&name, to).copied_from(original))
}
