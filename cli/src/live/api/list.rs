//! Lists, page by page.

use std::collections::HashSet;

use serde::{Deserialize, de::DeserializeOwned};

use super::{Api, Error, Resource};

/// kubectl asks for pages of this size too.
const PAGE_SIZE: &str = "500";
/// Ends a list whose server invents a new token for ever.
const MOST_PAGES: usize = 10_000;
const MOST_RESTARTS: usize = 2;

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

#[derive(Deserialize)]
struct Page<T> {
    kind: String,
    #[serde(default)]
    metadata: PageMetadata,
    items: Option<Vec<T>>,
}

#[derive(Default, Deserialize)]
struct PageMetadata {
    r#continue: Option<String>,
}

impl Api {
    /// The objects of a namespace, or of all. What was read before a failure is kept.
    pub fn list<T: DeserializeOwned>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        filter: Filter,
    ) -> Listing<T> {
        let mut restarts = 0..MOST_RESTARTS;
        loop {
            let mut items = Vec::new();
            let error = self.read_pages(resource, namespace, filter, &mut items).err();
            if error != Some(Error::Expired) || restarts.next().is_none() {
                return Listing { items, error };
            }
        }
    }

    fn read_pages<T: DeserializeOwned>(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        filter: Filter,
        items: &mut Vec<T>,
    ) -> Result<(), Error> {
        let (mut token, mut seen) = (None, HashSet::new());
        loop {
            let path = format!("{}?{}", resource.path(namespace), query(filter, token.as_deref()));
            let page = serde_json::from_slice(&self.transport.get(&path)?)
                .ok()
                .filter(|page: &Page<T>| page.kind.ends_with("List"))
                .ok_or(Error::Unexpected("the answer is not a list of them".to_owned()))?;
            token = page.metadata.r#continue.filter(|token| !token.is_empty());
            if token.clone().is_some_and(|token| !seen.insert(token)) || seen.len() > MOST_PAGES {
                return Err(Error::Unexpected("the list's pages never end".to_owned()));
            }
            items.extend(page.items.into_iter().flatten());
            if token.is_none() {
                return Ok(());
            }
        }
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
