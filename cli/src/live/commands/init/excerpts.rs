//! The entries of the proposed settings that can concern one workload.
//!
//! The policy reads all its settings for each pod, and the proposed settings grows with the cluster. So each
//! workload is tried under an excerpt, which may hold more than what matches its pods.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{
    profile::WorkloadProfile,
    proposed::{List, ProposedSettings},
};
use crate::json::{fields, texts};

pub struct Excerpts<'a> {
    proposed: &'a ProposedSettings,
    public: Patterns<'a>,
    private: Patterns<'a>,
    late_secrets: Patterns<'a>,
    tokens: Selectors<'a>,
    overrides: Selectors<'a>,
}

/// The positions of patterns. Those of the proposed settings have at most one `*`, at either end.
#[derive(Default)]
struct Patterns<'a> {
    whole: HashMap<&'a str, usize>,
    starts: HashMap<&'a str, usize>,
    ends: HashMap<&'a str, usize>,
}

/// The positions of selectors, under a namespace and a mark that their pods must have.
struct Selectors<'a>(HashMap<(&'a str, Mark<'a>), Vec<usize>>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mark<'a> {
    Label(&'a str, &'a str),
    Account(&'a str),
    Repository(&'a str),
    /// Every pod has it.
    Any,
}

impl<'a> Excerpts<'a> {
    pub fn of(proposed: &'a ProposedSettings) -> Self {
        Excerpts {
            proposed,
            public: Patterns::of(proposed.images.public.iter().map(|one| &one.value)),
            private: Patterns::of(proposed.images.private.iter().map(|one| &one.value["match"])),
            late_secrets: Patterns::of(proposed.late_secrets.iter().map(|one| &one.value)),
            tokens: Selectors::of(proposed.tokens.iter().map(|one| &one.value)),
            overrides: Selectors::of(proposed.overrides.iter().map(|one| &one.value["match"])),
        }
    }

    pub fn settings_for(&self, profile: &WorkloadProfile) -> Value {
        let repositories = profile.repositories();
        self.proposed.settings_with(|list, entries| {
            let positions = match list {
                List::Public => self.public.matching(repositories.iter().map(String::as_str)),
                List::Private => self.private.matching(repositories.iter().map(String::as_str)),
                List::LateSecrets => self.late_secrets.matching(profile.secrets()),
                List::Tokens => self.tokens.near(profile),
                List::Overrides => self.overrides.near(profile),
            };
            positions.into_iter().map(|position| entries[position].value.clone()).collect()
        })
    }

    pub fn may_override(&self, profile: &WorkloadProfile) -> bool {
        !self.overrides.near(profile).is_empty()
    }
}

impl<'a> Patterns<'a> {
    fn of(patterns: impl Iterator<Item = &'a Value>) -> Self {
        let mut all = Patterns::default();
        for (position, pattern) in patterns.enumerate() {
            let pattern = pattern.as_str().unwrap_or_default();
            match (pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
                (Some(start), _) => all.starts.insert(start, position),
                (_, Some(end)) => all.ends.insert(end, position),
                _ => all.whole.insert(pattern, position),
            };
        }
        all
    }

    fn matching<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> BTreeSet<usize> {
        let mut positions = BTreeSet::new();
        for name in names {
            positions.extend(self.whole.get(name));
            for (start, end) in (0..=name.len()).filter_map(|at| name.split_at_checked(at)) {
                positions.extend(self.starts.get(start));
                positions.extend(self.ends.get(end));
            }
        }
        positions
    }
}

impl<'a> Selectors<'a> {
    /// Each goes under its rarest condition, since thousands may share an account or a label.
    fn of(selectors: impl Iterator<Item = &'a Value>) -> Self {
        let all: Vec<(&str, Vec<Vec<Mark>>)> = selectors
            .map(|one| (one["namespaces"][0].as_str().unwrap_or_default(), conditions(one)))
            .collect();
        let mut counts: HashMap<(&str, Mark), usize> = HashMap::new();
        for (namespace, conditions) in &all {
            for mark in conditions.iter().flatten() {
                *counts.entry((namespace, *mark)).or_default() += 1;
            }
        }
        let mut index: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, (namespace, conditions)) in all.into_iter().enumerate() {
            let sharers = |marks: &Vec<Mark<'a>>| -> usize {
                marks.iter().filter_map(|mark| counts.get(&(namespace, *mark))).sum()
            };
            for mark in conditions.into_iter().min_by_key(sharers).unwrap_or(vec![Mark::Any]) {
                index.entry((namespace, mark)).or_default().push(position);
            }
        }
        Selectors(index)
    }

    /// Those that may match one of its pods.
    fn near(&self, profile: &WorkloadProfile) -> BTreeSet<usize> {
        let (namespace, repositories) = (&*profile.identity.namespace, profile.repositories());
        let marks = (profile.all_labels.iter().map(|(key, value)| Mark::Label(key, value)))
            .chain(profile.accounts().into_iter().map(Mark::Account))
            .chain(repositories.iter().map(|repository| Mark::Repository(repository)))
            .chain([Mark::Any]);
        marks.filter_map(|mark| self.0.get(&(namespace, mark))).flatten().copied().collect()
    }
}

/// A pod meets a condition if it has any of its marks. The proposed selectors have no wildcards.
fn conditions(selector: &Value) -> Vec<Vec<Mark<'_>>> {
    let labels = fields(&selector["labels"])
        .filter_map(|(key, value)| Some(vec![Mark::Label(key, value.as_str()?)]));
    let accounts: Vec<Mark> = texts(&selector["serviceAccounts"]).map(Mark::Account).collect();
    let repositories: Vec<Mark> = texts(&selector["images"]).map(Mark::Repository).collect();
    labels.chain([accounts, repositories]).filter(|marks| !marks.is_empty()).collect()
}
