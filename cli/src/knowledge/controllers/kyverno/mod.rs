//! Kyverno's policies. What triggers one is not read, so it is trusted to fire for any namespace.

mod generate_rule;
mod generating_policy;

pub use self::{generate_rule::generate_rules, generating_policy::generating_policy};
use super::{Effect, ExpectedSecret, Namespaces, Source};

/// In `name`, a `*` stands for what is known only when the policy fires.
fn generated(name: &str, namespaces: Namespaces) -> ExpectedSecret {
    let effect = if name.contains('*') { Effect::MayCreate } else { Effect::Creates };
    ExpectedSecret::new(name, namespaces).with_effect(effect)
}

/// The copies of those Secrets in the namespace `from` that a label selector picks.
fn cloned_list(from: Option<&str>, selector: &serde_json::Value, to: Namespaces) -> ExpectedSecret {
    let Some(from) = from.filter(|from| is_fixed(from)) else { return generated("*", to) };
    let source = Source::Selected { namespace: from.to_owned(), selector: selector.clone() };
    generated("*", to.except(Namespaces::Named(from.to_owned()))).copied_from(Some(source))
}

fn source(namespace: &str, name: &str) -> Option<Source> {
    (is_fixed(namespace) && is_fixed(name))
        .then(|| Source::Secret { namespace: namespace.to_owned(), name: name.to_owned() })
}

fn namespaces(pattern: Option<&str>) -> Namespaces {
    match pattern.filter(|pattern| is_fixed(pattern)) {
        Some(name) => Namespaces::Named(name.to_owned()),
        None => Namespaces::Any,
    }
}

fn is_fixed(pattern: &str) -> bool {
    !pattern.contains('*')
}

/// Puts one `*` for all from the first variable to the last.
fn without_variables(text: &str, open: &str, close: &str) -> String {
    let Some((start, rest)) = text.split_once(open) else { return text.to_owned() };
    format!("{start}*{}", rest.rsplit_once(close).map_or("", |(_, end)| end))
}
