//! One mention of a Secret or an account.

use pod_credentials_policy::{Kind, is_object_name};
use serde_json::Value;

/// The namespace of a reference whose object does not tell where the Secret is read.
pub const ANY_NAMESPACE: &str = "*";

#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub kind: Kind,
    pub name: String,
    /// None if it is the object's own namespace.
    pub namespace: Option<String>,
    /// Keys that the Secret must have: those that the object names, or a default key that the
    /// controller requires. Empty if there are none or they are unknown.
    pub keys: Vec<String>,
    /// The fields beside it that may name its keys.
    pub possible_keys: Vec<PossibleKey>,
    /// Such as `spec.tls[0].secretName`.
    pub field: String,
    pub need: Need,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PossibleKey {
    pub field: String,
    pub key: String,
    /// Such a field often holds the key's value instead, as `accessKey` does.
    pub may_be_a_value: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    /// The object does without it (`optional: true`).
    Optional,
    /// The Secret may well be made by hand or by the chart.
    Plain,
    /// The field may hold a password and no name, as `jwtSecret` can.
    MayBeAValue,
    /// The Secret is needed before the chart exists, so the chart cannot make it: a HelmRelease's
    /// `valuesFrom`.
    BeforeTheChart,
}

impl Reference {
    /// What no Secret could be called is taken for a placeholder, and gives none.
    pub(super) fn new(secret: &str, field: &str) -> Option<Self> {
        is_object_name(secret).then(|| Reference {
            kind: Kind::Secret,
            name: secret.into(),
            namespace: None,
            keys: Vec::new(),
            possible_keys: Vec::new(),
            field: field.into(),
            need: Need::Plain,
        })
    }

    /// An unset namespace changes nothing, and a placeholder may stand for any.
    pub(super) fn in_namespace(self, namespace: &Value) -> Self {
        match namespace.as_str() {
            _ if is_unset(namespace) => self,
            Some(name) if is_object_name(name) => Self { namespace: Some(name.into()), ..self },
            _ => self.in_any_namespace(),
        }
    }

    pub(super) fn in_any_namespace(self) -> Self {
        Self { namespace: Some(ANY_NAMESPACE.into()), ..self }
    }

    pub(super) fn with_keys(self, keys: &[&str]) -> Self {
        Self { keys: keys.iter().map(|key| key.to_string()).collect(), ..self }
    }

    /// The key that the object names, or else the defaults. A placeholder leaves the keys unknown.
    pub(super) fn with_key_or(self, key: &Value, defaults: &[&str]) -> Self {
        match key.as_str() {
            _ if is_unset(key) => self.with_keys(defaults),
            Some(key) if is_key(key) => self.with_keys(&[key]),
            _ => self.with_keys(&[]),
        }
    }
}

pub(super) fn is_unset(value: &Value) -> bool {
    value.is_null() || value == ""
}

pub(super) fn is_key(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}
