//! One page of a list, whose items stay in the answer's bytes.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{self, SeqAccess, Visitor},
};

use super::Error;

/// A server may ignore the page size, and send all that it has.
const MOST_ITEMS: usize = 1_000_000;

pub struct Page<Item> {
    pub items: Vec<Item>,
    /// The token of the next page.
    pub next: Option<String>,
}

#[derive(Deserialize)]
#[serde(bound = "Item: Deserialize<'de>")]
struct List<Item> {
    kind: String,
    #[serde(default)]
    metadata: Metadata,
    #[serde(default = "Vec::new", deserialize_with = "bounded_items")]
    items: Vec<Item>,
}

#[derive(Default, Deserialize)]
struct Metadata {
    r#continue: Option<String>,
}

impl<'a, Item: Deserialize<'a>> Page<Item> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let list = serde_json::from_slice(bytes).ok();
        let list = list
            .filter(|list: &List<Item>| list.kind.ends_with("List"))
            .ok_or_else(Error::not_a_list)?;
        let next = list.metadata.r#continue.filter(|token| !token.is_empty());
        Ok(Page { items: list.items, next })
    }
}

fn bounded_items<'a, D: Deserializer<'a>, Item: Deserialize<'a>>(
    json: D,
) -> Result<Vec<Item>, D::Error> {
    json.deserialize_any(Items(PhantomData))
}

struct Items<Item>(PhantomData<Item>);

impl<'a, Item: Deserialize<'a>> Visitor<'a> for Items<Item> {
    type Value = Vec<Item>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a list or null")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<Self::Value, S::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            if items.len() == MOST_ITEMS {
                return Err(de::Error::custom("no cluster has so many items"));
            }
            items.push(item);
        }
        Ok(items)
    }
}
