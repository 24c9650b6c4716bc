//! One page of a list, whose items stay in the answer's bytes.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::Error;

/// A server may ignore the page size, and send all that it has.
const MOST_ITEMS: usize = 1_000_000;
/// An item is parsed into a tree of many times its size.
const LARGEST_ITEM: usize = 16 << 20;

pub struct Page<'a> {
    pub items: Vec<&'a RawValue>,
    /// The token of the next page.
    pub next: Option<String>,
}

#[derive(Deserialize)]
struct List<'a> {
    kind: String,
    #[serde(default)]
    metadata: Metadata,
    #[serde(default, borrow, deserialize_with = "bounded_items")]
    items: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Metadata {
    r#continue: Option<String>,
}

impl<'a> Page<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let list = serde_json::from_slice(bytes).ok();
        let list =
            list.filter(|list: &List| list.kind.ends_with("List")).ok_or_else(Error::not_a_list)?;
        let next = list.metadata.r#continue.filter(|token| !token.is_empty());
        Ok(Page { items: list.items, next })
    }
}

fn bounded_items<'a, D: Deserializer<'a>>(json: D) -> Result<Vec<&'a RawValue>, D::Error> {
    json.deserialize_any(Items)
}

struct Items;

impl<'a> Visitor<'a> for Items {
    type Value = Vec<&'a RawValue>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a list or null")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<Self::Value, S::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<&RawValue>()? {
            if items.len() == MOST_ITEMS || item.get().len() > LARGEST_ITEM {
                return Err(de::Error::custom("no cluster has such items"));
            }
            items.push(item);
        }
        Ok(items)
    }
}
