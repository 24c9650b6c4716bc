//! Where kinds other than pods name the Secrets that they read. A new one is a row in [`table`].

mod cert_manager;
mod flux;
mod monitors;
mod place;
mod reference;
mod routes;
mod storage;
mod stores;
mod table;
#[cfg(test)]
mod tests;
mod values;

use serde_json::Value;

use self::{place::Place, table::ROWS};
pub use self::{
    reference::{ANY_NAMESPACE, Need, Reference},
    table::ReferringKind,
};

pub fn of(group: &str, kind: &str, object: &Value) -> Vec<Reference> {
    let Some(row) = ROWS.iter().find(|row| row.of.group == group && row.of.kind == kind) else {
        return Vec::new();
    };
    let mut references = (row.references)(&Place::root(object));
    if !row.of.is_namespaced {
        for reference in &mut references {
            reference.namespace.get_or_insert_with(|| ANY_NAMESPACE.into());
        }
    }
    references
}

/// What `uses` lists in a cluster: every kind of the table.
pub fn kinds() -> impl Iterator<Item = ReferringKind> {
    ROWS.iter().map(|row| row.of)
}
