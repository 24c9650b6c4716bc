//! One YAML document, read within limits. No error quotes the text, which may be a Secret's.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::{
    Map, Value,
    value::{RawValue, to_raw_value},
};
use serde_saphyr::{
    DuplicateKeyPolicy, Error, MergeKeyPolicy, NonFiniteFloatPolicy, Options, Spanned,
    budget::BudgetBreach,
};

use super::{
    documents::{Document, Fault},
    node::{self, Node, NodeVisitor},
};

const DEEPEST_NESTING: usize = 100;
const MOST_ALIASED_NODES: usize = 1_000_000;
const MOST_ALIASED_MIB: usize = 64;

/// `None` for an empty document.
pub fn parse(text: &str) -> Result<Option<Document>, Fault> {
    let root: Option<Spanned<Root>> = serde_saphyr::from_str_with_options(text, options(text))
        .map_err(|error| fault(text, &error))?;
    Ok(root.map(|root| {
        let Root { head, items } = root.value;
        let item = |item: Spanned<Item>| (item.referenced.line() as usize, item.value.0);
        let items = items.map(|items| items.into_iter().map(item).collect());
        Document { line: root.referenced.line() as usize, head, items }
    }))
}

fn options(text: &str) -> Options {
    serde_saphyr::options! {
        // As in kubectl.
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        legacy_octal_numbers: true,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_ALIASED_NODES },
        // What is written out is bounded by the file's size.
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_NESTING,
            max_total_scalar_bytes: text.len() + (MOST_ALIASED_MIB << 20),
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
    }
}

pub fn too_deep() -> String {
    format!("nested deeper than the limit of {DEEPEST_NESTING} levels")
}

fn fault(text: &str, error: &Error) -> Fault {
    let line = error.location().map_or(1, |location| location.line() as usize);
    let is_action = |(number, text): &(usize, &str)| {
        text.trim_start().starts_with("{{") || (*number == line && text.contains("{{"))
    };
    if let Some((line, _)) = (1..).zip(text.lines()).find(is_action) {
        let reason = "this is an unrendered template: check the output of `helm template`";
        return Fault { line, reason: reason.to_owned() };
    }
    if text.lines().nth(line.saturating_sub(1)).is_some_and(|text| text.contains('\u{a0}')) {
        let reason = "not valid YAML: the line has a no-break space, as pasted text often does";
        return Fault { line, reason: reason.to_owned() };
    }
    Fault { line, reason: reason(error.original_error()) }
}

fn reason(error: &Error) -> String {
    let syntax = match error {
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => return too_deep(),
        Error::ExternalMessage { msg, .. } if msg.starts_with("recursion limit") => {
            return too_deep();
        }
        Error::Budget { .. }
        | Error::AliasReplayLimitExceeded { .. }
        | Error::AliasReplayStackDepthExceeded { .. } => {
            let limit = format!("{MOST_ALIASED_NODES} nodes or {MOST_ALIASED_MIB} MiB");
            return format!("aliases expand beyond the limit of {limit}");
        }
        Error::SerdeInvalidType { .. } => return "expected a map, found plain text".to_owned(),
        Error::UnknownAnchor { .. } => "an alias has no anchor; a value with * first needs quotes",
        Error::MultipleDocuments { .. } => "put --- between documents",
        // The parser's own words, up to where it would quote a character.
        Error::ExternalMessage { msg, .. } => msg.split(": `").next().unwrap_or_default(),
        _ => "look at the keys, tags and indentation",
    };
    format!("not valid YAML: {syntax}")
}

struct Root {
    head: Value,
    items: Option<Vec<Spanned<Item>>>,
}

/// Only one item at a time is a tree.
struct Item(Box<RawValue>);

impl<'de> Deserialize<'de> for Item {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        to_raw_value(&Node::deserialize(deserializer)?.0)
            .map(Item)
            .map_err(serde::de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Root {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RootVisitor)
    }
}

struct RootVisitor;

impl<'de> Visitor<'de> for RootVisitor {
    type Value = Root;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Root, A::Error> {
        let (mut head, mut items) = (Map::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            if key == "items" {
                items = Some(map.next_value::<Option<_>>()?.unwrap_or_default());
            } else {
                node::set(&mut head, key, map.next_value()?);
            }
        }
        Ok(Root { head: head.into(), items })
    }

    /// No object, but a JSON patch in a folder is valid YAML.
    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Root, A::Error> {
        let head = NodeVisitor.visit_seq(list)?;
        Ok(Root { head, items: None })
    }
}
