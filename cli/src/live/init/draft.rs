//! The settings that `init` proposes, each with its reason.

use serde_json::{Value, json};

use super::images::Images;

#[derive(Default)]
pub struct Draft {
    pub scope: String,
    pub has_asked_registries: bool,
    pub images: Images,
    pub late_secrets: Vec<Proposal>,
    pub tokens: Vec<Proposal>,
    pub overrides: Vec<Proposal>,
    /// Workloads that cannot start as it is, with the checks that would refuse them.
    pub refused: Vec<String>,
    /// Workloads from which the hardened install would take a token that no binding names.
    pub tokenless: Vec<String>,
    pub errors: Vec<String>,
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

impl Draft {
    pub(super) fn settings(&self) -> Value {
        let values =
            |list: &[Proposal]| -> Value { list.iter().map(|one| one.value.clone()).collect() };
        json!({
            "images": {
                "public": values(&self.images.public),
                "private": values(&self.images.private),
            },
            "lateSecrets": values(&self.late_secrets),
            "tokens": {"required": values(&self.tokens)},
            "overrides": values(&self.overrides),
        })
    }
}
