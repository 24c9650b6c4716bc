//! Objects for which a controller makes a Secret. A new one is a row in [`table`].

mod certificates;
mod clouds;
mod copies;
mod databases;
mod namespaces;
mod object;
mod promise;
pub mod sops;
mod stores;
mod table;

pub use self::{
    namespaces::Namespaces,
    object::MakerObject,
    promise::{Effect, Promise, Shape},
};

pub fn promises(group: &str, kind: &str, object: &MakerObject) -> Vec<Promise> {
    let rows = table::MAKERS.iter().filter(|maker| maker.is_for(group, kind));
    let mut promises: Vec<Promise> = rows.flat_map(|maker| (maker.secrets)(object)).collect();
    let copies = copies::of_made_secrets(object, &promises);
    promises.extend(copies);
    promises
}
