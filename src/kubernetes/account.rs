//! A ServiceAccount.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{is_true, stored::Stored};

/// The default is what an account that does not exist contributes to a pod: nothing.
#[derive(Default)]
pub struct Account {
    pub pull_secrets: Vec<String>,
    listed: FxHashSet<String>,
    pub automount: Option<bool>,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    enforces_mountable_secrets: bool,
}

impl Account {
    pub fn of(stored: &Stored) -> Self {
        let pull_secrets: Vec<String> =
            stored.image_pull_secrets.iter().map(|entry| entry.name.to_owned()).collect();
        let listed = pull_secrets.iter().cloned().collect();
        let annotations = stored.metadata.annotations.to_map();
        let enforcement = annotations.get("kubernetes.io/enforce-mountable-secrets");
        Account {
            pull_secrets,
            listed,
            automount: stored.automount_service_account_token,
            labels: stored.metadata.labels.to_map(),
            enforces_mountable_secrets: enforcement.is_some_and(|value| is_true(value)),
            annotations,
        }
    }

    pub fn lists(&self, pull_secret: &str) -> bool {
        self.listed.contains(pull_secret)
    }

    /// Whether the API server admits a pod of this account that names the pull Secret.
    pub fn allows(&self, pull_secret: &str) -> bool {
        !self.enforces_mountable_secrets || self.lists(pull_secret)
    }
}
