//! The Secrets and accounts of a running cluster, each asked for once.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use pod_credentials_policy::Kind;
use serde_json::Value;

use crate::{inventory::Key, threads::Memo, words::some_of};

/// A value of this length is worth keeping only once.
const LONG: usize = 4096;

pub struct LiveObjects {
    source: Arc<dyn ClusterReader>,
    answers: Memo<(Kind, String, String), Fetched<Kept>>,
    /// Many Secrets share one: the stand-in for a large value, or a pull Secret's copied config.
    long_values: Memo<Arc<str>, Arc<str>>,
}

/// An object's JSON, and the long values that were taken out of its `data`, by key.
#[derive(Clone)]
struct Kept {
    json: String,
    long_values: Vec<(String, Arc<str>)>,
}

impl Kept {
    fn into_json(self) -> String {
        if self.long_values.is_empty() {
            return self.json;
        }
        let mut object: Value = serde_json::from_str(&self.json).unwrap_or_default();
        for (key, value) in self.long_values {
            object["data"][key] = Value::from(&*value);
        }
        object.to_string()
    }
}

impl LiveObjects {
    pub fn new(source: Arc<dyn ClusterReader>) -> Self {
        LiveObjects { source, answers: Memo::default(), long_values: Memo::default() }
    }

    pub fn get(&self, key: Key) -> Fetched {
        let owned = (key.kind, key.namespace.to_owned(), key.name.to_owned());
        let read = || self.source.read(key).map(|json| self.keep(json));
        self.answers.get(&owned, read).map(Kept::into_json)
    }

    fn keep(&self, json: String) -> Kept {
        let mut object: Value = serde_json::from_str(&json).unwrap_or_default();
        let mut long_values = Vec::new();
        for (key, value) in
            object.get_mut("data").and_then(Value::as_object_mut).into_iter().flatten()
        {
            if let Some(text) = value.as_str().filter(|text| text.len() >= LONG).map(Arc::from) {
                long_values.push((key.clone(), self.long_values.get(&text, || text.clone())));
                *value = Value::Null;
            }
        }
        Kept { json: if long_values.is_empty() { json } else { object.to_string() }, long_values }
    }

    /// Gives one error for each reason and kind, however many objects it kept from being read.
    /// `matters` also learns whether the read was forbidden.
    pub fn errors(&self, matters: impl Fn(Key, bool) -> bool) -> Vec<String> {
        let mut unread: BTreeMap<(Kind, String), BTreeSet<String>> = BTreeMap::new();
        let if_failed = |key: &(Kind, String, String), answer: &Fetched<Kept>| {
            matches!(answer, Fetched::Failed { .. }).then(|| (key.clone(), answer.clone()))
        };
        for ((kind, namespace, name), answer) in self.answers.picked(if_failed) {
            if let Fetched::Failed { reason, is_forbidden } = answer
                && matters(Key { kind, namespace: &namespace, name: &name }, is_forbidden)
            {
                unread.entry((kind, reason)).or_default().insert(format!("{namespace}/{name}"));
            }
        }
        let describe = |((kind, reason), names): ((Kind, String), BTreeSet<String>)| {
            let plural = if names.len() == 1 { "" } else { "s" };
            format!("cannot get {}{plural} {}: {reason}", kind.name(), some_of(&names))
        };
        unread.into_iter().map(describe).collect()
    }
}

pub trait ClusterReader: Send + Sync {
    /// The namespace of the kubeconfig's context.
    fn namespace(&self) -> &str;

    /// Of a Secret, it keeps only what the checks need.
    fn read(&self, key: Key) -> Fetched;
}

#[derive(Clone)]
pub enum Fetched<Json = String> {
    Found(Json),
    Missing,
    Failed { is_forbidden: bool, reason: String },
}

impl<Json> Fetched<Json> {
    pub fn map<Other>(self, convert: impl FnOnce(Json) -> Other) -> Fetched<Other> {
        match self {
            Fetched::Found(json) => Fetched::Found(convert(json)),
            Fetched::Missing => Fetched::Missing,
            Fetched::Failed { is_forbidden, reason } => Fetched::Failed { is_forbidden, reason },
        }
    }
}
