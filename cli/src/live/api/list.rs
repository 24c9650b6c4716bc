//! Lists, page by page.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    marker::PhantomData,
};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::{Api, Error, MemoryBudget, Resource, page::Page};

/// kubectl asks for pages of this size too.
const PAGE_SIZE: &str = "500";
/// Ends a list whose server invents a new token for ever.
const MOST_PAGES: usize = 10_000;
const MOST_RESTARTS: usize = 2;
/// About what an item takes in memory beside its text.
const ITEM_OVERHEAD: usize = 1 << 10;
/// A part of an item may be parsed into a tree of many times its size.
const LARGEST_ITEM: usize = 16 << 20;

/// What becomes of each item as its page arrives. It must make no request.
pub trait ItemReader {
    /// An item borrows from the page, which is so read in one pass.
    type Item<'a>: Deserialize<'a>;
    type Kept;

    /// What tells an item from the others of its list.
    fn identity(item: &Self::Item<'_>) -> String;
    fn size(item: &Self::Item<'_>) -> usize;
    /// `None` if the item is not wanted.
    fn keep(&self, item: Self::Item<'_>) -> Result<Option<Self::Kept>, Error>;
}

pub(super) struct Whole<T>(pub PhantomData<T>);

impl<T: DeserializeOwned> ItemReader for Whole<T> {
    type Item<'a> = &'a RawValue;
    type Kept = T;

    fn identity(item: &&RawValue) -> String {
        item.get().to_owned()
    }

    fn size(item: &&RawValue) -> usize {
        item.get().len()
    }

    fn keep(&self, item: &RawValue) -> Result<Option<T>, Error> {
        serde_json::from_str(item.get()).map(Some).map_err(|_| Error::not_a_list())
    }
}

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
        self.list_with(&Whole(PhantomData), resource, namespace, filter, &MemoryBudget::default())
    }

    pub fn list_with<Reader: ItemReader>(
        &self,
        reader: &Reader,
        resource: Resource,
        namespace: Option<&str>,
        filter: Filter,
        memory_budget: &MemoryBudget,
    ) -> Listing<Reader::Kept> {
        let mut restarts = 0..MOST_RESTARTS;
        loop {
            let (mut items, mut taken) = (Vec::new(), 0);
            let read = self.read_pages::<Reader>(&resource.path(namespace), filter, |item| {
                let bytes = Reader::size(&item);
                if bytes > LARGEST_ITEM {
                    return Err(Error::not_a_list());
                }
                let Some(kept) = reader.keep(item)? else { return Ok(()) };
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

    fn read_pages<Reader: ItemReader>(
        &self,
        path: &str,
        filter: Filter,
        mut keep: impl FnMut(Reader::Item<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // No real list repeats a token or a first item. Both can be long, so hashes are kept.
        let (mut token, mut seen, hasher) = (None, HashSet::new(), RandomState::new());
        for _ in 0..MOST_PAGES {
            let url = format!("{path}?{}", query(filter, token.as_deref()));
            let answer = self.transport.get(&url)?;
            let Page { items, next } = Page::parse(&answer.bytes)?;
            let of_the_first = items.first().map(|item| hasher.hash_one(Reader::identity(item)));
            let marks = [next.as_ref().map(|token| hasher.hash_one(token)), of_the_first];
            let repeats = marks.into_iter().flatten().any(|mark| !seen.insert(mark));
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
