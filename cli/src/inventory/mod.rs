//! All that was read, sorted by what it is to the policy.

pub mod builds;
mod classify;
pub mod creators;
mod credentials;
mod listed_item;
mod mentions;
mod object_text;
mod objects;
mod origin;
pub mod owner_tree;
pub mod provider_classes;
pub mod rbac;
pub mod unfilled;
mod workload;

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

pub use self::{
    classify::Reading,
    credentials::Credential,
    listed_item::ListedItem,
    object_text::ObjectText,
    objects::{Found, Key, Listed, Objects},
    origin::Origin,
    owner_tree::OwnerTree,
    rbac::{Rbac, Rights},
    workload::{Form, Workload},
};
use self::{creators::Creators, provider_classes::ProviderClasses};
pub use crate::knowledge::{kinds::shows_a_checked_kind, timing::Timing};
use crate::{
    knowledge::references::Reference,
    report::{Identity, Note},
};

/// The text of each ConfigMap, by namespace and name.
pub type Scripts = HashMap<(String, String), String>;

#[derive(Default)]
pub struct Inventory {
    pub workloads: Vec<Workload>,
    pub objects: Objects,
    pub rbac: Rbac,
    pub scripts: Scripts,
    /// They are found once all is read.
    pub creators: OnceLock<Creators>,
    pub referrers: Vec<Referrer>,
    pub provider_classes: ProviderClasses,
    pub unchecked: Vec<Unchecked>,
    /// Objects of unknown kinds, by namespace and name.
    pub strangers: HashMap<(String, String), Identity>,
    /// The namespace and name of each account that something else than a workload names.
    pub named_accounts: HashSet<(String, String)>,
    /// Something in it adds keys to a Secret that it does not create.
    pub has_fillers: bool,
    pub shows_openshift: bool,
    pub notes: Vec<Note>,
}

/// An object that is no workload, and names Secrets.
pub struct Referrer {
    pub origin: Origin,
    pub references: Vec<Reference>,
}

/// An object that leads to pods which cannot be judged.
pub struct Unchecked {
    pub identity: Identity,
    /// Its kind, as the summary counts it.
    pub sort: String,
    pub is_a_referrer: bool,
}
