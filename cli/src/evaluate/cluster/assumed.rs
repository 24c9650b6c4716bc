//! `--assume`

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use wildmatch::WildMatch;

use crate::inventory::Key;

/// Secrets and accounts that the user says the cluster has.
#[derive(Clone)]
pub struct Assumed {
    text: String,
    namespace: WildMatch,
    name: WildMatch,
    /// A key that the Secret has, beside any that are known.
    key: Option<WildMatch>,
    was_needed: Arc<AtomicBool>,
}

impl Assumed {
    /// `[NAMESPACE/]NAME[:KEY]`, each a glob.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (object, key) =
            text.split_once(':').map_or((text, None), |(object, key)| (object, Some(key)));
        let (namespace, name) = object.split_once('/').unwrap_or(("*", object));
        if namespace.is_empty() || name.is_empty() || name.contains('/') || key == Some("") {
            return Err("give NAME or NAMESPACE/NAME, perhaps with :KEY, where * is any text");
        }
        let [namespace, name] = [namespace, name].map(WildMatch::new);
        Ok(Assumed {
            text: text.to_owned(),
            namespace,
            name,
            key: key.map(WildMatch::new),
            was_needed: Arc::default(),
        })
    }

    pub fn covers(&self, key: Key) -> bool {
        self.namespace.matches(key.namespace) && self.name.matches(key.name)
    }

    pub fn names_a_key(&self) -> bool {
        self.key.is_some()
    }

    pub fn covers_the_key(&self, key: &str) -> bool {
        self.key.as_ref().is_some_and(|own| own.matches(key))
    }

    /// Marks as needed those that pass the test, and tells whether any does.
    pub fn mark_those(all: &[Assumed], test: impl Fn(&Assumed) -> bool) -> bool {
        all.iter().filter(|one| test(one)).map(|one| one.was_needed.store(true, Relaxed)).count()
            > 0
    }

    pub fn text_if_unused(&self) -> Option<&str> {
        (!self.was_needed.load(Relaxed)).then_some(&self.text)
    }

    pub fn unused_copy(&self) -> Self {
        Assumed { was_needed: Arc::default(), ..self.clone() }
    }
}
