//! YAML values as kubectl reads them. It applies the keys of a map in their order, so the last of
//! two wins, and `<<` overrides the keys before it, unlike in the YAML standard.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

pub struct Node(pub Value);

pub fn set(map: &mut Map<String, Value>, key: String, Node(value): Node) {
    match (key.as_str(), value) {
        ("<<", Value::Object(merged)) => map.extend(merged),
        // Of several maps, the first wins.
        ("<<", Value::Array(maps)) => {
            maps.into_iter().rev().for_each(|merged| set(map, key.clone(), Node(merged)));
        }
        (_, value) => _ = map.insert(key, value),
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor).map(Node)
    }
}

pub struct NodeVisitor;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E: Error>(self, scalar: $type) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_u128<E: Error>(self, number: u128) -> Result<Value, E> {
        self.visit_f64(number as f64)
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .map(|node| node.map(|Node(value)| value))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some((key, node)) = entries.next_entry()? {
            set(&mut map, key, node);
        }
        Ok(map.into())
    }
}
