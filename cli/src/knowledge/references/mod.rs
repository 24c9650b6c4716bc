//! Where kinds other than pods name the Secrets that they read. A new one is a row in [`table`].

mod cert_manager;
mod fields;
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
    reference::{ANY_NAMESPACE, Need, PossibleKey, Reference},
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

/// For a kind that has no row. By custom, one whose name begins with `Cluster` has no namespace.
pub fn by_their_keys(kind: &str, object: &Value) -> Vec<Reference> {
    let has_no_namespace = kind.starts_with("Cluster") && kind != "Cluster";
    let namespace = if has_no_namespace { ANY_NAMESPACE.into() } else { Value::Null };
    let parts = Place::root(object)
        .fields()
        .into_iter()
        .filter(|part| !["metadata", "status", "sops"].contains(&part.name));
    parts.flat_map(|part| fields::named_in(&part, &namespace)).collect()
}

/// `key` leads to the part of the values that is read, unless it is empty. `namespace` is the release's.
pub fn in_values(values: &Value, key: &str, namespace: Option<&str>) -> Vec<Reference> {
    let root = Place::root(values);
    let part = if key.is_empty() { root } else { root.field(key) };
    fields::named_in(&part, &namespace.map_or(Value::Null, Value::from))
}

pub fn has_a_row(group: &str, kind: &str) -> bool {
    kinds().any(|known| (known.group, known.kind) == (group, kind))
}

/// What `uses` lists in a cluster: every kind of the table.
pub fn kinds() -> impl Iterator<Item = ReferringKind> {
    ROWS.iter().map(|row| row.of)
}
