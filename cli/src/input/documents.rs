//! Cutting a file into objects as kubectl does: at `---`, between JSON values, and inside Lists.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value, value::RawValue};

use super::yaml;
use crate::report::Place;

pub type Visit<'a> = dyn FnMut(Place, Result<Value>) + 'a;

/// Lines count from 1, within the text that was parsed.
pub struct Document {
    pub line: usize,
    /// Without its `items`, if it has any.
    pub head: Value,
    /// As JSON text, since a List may hold a whole cluster.
    pub items: Option<Vec<(usize, Box<RawValue>)>>,
}

pub struct Fault {
    pub line: usize,
    pub reason: String,
}

pub fn for_each(text: &str, file: &Place, visit: &mut Visit) {
    let (mut start, mut end, mut lines_before, mut lines) = (0, 0, 0, 0);
    for line in text.split_inclusive('\n') {
        let next = (end + line.len(), lines + 1);
        if let Some(rest) = after_separator(line) {
            read_part(&text[start..end], lines_before, file, visit);
            let is_alone = rest.is_empty() || rest.starts_with('#');
            (start, lines_before) = if is_alone { next } else { (end, lines) };
        }
        (end, lines) = next;
    }
    read_part(&text[start..], lines_before, file, visit);
}

/// Joining files with `cat` leaves their byte order marks at the start of a line.
fn after_separator(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches('\u{feff}').strip_prefix("---")?;
    (rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n', '#'])).then_some(rest.trim())
}

fn read_part(text: &str, lines_before: usize, file: &Place, visit: &mut Visit) {
    let template = text.lines().next().and_then(|line| line.strip_prefix("# Source: "));
    let part = Place { template: template.map(Into::into), ..file.clone() };
    let place = |line: usize| Place { line: Some(lines_before + line), ..part.clone() };
    let documents = json_stream(text).map_or_else(|| yaml::parse(text).map(Vec::from_iter), Ok);
    match documents {
        Ok(documents) => {
            for Document { line, head, items } in documents {
                let Some(items) = items else {
                    visit(place(line), Ok(head));
                    continue;
                };
                for (line, item) in items {
                    match serde_json::from_str(item.get()) {
                        Ok(item) => visit_item(item, &head, &place(line), visit),
                        Err(error) => visit(place(line), Err(anyhow!(item_fault(&error)))),
                    }
                }
            }
        }
        Err(Fault { line, reason }) => visit(place(line), Err(anyhow!(reason))),
    }
}

/// serde_json's syntax errors quote nothing, but count lines from the item's start.
fn item_fault(error: &serde_json::Error) -> String {
    match error.to_string().split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => yaml::too_deep(),
        reason => format!("not valid JSON: {reason}"),
    }
}

/// The items of a PodList, say, have no kind of their own.
fn visit_item(mut item: Value, list: &Value, place: &Place, visit: &mut Visit) {
    if let Some(Value::Array(items)) = item.get_mut("items").map(Value::take) {
        return items.into_iter().for_each(|inner| visit_item(inner, &item, place, visit));
    }
    if let Value::Object(fields) = &mut item
        && let Some(kind) = list["kind"].as_str().and_then(|kind| kind.strip_suffix("List"))
    {
        fields.entry("kind").or_insert_with(|| kind.into());
        fields.entry("apiVersion").or_insert_with(|| list["apiVersion"].clone());
    }
    if !item.is_null() {
        visit(place.clone(), Ok(item));
    }
}

/// `None` unless all of the text is JSON objects. JSON with a fault is left to the YAML parser,
/// whose errors quote no value.
fn json_stream(text: &str) -> Option<Vec<Document>> {
    let (mut counted, mut line) = (0, 1);
    let mut line_of = |value: &RawValue| {
        let offset = value.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        line
    };
    let mut documents = Vec::new();
    for object in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let object = object.ok()?;
        let line = line_of(object);
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
        let items = match fields.remove("items") {
            Some(items) => {
                let items: Option<Vec<&RawValue>> = serde_json::from_str(items.get()).ok()?;
                let placed = |item: &RawValue| (line_of(item), item.to_owned());
                Some(items.into_iter().flatten().map(placed).collect())
            }
            None => None,
        };
        let read = |(key, value): (String, &RawValue)| {
            Some((key, serde_json::from_str(value.get()).ok()?))
        };
        let head: Map<String, Value> = fields.into_iter().map(read).collect::<Option<_>>()?;
        documents.push(Document { line, head: head.into(), items });
    }
    Some(documents)
}
