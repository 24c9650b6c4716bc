//! Lists, page by page.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Api, Error, MemoryBudget, Resource, page::Page};

/// kubectl asks for pages of this size too.
const PAGE_SIZE: &str = "500";
/// Ends a list whose server invents a new token for ever.
const MOST_PAGES: usize = 10_000;
const MOST_RESTARTS: usize = 2;
/// About what an item takes in memory beside its text.
const ITEM_OVERHEAD: usize = 1 << 10;

/// A selector in kubectl's syntax, which the API server applies.
#[derive(Clone, Copy)]
pub enum Filter<'a> {
    All,
    Labels(&'a str),
    Fields(&'a str),
}

pub struct Listing<T> {
    pub items: Vec<T>,
    /// Why there may be more.
    pub error: Option<Error>,
}

impl Api {
    /// The objects of a namespace, or of all. What was read before a failure is kept.
    pub fn list<T: DeserializeOwned>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        filter: Filter,
    ) -> Listing<T> {
        self.list_as(resource, namespace, filter, &MemoryBudget::default(), |item| {
            let object = serde_json::from_str(item.get()).map_err(|_| Error::not_a_list())?;
            Ok(Some((object, item.get().len())))
        })
    }

    /// Converts each item as its page arrives. `convert` gives what to keep, if anything, with the
    /// bytes of text in that, and must make no request.
    pub fn list_as<T>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        filter: Filter,
        memory_budget: &MemoryBudget,
        convert: impl Fn(&RawValue) -> Result<Option<(T, usize)>, Error>,
    ) -> Listing<T> {
        let mut restarts = 0..MOST_RESTARTS;
        loop {
            let (mut items, mut taken) = (Vec::new(), 0);
            let read = self.read_pages(&resource.path(namespace), filter, |item| {
                let Some((kept, bytes)) = convert(item)? else { return Ok(()) };
                memory_budget.take(bytes + ITEM_OVERHEAD)?;
                taken += bytes + ITEM_OVERHEAD;
                items.push(kept);
                Ok(())
            });
            if read != Err(Error::Expired) || restarts.next().is_none() {
                return Listing { items, error: read.err() };
            }
            memory_budget.give_back(taken);
        }
    }

    fn read_pages(
        &self,
        path: &str,
        filter: Filter,
        mut keep: impl FnMut(&RawValue) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // No real list repeats a token or a first item. Both can be long, so hashes are kept.
        let (mut token, mut seen, hasher) = (None, HashSet::new(), RandomState::new());
        for _ in 0..MOST_PAGES {
            let url = format!("{path}?{}", query(filter, token.as_deref()));
            let answer = self.transport.get(&url)?;
            let Page { items, next } = Page::parse(&answer.bytes)?;
            let marks = [next.as_deref(), items.first().map(|item| item.get())];
            let repeats = marks.iter().flatten().any(|mark| !seen.insert(hasher.hash_one(mark)));
            if repeats {
                break;
            }
            items.into_iter().try_for_each(&mut keep)?;
            if next.is_none() {
                return Ok(());
            }
            token = next;
        }
        Err(Error::Unexpected("the list's pages never end".to_owned()))
    }
}

fn query(filter: Filter, token: Option<&str>) -> String {
    let selector = match filter {
        Filter::All => None,
        Filter::Labels(selector) => Some(("labelSelector", selector)),
        Filter::Fields(selector) => Some(("fieldSelector", selector)),
    };
    form_urlencoded::Serializer::new(String::new())
        .append_pair("limit", PAGE_SIZE)
        .extend_pairs(selector)
        .extend_pairs(token.map(|token| ("continue", token)))
        .finish()
}
