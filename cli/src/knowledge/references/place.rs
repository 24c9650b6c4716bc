//! A part of an object, with the path that leads to it.

use serde_json::Value;

use super::{Need, Reference};
use crate::json;

/// Each place has its own copy of its path, so this cap keeps a walk linear, and its stack small.
const LONGEST_PATH: usize = 500;

#[derive(Clone)]
pub struct Place<'a> {
    pub value: &'a Value,
    /// The name of the field. An entry of a list goes by the name of the list.
    pub name: &'a str,
    pub path: String,
}

impl<'a> Place<'a> {
    pub fn root(value: &'a Value) -> Self {
        Place { value, name: "", path: String::new() }
    }

    pub fn field(&self, name: &'a str) -> Self {
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        let path = match (self.path.as_str(), is_word) {
            ("", true) => name.to_owned(),
            (path, true) => format!("{path}.{name}"),
            (path, false) => format!("{path}[{name:?}]"),
        };
        Place { value: &self.value[name], name, path }
    }

    /// Follows fields, as in `spec.ca.secretName`.
    pub fn at(&self, path: &'a str) -> Self {
        path.split('.').fold(self.clone(), |place, name| place.field(name))
    }

    pub fn fields(&self) -> Vec<Self> {
        let fields = json::keys(self.value).map(|name| self.field(name));
        fields.filter(|field| field.path.len() <= LONGEST_PATH).collect()
    }

    pub fn entries(&self) -> Vec<Self> {
        let entries = json::entries(self.value).enumerate().map(|(index, value)| Place {
            value,
            name: self.name,
            path: format!("{}[{index}]", self.path),
        });
        entries.filter(|entry| entry.path.len() <= LONGEST_PATH).collect()
    }

    pub fn children(&self) -> Vec<Self> {
        if self.value.is_array() { self.entries() } else { self.fields() }
    }

    /// Asks `read` about this place and all below it, but for what is in the `skipped` fields.
    pub fn search(
        &self,
        skipped: &[&str],
        read: &impl Fn(&Self) -> Option<Reference>,
    ) -> Vec<Reference> {
        let children = self.children().into_iter().filter(|child| !skipped.contains(&child.name));
        let below = children.flat_map(|child| child.search(skipped, read));
        read(self).into_iter().chain(below).collect()
    }

    /// Whether the field is `secretRef`, or such as `tokenSecretRef`.
    pub fn is_secret_ref(&self) -> bool {
        self.name == "secretRef" || self.name.ends_with("SecretRef")
    }

    /// Reads a text as the name of a Secret.
    pub fn secret_name(&self) -> Option<Reference> {
        Reference::new(self.value.as_str()?, &self.path)
    }

    /// Reads `{name, optional}`.
    pub fn selector(&self) -> Option<Reference> {
        let reference = Reference::new(self.value["name"].as_str()?, &self.path)?;
        let need = if self.value["optional"] == true { Need::Optional } else { Need::Plain };
        Some(Reference { need, ..reference })
    }

    /// Reads `{name, key, optional}`.
    pub fn key_selector(&self) -> Option<Reference> {
        Some(self.selector()?.with_key_or(&self.value["key"], &[]))
    }
}
