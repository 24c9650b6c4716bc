//! A Secret. It cannot be printed, so no value can stray into a message.

use std::{cell::OnceCell, collections::BTreeMap, rc::Rc};

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    docker_config::{CONFIG_JSON_TYPE, CONFIG_KEYS, DockerConfig, Unparsable},
    stored::Stored,
    value::Shape,
};

#[derive(Default)]
pub struct Secret {
    /// `None` if it is not known.
    pub r#type: Option<String>,
    data: BTreeMap<String, Value>,
    known: Known,
    pub labels: BTreeMap<String, String>,
    pub annotations: BTreeMap<String, String>,
    pub created: String,
    pub being_deleted: bool,
    /// The kind and name of each owner.
    pub owners: Vec<(String, String)>,
    has_a_value: bool,
    has_an_unusual_value: OnceCell<bool>,
    config: OnceCell<Config>,
}

#[derive(Default)]
struct Value {
    /// The value stays in base64, since most values are never read.
    encoded: String,
    shape: OnceCell<Shape>,
}

impl Value {
    fn decoded(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.encoded).unwrap_or_default()
    }

    fn shape(&self) -> Shape {
        *self.shape.get_or_init(|| Shape::of(&self.decoded()))
    }
}

/// How much of the data is known. Only a Secret that is yet to be made leaves anything open.
#[derive(Default, PartialEq)]
enum Known {
    #[default]
    Values,
    Keys,
    Nothing,
}

/// What the kubelet makes of a Secret that is named as a pull Secret.
#[derive(Clone)]
pub enum Config {
    Parsed(Rc<DockerConfig>),
    Unparsable(Unparsable),
    /// The kubelet passes over a Secret of this type.
    Ignored(String),
    Unknown,
}

impl Secret {
    pub fn of(Stored { metadata, r#type, data: members, .. }: &Stored) -> Self {
        let data = members
            .0
            .iter()
            .map(|(key, value)| {
                (key.to_string(), Value { encoded: value.to_string(), ..Value::default() })
            })
            .collect();
        let owners = metadata.owner_references.iter();
        Secret {
            r#type: Some(if r#type.is_empty() { "Opaque" } else { r#type }.to_owned()),
            has_a_value: members.0.iter().any(|(_, value)| !value.is_empty()),
            data,
            labels: metadata.labels.to_map(),
            annotations: metadata.annotations.to_map(),
            created: metadata.creation_timestamp.to_owned(),
            being_deleted: !metadata.deletion_timestamp.is_empty(),
            owners: owners.map(|owner| (owner.kind.to_owned(), owner.name.to_owned())).collect(),
            ..Secret::default()
        }
    }

    /// One that is yet to be made. It is trusted to have whatever is not known of it.
    pub fn expected(r#type: Option<String>, keys: Option<Vec<String>>) -> Self {
        let known = if keys.is_some() { Known::Keys } else { Known::Nothing };
        let data = keys.into_iter().flatten().map(|key| (key, Value::default())).collect();
        Secret { r#type, data, known, ..Secret::default() }
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.data.keys().map(String::as_str)
    }

    pub fn has_known_keys(&self) -> bool {
        self.known != Known::Nothing
    }

    pub fn has_key(&self, key: &str) -> bool {
        !self.has_known_keys() || self.data.contains_key(key)
    }

    pub fn has_value(&self, key: &str) -> bool {
        match self.known {
            Known::Values => self.data.get(key).is_some_and(|value| !value.encoded.is_empty()),
            Known::Keys | Known::Nothing => self.has_key(key),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known == Known::Values && !self.has_a_value
    }

    pub fn has_the_data_of(&self, other: &Secret) -> bool {
        self.keys().eq(other.keys())
            && self
                .data
                .values()
                .zip(other.data.values())
                .all(|(one, other)| one.encoded == other.encoded)
    }

    pub fn value(&self, key: &str) -> Option<Vec<u8>> {
        self.data.get(key).map(Value::decoded)
    }

    pub fn shape(&self, key: &str) -> Shape {
        self.data.get(key).map_or(Shape::Plain, Value::shape)
    }

    pub fn shapes(&self) -> impl Iterator<Item = (&str, Shape)> {
        self.data.iter().map(|(key, value)| (key.as_str(), value.shape()))
    }

    pub fn has_an_unusual_value(&self) -> bool {
        *self
            .has_an_unusual_value
            .get_or_init(|| self.shapes().any(|(_, shape)| shape != Shape::Plain))
    }

    /// The key under which the kubelet looks for credentials, if it reads this type.
    pub fn config_key(&self) -> Option<&'static str> {
        let row = CONFIG_KEYS.iter().find(|(r#type, _)| self.r#type.as_deref() == Some(r#type));
        row.map(|(_, key)| *key)
    }

    pub fn config(&self) -> &Config {
        self.config.get_or_init(|| match (&self.r#type, self.config_key()) {
            (Some(r#type), None) => Config::Ignored(r#type.clone()),
            (Some(r#type), Some(key)) if self.known == Known::Values => {
                let text = self.value(key).unwrap_or_default();
                DockerConfig::parse(&text, r#type == CONFIG_JSON_TYPE)
                    .map_or_else(Config::Unparsable, |config| Config::Parsed(Rc::new(config)))
            }
            _ => Config::Unknown,
        })
    }

    pub fn is_token(&self) -> bool {
        self.r#type.as_deref() == Some("kubernetes.io/service-account-token")
    }

    /// Token Secrets are created empty, and a controller fills them.
    pub fn is_unfilled_token(&self) -> bool {
        self.is_token() && !self.has_value("token")
    }

    /// The API server refuses such a token, though it still mounts.
    pub fn is_invalidated_token(&self) -> bool {
        self.is_token() && self.labels.get(INVALIDATED).is_some_and(|since| !since.is_empty())
    }
}

pub const INVALIDATED: &str = "kubernetes.io/legacy-token-invalid-since";
