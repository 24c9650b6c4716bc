//! Expected Secrets, filed by name and namespace so that a look-up reads only a few of them.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{Expectation, Key};
use crate::{
    json::fields,
    knowledge::controllers::Namespaces,
    selector::{NAME_LABEL, required_label},
};

/// No more expected Secrets than this are read under one name and scope. The rest are trusted.
const MOST_READ: usize = 100;

#[derive(Default)]
pub struct ExpectedIndex {
    all: Vec<Expectation>,
    by_name: HashMap<String, ByScope>,
    /// The key is what stands before a name's wildcard, and what after it.
    by_affixes: HashMap<(String, String), ByScope>,
    affix_lengths: BTreeSet<(usize, usize)>,
    /// The length of each `Scope::StartingWith`.
    start_lengths: BTreeSet<usize>,
}

/// Positions in `all`.
type ByScope = HashMap<Scope, Vec<usize>>;

/// Something that holds for a namespace. An expected Secret is filed under scopes that cover all of its own.
#[derive(PartialEq, Eq, Hash)]
enum Scope {
    Any,
    Named(String),
    StartingWith(String),
    Labelled(String, String),
    LabelsUnknown,
}

#[derive(Default)]
pub struct Matches<'a> {
    /// The entries keep the order of the input.
    pub read: Vec<&'a Expectation>,
    /// One of the expected Secrets that were too many to read.
    pub unread: Option<&'a Expectation>,
}

impl ExpectedIndex {
    pub fn add(&mut self, expectation: Expectation) {
        let name = &expectation.expected.name;
        let by_scope = match name.split_once('*').zip(name.rsplit_once('*')) {
            Some(((start, _), (_, end))) => {
                self.affix_lengths.insert((start.len(), end.len()));
                self.by_affixes.entry((start.to_owned(), end.to_owned())).or_default()
            }
            None => self.by_name.entry(name.clone()).or_default(),
        };
        for scope in scopes_covering(&expectation.expected.namespaces) {
            if let Scope::StartingWith(start) = &scope {
                self.start_lengths.insert(start.len());
            }
            by_scope.entry(scope).or_default().push(self.all.len());
        }
        self.all.push(expectation);
    }

    /// `labels` are those of the key's namespace, if that is in the input.
    pub fn matching(&self, key: Key, labels: Option<&Value>) -> Matches<'_> {
        let (mut positions, mut unread) = (BTreeSet::<usize>::new(), None);
        for by_scope in self.fitting(key.name) {
            let scopes = self.scopes_of(key.namespace, labels);
            for filed in scopes.iter().filter_map(|scope| by_scope.get(scope)) {
                positions.extend(filed.iter().take(MOST_READ));
                unread = unread.or(filed.get(MOST_READ).map(|position| &self.all[*position]));
            }
        }
        let candidates = positions.into_iter().map(|position| &self.all[position]);
        let read = candidates.filter(|one| one.expected.namespaces.include(key.namespace, labels));
        Matches { read: read.collect(), unread }
    }

    fn fitting(&self, name: &str) -> impl Iterator<Item = &ByScope> {
        let with_wildcard = self.affix_lengths.iter().filter_map(|(start, end)| {
            let (start, rest) = name.split_at_checked(*start)?;
            let end = rest.get(rest.len().checked_sub(*end)?..)?;
            self.by_affixes.get(&(start.to_owned(), end.to_owned()))
        });
        self.by_name.get(name).into_iter().chain(with_wildcard)
    }

    fn scopes_of(&self, namespace: &str, labels: Option<&Value>) -> Vec<Scope> {
        let mut scopes = vec![Scope::Any, Scope::Named(namespace.to_owned())];
        let starts = self.start_lengths.iter().filter_map(|length| namespace.get(..*length));
        scopes.extend(starts.map(|start| Scope::StartingWith(start.to_owned())));
        match labels {
            Some(labels) => scopes.extend(fields(labels).filter_map(|(key, value)| {
                Some(Scope::Labelled(key.to_owned(), value.as_str()?.to_owned()))
            })),
            None => scopes.push(Scope::LabelsUnknown),
        }
        scopes
    }
}

fn scopes_covering(namespaces: &Namespaces) -> Vec<Scope> {
    match namespaces {
        Namespaces::Any | Namespaces::Not(_) => vec![Scope::Any],
        Namespaces::Named(name) => vec![Scope::Named(name.clone())],
        Namespaces::Among(names) => names.iter().cloned().map(Scope::Named).collect(),
        Namespaces::StartingWith(start) => vec![Scope::StartingWith(start.clone())],
        Namespaces::Selected(selector) => scopes_selected_by(selector),
        Namespaces::AnyOf(all) => all.iter().flat_map(scopes_covering).collect(),
        Namespaces::AllOf(all) => {
            let mut covers = all.iter().map(scopes_covering);
            covers.find(|scopes| !scopes.contains(&Scope::Any)).unwrap_or(vec![Scope::Any])
        }
    }
}

fn scopes_selected_by(selector: &Value) -> Vec<Scope> {
    let Some((key, values)) = required_label(selector) else { return vec![Scope::Any] };
    let values = values.into_iter().map(str::to_owned);
    if key == NAME_LABEL {
        return values.map(Scope::Named).collect();
    }
    let labelled = values.map(|value| Scope::Labelled(key.to_owned(), value));
    labelled.chain([Scope::LabelsUnknown]).collect()
}
