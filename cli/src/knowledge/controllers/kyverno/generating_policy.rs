//! A GeneratingPolicy. Its CEL is not evaluated, only searched for the ways to come by a Secret.

use serde_json::Value;

use super::{cloned_list, generated, namespaces, source, without_variables};
use crate::{
    input::{limits::Budget, yaml},
    json::{entries, text_at},
    knowledge::controllers::{ControllerInput, ExpectedSecret, Namespaces},
};

/// This text stands for a template's variable while the YAML is parsed. No name has capitals.
const VARIABLE: &str = "VARIABLE";

pub fn generating_policy(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let steps =
        || entries(object.at("/spec/variables")).chain(entries(object.at("/spec/generate")));
    let expressions = steps().filter_map(|step| text_at(step, "/expression"));
    let expressions: Vec<String> = expressions.map(normalised).collect();
    let to = if object.json["kind"] == "NamespacedGeneratingPolicy" {
        Namespaces::Named(object.namespace.to_owned())
    } else {
        applied_to(&expressions)
    };
    let computed = expressions.iter().flat_map(|expression| in_expression(expression, &to));
    let templates = steps().filter_map(|step| text_at(step, "/template/value"));
    computed.chain(templates.flat_map(in_template)).collect()
}

/// Functions are spelt both `resource.Get` and `resource.get`.
fn normalised(expression: &str) -> String {
    expression.split_whitespace().collect::<String>().replace('\'', "\"").to_lowercase()
}

/// One fixed namespace, if every call of the generator names it.
fn applied_to(expressions: &[String]) -> Namespaces {
    let calls = expressions.iter().flat_map(|expression| after(expression, "generator.apply("));
    let mut targets = calls.map(|call| pattern(first_argument(call).0));
    let first = targets.next();
    namespaces(first.as_deref().filter(|first| targets.all(|other| other == *first)))
}

fn in_expression(expression: &str, to: &Namespaces) -> Vec<ExpectedSecret> {
    let mut expected_secrets = Vec::new();
    for arguments in after(expression, r#"resource.get("v1","secrets","#) {
        let (namespace, rest) = first_argument(arguments);
        let (namespace, name) = (pattern(namespace), pattern(first_argument(rest).0));
        expected_secrets.push(generated(&name, to.clone()).copied_from(source(&namespace, &name)));
    }
    for arguments in after(expression, r#"resource.list("v1","secrets","#) {
        let from = pattern(first_argument(arguments).0);
        expected_secrets.push(cloned_list(Some(&from), &Value::Null, to.clone()));
    }
    if after(expression, r#""kind":"#).any(|kind| pattern(first_argument(kind).0) == "secret") {
        let names = after(expression, r#""name":"#).map(|name| pattern(first_argument(name).0));
        let mut names: Vec<String> = names.collect();
        if names.is_empty() {
            names.push("*".to_owned());
        }
        expected_secrets.extend(names.iter().map(|name| generated(name, to.clone())));
    }
    expected_secrets
}

fn after<'a>(expression: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    expression.split(marker).skip(1)
}

/// The text up to the comma or bracket that ends it, and what follows that.
fn first_argument(text: &str) -> (&str, &str) {
    let mut depth = 0_usize;
    for (at, character) in text.char_indices() {
        match character {
            ',' | ')' | ']' | '}' if depth == 0 => return (&text[..at], &text[at + 1..]),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    (text, "")
}

/// The value of a sum of strings, with a `*` for each part that is no literal.
fn pattern(argument: &str) -> String {
    let unwrapped = argument.strip_prefix("dyn(").and_then(|inner| inner.strip_suffix(')'));
    let sum = unwrapped.unwrap_or(argument);
    // Either branch of a condition may be taken.
    if sum.contains('?') {
        return "*".to_owned();
    }
    sum.split('+').map(|part| literal(part).unwrap_or("*")).collect()
}

fn literal(part: &str) -> Option<&str> {
    part.strip_prefix('"')?.strip_suffix('"').filter(|inner| !inner.contains('"'))
}

fn in_template(template: &str) -> Vec<ExpectedSecret> {
    let lines = template.lines().map(|line| {
        if line.contains("((") {
            without_variables(line, "((", "))").replace('*', VARIABLE)
        } else {
            line.to_owned()
        }
    });
    let template = lines.collect::<Vec<_>>().join("\n");
    let mut budget = Budget::default();
    let secret = |document: &str| {
        let Ok(parsed) = yaml::to_json(document, &mut budget) else {
            return document.contains("kind: Secret").then(|| generated("*", Namespaces::Any));
        };
        let object: Value = serde_json::from_str(&parsed?.text).ok()?;
        let field = |at| text_at(&object, at).map(|text| text.replace(VARIABLE, "*"));
        let name = field("/metadata/name").unwrap_or("*".to_owned());
        let to = namespaces(field("/metadata/namespace").as_deref());
        (object["kind"] == "Secret").then(|| generated(&name, to))
    };
    template.split("\n---").filter_map(secret).collect()
}
