//! The settings that `init` proposes, each with its reason.

use serde_json::{Value, json};

#[derive(Default)]
pub struct ProposedSettings {
    pub scope: String,
    pub has_asked_registries: bool,
    pub images: Images,
    pub late_secrets: Vec<Proposal>,
    pub tokens: Vec<Proposal>,
    pub overrides: Vec<Proposal>,
    /// Workloads that cannot start as it is, with the checks for which `enforce` would refuse them.
    pub refused: Vec<String>,
    /// Workloads that only `hardened` would refuse, with its checks.
    pub refused_if_hardened: Vec<String>,
    /// Workloads whose token `hardened` would take.
    pub tokenless: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Default)]
pub struct Images {
    pub public: Vec<Proposal>,
    pub private: Vec<Proposal>,
    pub undecided: Vec<String>,
    /// Workloads that run with no credentials for a private repository, each with that repository.
    pub cached: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum List {
    Public,
    Private,
    LateSecrets,
    Tokens,
    Overrides,
}

/// An entry of a list in the settings.
pub struct Proposal {
    pub value: Value,
    pub reason: String,
}

impl Proposal {
    pub fn new(value: impl Into<Value>, reason: String) -> Self {
        Proposal { value: value.into(), reason }
    }
}

impl ProposedSettings {
    pub fn settings(&self) -> Value {
        self.settings_with(|_, entries| entries.iter().map(|one| one.value.clone()).collect())
    }

    /// `choose` gives the values to keep of a list.
    pub fn settings_with(&self, choose: impl Fn(List, &[Proposal]) -> Vec<Value>) -> Value {
        json!({
            "images": {
                "public": choose(List::Public, &self.images.public),
                "private": choose(List::Private, &self.images.private),
            },
            "lateSecrets": choose(List::LateSecrets, &self.late_secrets),
            "tokens": {"required": choose(List::Tokens, &self.tokens)},
            "overrides": choose(List::Overrides, &self.overrides),
        })
    }
}
