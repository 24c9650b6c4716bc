//! Objects for which a controller makes a Secret. A new one is a row in [`table`].

mod certificates;
mod clouds;
mod copies;
mod databases;
mod kafka;
mod kyverno;
mod mariadb;
mod namespaces;
mod object;
mod promise;
mod rook;
pub mod sops;
mod stores;
mod table;

pub use self::{
    namespaces::Namespaces,
    object::MakerObject,
    promise::{Effect, Parent, Promise, Shape, Source},
};

/// Whether a row names exactly this kind.
pub fn is_known(group: &str, kind: &str) -> bool {
    table::MAKERS.iter().any(|maker| maker.names(group, kind))
}

/// The groups that the rows name.
pub fn groups() -> impl Iterator<Item = &'static str> {
    table::MAKERS.iter().map(|maker| maker.group)
}

pub fn promises(group: &str, kind: &str, object: &MakerObject) -> Vec<Promise> {
    let rows = table::MAKERS.iter().filter(|maker| maker.is_for(group, kind));
    let mut promises: Vec<Promise> = rows.flat_map(|maker| (maker.secrets)(object)).collect();
    let copies = copies::of_made_secrets(object, &promises);
    promises.extend(copies);
    promises
}
