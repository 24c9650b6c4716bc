//! Objects for which a controller makes a Secret. A new one is a row in [`table`].

mod certificates;
mod clouds;
mod copies;
mod databases;
mod expected;
mod kafka;
mod kyverno;
mod mariadb;
mod namespaces;
mod object;
mod rook;
pub mod sops;
mod stores;
mod table;

pub use self::{
    expected::{Effect, ExpectedSecret, Parent, SecretSchema, Source},
    namespaces::Namespaces,
    object::MakerObject,
};

/// Whether a row names exactly this kind.
pub fn is_known(group: &str, kind: &str) -> bool {
    table::MAKERS.iter().any(|maker| maker.names(group, kind))
}

/// The groups that the rows name.
pub fn groups() -> impl Iterator<Item = &'static str> {
    table::MAKERS.iter().map(|maker| maker.group)
}

pub fn expected_secrets(group: &str, kind: &str, object: &MakerObject) -> Vec<ExpectedSecret> {
    let rows = table::MAKERS.iter().filter(|maker| maker.is_for(group, kind));
    let mut expected_secrets: Vec<ExpectedSecret> =
        rows.flat_map(|maker| (maker.secrets)(object)).collect();
    let copies = copies::of_made_secrets(object, &expected_secrets);
    expected_secrets.extend(copies);
    expected_secrets
}
