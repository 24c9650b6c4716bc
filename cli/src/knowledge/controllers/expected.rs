//! A Secret that is not in the input as it will be in the cluster.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Namespaces;

const OPAQUE: &str = "Opaque";

#[derive(Clone)]
pub struct ExpectedSecret {
    /// All from its first `*` to its last stands for any text.
    pub name: String,
    pub namespaces: Namespaces,
    pub schema: SecretSchema,
    pub effect: Effect,
    /// Whether an expected Secret for many namespaces also writes to a Secret that is there already.
    pub changes_existing: bool,
    /// The Secret's annotations, if it is known where the controller takes them from.
    pub annotations: Option<Value>,
    pub source: Option<Source>,
    pub parent: Option<Parent>,
}

/// The Secret of which an expected Secret is a copy. It lends its schema, if it is in the input.
#[derive(Clone)]
pub enum Source {
    Secret {
        namespace: String,
        name: String,
    },
    /// The Secret of the same name in this namespace, if the label selector picks it.
    Selected {
        namespace: String,
        selector: Value,
    },
}

/// Another object, which decides whether the Secret is made and how its name begins.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Parent {
    /// `namespace` is that of the users.
    Kafka {
        namespace: String,
        name: String,
    },
    Gateway {
        namespace: String,
        name: String,
    },
}

/// What is known of a Secret whose values are not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SecretSchema {
    pub secret_type: Option<String>,
    /// All that it can have. Listing one too many only hides a finding.
    pub keys: Option<BTreeSet<String>>,
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Creates,
    /// The controller adds keys to a Secret that something else must create.
    Fills,
    /// The controller adds keys to a Secret, and creates that if nothing else has.
    CreatesOrFills,
    /// The controller creates some Secret that fits the name, which need not be the one that is
    /// looked for.
    MayCreate,
    /// The driver creates the Secret if a pod mounts the SecretProviderClass of this name.
    CreatesOnMount(String),
    /// A Kafka or Gateway sets the name prefix of its children's Secrets. `None`: they get no Secret.
    Governs {
        parent: Parent,
        prefix: Option<String>,
    },
}

impl ExpectedSecret {
    /// The Secret's type and keys start out unknown.
    pub fn new(name: &str, namespaces: Namespaces) -> Self {
        let name = name.to_owned();
        ExpectedSecret {
            name,
            namespaces,
            schema: SecretSchema::default(),
            effect: Effect::Creates,
            changes_existing: false,
            annotations: None,
            source: None,
            parent: None,
        }
    }

    /// What a parent decides for its children. It creates no Secret of its own.
    pub fn of_parent(parent: Parent, prefix: Option<&str>) -> Self {
        let effect = Effect::Governs { parent, prefix: prefix.map(str::to_owned) };
        ExpectedSecret::new("", Namespaces::AnyOf(Vec::new())).with_effect(effect)
    }

    /// The namespace, if the expected Secret is for one Secret.
    pub fn only_namespace(&self) -> Option<&str> {
        match &self.namespaces {
            Namespaces::Named(namespace) if !self.name.contains('*') => Some(namespace),
            _ => None,
        }
    }

    /// `None` stands for the type that a Secret has by default.
    pub fn of_type(mut self, secret_type: Option<&str>) -> Self {
        self.schema.secret_type = Some(secret_type.unwrap_or(OPAQUE).to_owned());
        self
    }

    pub fn with_keys<'a>(mut self, keys: impl IntoIterator<Item = &'a str>) -> Self {
        self.schema.keys = Some(keys.into_iter().map(str::to_owned).collect());
        self
    }

    pub fn with_effect(self, effect: Effect) -> Self {
        ExpectedSecret { effect, ..self }
    }

    pub fn in_namespaces(self, namespaces: Namespaces) -> Self {
        ExpectedSecret { namespaces, ..self }
    }

    pub fn changing_existing(self) -> Self {
        ExpectedSecret { changes_existing: true, ..self }
    }

    pub fn annotated(self, annotations: &Value) -> Self {
        ExpectedSecret { annotations: Some(annotations.clone()), ..self }
    }

    pub fn copied_from(self, source: Option<Source>) -> Self {
        ExpectedSecret { source, ..self }
    }

    pub fn governed_by(self, parent: Parent) -> Self {
        ExpectedSecret { parent: Some(parent), ..self }
    }
}

impl SecretSchema {
    /// Either of two controllers may be the one that creates the Secret.
    pub fn or(mut self, other: SecretSchema) -> SecretSchema {
        self.secret_type.take_if(|own| other.secret_type.as_ref() != Some(own));
        self.filled_by(&other)
    }

    /// A Secret's type never changes, so the other adds only its keys.
    pub fn filled_by(self, other: &SecretSchema) -> SecretSchema {
        SecretSchema {
            secret_type: self.secret_type,
            keys: self.keys.zip(other.keys.as_ref()).map(|(own, more)| &own | more),
        }
    }
}
