//! A reference to a Secret, in a variable or a volume.

use serde::Deserialize;

use crate::json::{List, Scalar, Text, or_default};

/// Every way in which a pod names a Secret. Each uses some of these fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct SecretRef<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    /// What some volumes have in place of `name`. For those, the two are swapped when read.
    pub(super) secret_name: Text<'a>,
    pub default_mode: Scalar,
    pub default_user: Scalar,
    pub key: Text<'a>,
    pub items: List<Item<'a>>,
    #[serde(deserialize_with = "or_default")]
    pub optional: bool,
}

impl SecretRef<'_> {
    /// The reference has a name, but in the field that is meant for another kind of reference.
    pub fn has_a_misplaced_name(&self) -> bool {
        !self.secret_name.is_empty()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a map")]
pub struct Item<'a> {
    #[serde(borrow)]
    pub key: Text<'a>,
    pub path: Text<'a>,
    pub mode: Scalar,
    pub user: Scalar,
}
