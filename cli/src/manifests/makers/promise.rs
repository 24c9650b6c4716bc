//! A Secret that is not in the input as it will be in the cluster.

use std::collections::BTreeSet;

use super::Namespaces;

const OPAQUE: &str = "Opaque";

#[derive(Clone)]
pub struct Promise {
    /// A `*` in it stands for any text.
    pub name: String,
    pub namespaces: Namespaces,
    pub shape: Shape,
    pub effect: Effect,
}

/// What is known of a Secret whose values are not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub secret_type: Option<String>,
    /// All that it can have. Listing one too many only hides a finding.
    pub keys: Option<BTreeSet<String>>,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Creates,
    /// It adds keys to a Secret that something else must create.
    Fills,
    /// It creates the Secret if a pod mounts the SecretProviderClass of this name.
    CreatesOnMount(String),
}

impl Promise {
    /// Its type and keys start out unknown.
    pub fn new(name: &str, namespaces: Namespaces) -> Self {
        let name = name.to_owned();
        Promise { name, namespaces, shape: Shape::default(), effect: Effect::Creates }
    }

    /// `None` stands for the type that a Secret has by default.
    pub fn of_type(mut self, secret_type: Option<&str>) -> Self {
        self.shape.secret_type = Some(secret_type.unwrap_or(OPAQUE).to_owned());
        self
    }

    pub fn with_keys<'a>(mut self, keys: impl IntoIterator<Item = &'a str>) -> Self {
        self.shape.keys = Some(keys.into_iter().map(str::to_owned).collect());
        self
    }

    pub fn with_effect(self, effect: Effect) -> Self {
        Promise { effect, ..self }
    }

    pub fn in_namespaces(self, namespaces: Namespaces) -> Self {
        Promise { namespaces, ..self }
    }
}

impl Shape {
    /// A Secret's type never changes, so the other adds only its keys.
    pub fn filled_by(self, other: &Shape) -> Shape {
        Shape {
            secret_type: self.secret_type,
            keys: self.keys.zip(other.keys.as_ref()).map(|(own, more)| &own | more),
        }
    }
}
