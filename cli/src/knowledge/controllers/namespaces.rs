//! The namespaces in which a controller puts its Secret.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::selector::may_select;

#[derive(Clone)]
pub enum Namespaces {
    Any,
    Named(String),
    Among(BTreeSet<String>),
    StartingWith(String),
    /// A label selector.
    Selected(Value),
    AnyOf(Vec<Namespaces>),
    AllOf(Vec<Namespaces>),
    /// What it holds must be exact, since an error there would not be on the side of trust.
    Not(Box<Namespaces>),
}

impl Namespaces {
    /// Regular expressions that must match a whole name. Of an expression only its literal start
    /// is compared, which errs on the side of trust.
    pub fn matching<'a>(patterns: impl Iterator<Item = &'a str>) -> Self {
        let (mut names, mut others) = (BTreeSet::new(), Vec::new());
        for pattern in patterns {
            let pattern = pattern.trim().trim_start_matches('^').trim_end_matches('$');
            match split_literal(pattern) {
                (name, "") => _ = names.insert(name.to_owned()),
                _ => others.push(by_literal_start(pattern)),
            }
        }
        others.push(Namespaces::Among(names));
        Namespaces::AnyOf(others)
    }

    /// A regular expression that need only match the start of a name. It errs on the side of trust.
    pub fn matching_start(pattern: &str) -> Self {
        Namespaces::surely_matching_start(pattern)
            .unwrap_or_else(|| by_literal_start(pattern.trim_start_matches('^')))
    }

    /// The same, but `None` unless the expression is simple enough to be read exactly.
    pub fn surely_matching_start(pattern: &str) -> Option<Self> {
        match split_literal(pattern.trim_start_matches('^')) {
            (start, "" | ".*" | ".*$") => Some(Namespaces::StartingWith(start.to_owned())),
            (name, "$") => Some(Namespaces::Named(name.to_owned())),
            (_, "*") => Some(by_literal_start(pattern.trim_start_matches('^'))),
            _ => None,
        }
    }

    pub fn except(self, others: Namespaces) -> Self {
        Namespaces::AllOf(vec![self, Namespaces::Not(Box::new(others))])
    }

    /// `labels` is `None` if the input lacks the Namespace. It may then have any.
    pub fn include(&self, namespace: &str, labels: Option<&Value>) -> bool {
        match self {
            Namespaces::Any => true,
            Namespaces::Named(name) => name == namespace,
            Namespaces::Among(names) => names.contains(namespace),
            Namespaces::StartingWith(start) => namespace.starts_with(start),
            Namespaces::Selected(selector) => may_select(selector, namespace, labels),
            Namespaces::AnyOf(all) => all.iter().any(|one| one.include(namespace, labels)),
            Namespaces::AllOf(all) => all.iter().all(|one| one.include(namespace, labels)),
            Namespaces::Not(others) => !others.include(namespace, labels),
        }
    }
}

/// The start of a regular expression that stands for itself, and the rest.
fn split_literal(pattern: &str) -> (&str, &str) {
    let end = pattern.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    pattern.split_at(end.unwrap_or(pattern.len()))
}

fn by_literal_start(pattern: &str) -> Namespaces {
    let (literal, rest) = split_literal(pattern);
    if rest.contains('|') {
        return Namespaces::Any;
    }
    let is_last_optional = rest.starts_with(['*', '?', '{']);
    let end = literal.len().saturating_sub(usize::from(is_last_optional));
    Namespaces::StartingWith(literal[..end].to_owned())
}
