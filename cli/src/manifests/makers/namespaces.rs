//! The namespaces in which a maker puts its Secret.

use serde_json::Value;

use crate::selector::may_select;

#[derive(Clone)]
pub enum Namespaces {
    Any,
    Named(String),
    StartingWith(String),
    /// A label selector.
    Selected(Value),
    AnyOf(Vec<Namespaces>),
}

impl Namespaces {
    /// Names or regular expressions. Of an expression only its literal start is compared, which
    /// errs on the side of trust.
    pub fn matching<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let read = |pattern: &str| {
            let pattern = pattern.trim().trim_start_matches('^').trim_end_matches('$');
            match pattern.find(|c: char| !c.is_ascii_alphanumeric() && c != '-') {
                None => Namespaces::Named(pattern.to_owned()),
                Some(_) if pattern.contains('|') => Namespaces::Any,
                Some(end) => {
                    let is_last_optional = pattern[end..].starts_with(['*', '?', '{']);
                    let end = end.saturating_sub(usize::from(is_last_optional));
                    Namespaces::StartingWith(pattern[..end].to_owned())
                }
            }
        };
        Namespaces::AnyOf(patterns.map(read).collect())
    }

    /// `labels` is `None` if the input lacks the Namespace. It may then have any.
    pub fn include(&self, namespace: &str, labels: Option<&Value>) -> bool {
        match self {
            Namespaces::Any => true,
            Namespaces::Named(name) => name == namespace,
            Namespaces::StartingWith(start) => namespace.starts_with(start),
            Namespaces::Selected(selector) => may_select(selector, namespace, labels),
            Namespaces::AnyOf(all) => all.iter().any(|one| one.include(namespace, labels)),
        }
    }
}
