//! Choosing pods.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::pattern::{Glob, ImagePattern, NameGlob, any_image_matches, any_name_matches};
use crate::{
    json::Members,
    kubernetes::{image::ImageName, pod::Object},
};

/// Chooses pods. Every field that is given must match.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a map")]
pub struct Selector {
    /// Any of these may match.
    pub(super) namespaces: Option<Vec<NameGlob>>,
    /// Any of these may match.
    pub(super) service_accounts: Option<Vec<NameGlob>>,
    /// Any of these may match any of the pod's images.
    pub images: Option<Vec<ImagePattern>>,
    /// All of these must match.
    pub(super) labels: Option<BTreeMap<String, Glob>>,
    /// All of these must match.
    pub(super) annotations: Option<BTreeMap<String, Glob>>,
}

impl Selector {
    pub fn matches<'a>(
        &self,
        namespace: &str,
        pod: &Object,
        mut images: impl Iterator<Item = &'a ImageName<'a>>,
    ) -> bool {
        let has_all = |wanted: &Option<BTreeMap<String, Glob>>, actual: &Members| {
            wanted
                .iter()
                .flatten()
                .all(|(key, glob)| actual.text(key).is_some_and(|value| glob.matches(&value)))
        };
        self.matches_namespace(namespace)
            && self.matches_account(pod.spec.account_name())
            && has_all(&self.labels, &pod.metadata.labels)
            && has_all(&self.annotations, &pod.metadata.annotations)
            && self
                .images
                .as_ref()
                .is_none_or(|patterns| images.any(|name| any_image_matches(patterns, name)))
    }

    /// Whether it is sure to match a pod of which nothing else is known.
    pub fn matches_every_pod_in(&self, namespace: &str) -> bool {
        !self.reads_the_pod() && self.matches_namespace(namespace)
    }

    /// Whether it is sure to match a pod of which only the ServiceAccount is known.
    pub fn matches_every_pod_of(&self, namespace: &str, account: &str) -> bool {
        !self.reads_more_than_the_account()
            && self.matches_namespace(namespace)
            && self.matches_account(account)
    }

    /// Why it would match every pod, or none.
    pub fn fault(&self) -> Option<&'static str> {
        let lengths = [
            self.namespaces.as_ref().map(Vec::len),
            self.service_accounts.as_ref().map(Vec::len),
            self.images.as_ref().map(Vec::len),
        ];
        if lengths.contains(&Some(0)) {
            Some("an empty list in a selector matches no pod. Fill it or leave it out")
        } else if self.namespaces.is_none() && !self.reads_the_pod() {
            Some("the selector is empty. To choose every pod, write {namespaces: [\"*\"]}")
        } else {
            None
        }
    }

    fn matches_namespace(&self, namespace: &str) -> bool {
        self.namespaces.as_ref().is_none_or(|globs| any_name_matches(globs, namespace))
    }

    fn matches_account(&self, account: &str) -> bool {
        self.service_accounts.as_ref().is_none_or(|globs| any_name_matches(globs, account))
    }

    fn reads_the_pod(&self) -> bool {
        self.service_accounts.is_some() || self.reads_more_than_the_account()
    }

    fn reads_more_than_the_account(&self) -> bool {
        self.images.is_some()
            || self.labels.iter().chain(&self.annotations).any(|map| !map.is_empty())
    }
}
