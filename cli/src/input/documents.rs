//! Cutting a file into objects as kubectl does: at `---`, between JSON values, and inside Lists.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};

use super::{
    limits::{Budget, Extent, Limit, MOST_VALUES},
    text,
    yaml::{self, Fault},
};
use crate::report::{Place, Problem};

/// Takes each object or fault in turn. If it fails, the rest of the file is not read.
pub type Visit<'a> = dyn FnMut(Place, Result<Value>) -> Result<(), Problem> + 'a;

/// The text between two separators.
struct Part<'a> {
    text: &'a str,
    lines_before: usize,
    place: Place,
    opens_lists: bool,
}

/// A List may hold a whole cluster, so only one item at a time becomes a tree.
struct List<'a> {
    /// The object's `kind` and `apiVersion`.
    head: Value,
    items: Vec<&'a RawValue>,
}

/// Fails if the file cannot be read, or if `visit` does.
pub fn read(path: &Path, budget: &mut Budget, visit: &mut Visit) -> Result<(), Problem> {
    let file = text::place_of(path);
    let text =
        text::read(path, budget).map_err(|error| Problem::new(file.clone(), error.to_string()))?;
    read_text(&text, &file, budget, visit)
}

/// Fails only if `visit` does.
pub fn read_text(
    text: &str,
    file: &Place,
    budget: &mut Budget,
    visit: &mut Visit,
) -> Result<(), Problem> {
    for_each_part(text, file, |part| part.read(budget, visit))
}

/// The documents of a text that is no manifest, and so has no Lists.
pub fn whole(text: &str, file: &Place) -> Result<Vec<Value>, Problem> {
    let (mut documents, budget) = (Vec::new(), &mut Budget::default());
    for_each_part(text, file, |part| {
        Part { opens_lists: false, ..part }.read(budget, &mut |place, document| {
            documents.push(document.map_err(|error| Problem::at(place, &error))?);
            Ok(())
        })
    })?;
    Ok(documents)
}

/// One document of JSON or YAML. There is no error, since that might quote it.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let text = str::from_utf8(bytes).ok()?;
    let as_yaml = || yaml::to_json(text, &mut Budget::default()).ok()?;
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&as_yaml()?.text).ok())
}

/// Reads the text as a file of manifests, and counts its documents and faults. The fuzzer and a benchmark call it.
pub fn count(text: &str) -> usize {
    let mut count = 0;
    // Only `visit` can make this fail.
    _ = read_text(text, &Place::default(), &mut Budget::default(), &mut |_, _| {
        count += 1;
        Ok(())
    });
    count
}

fn for_each_part(
    text: &str,
    file: &Place,
    mut read: impl FnMut(Part) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let (mut start, mut end, mut lines_before, mut lines) = (0, 0, 0, 0);
    for line in text.split_inclusive('\n') {
        let next = (end + line.len(), lines + 1);
        if let Some(rest) = after_separator(line) {
            read(Part::new(&text[start..end], lines_before, file))?;
            let is_alone = rest.is_empty() || rest.starts_with('#');
            (start, lines_before) = if is_alone { next } else { (end, lines) };
        }
        (end, lines) = next;
    }
    read(Part::new(&text[start..], lines_before, file))
}

/// Joining files with `cat` leaves their byte order marks at the start of a line.
fn after_separator(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches('\u{feff}').strip_prefix("---")?;
    (rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n', '#'])).then_some(rest.trim())
}

impl<'a> Part<'a> {
    fn new(text: &'a str, lines_before: usize, file: &Place) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let template = text.lines().next().and_then(|line| line.strip_prefix("# Source: "));
        Part {
            text,
            lines_before,
            place: Place { template: template.map(Into::into), ..file.clone() },
            opens_lists: true,
        }
    }

    fn read(&self, budget: &mut Budget, visit: &mut Visit) -> Result<(), Problem> {
        // JSON with a fault is left to the YAML parser, whose errors quote no value.
        if self.json_values().all(|value| value.is_ok_and(|value| value.get().starts_with('{'))) {
            return self.read_json(visit);
        }
        match yaml::to_json(self.text, budget) {
            Ok(None) => Ok(()),
            Ok(Some(json)) => {
                let mut item_lines = json.item_lines.into_iter();
                let mut line_of_item = |_: &str| item_lines.next().unwrap_or(json.line);
                self.read_document(&json.text, json.line, &mut line_of_item, visit)
            }
            Err(Fault { line, reason }) => visit(self.at(line), Err(anyhow!(reason))),
        }
    }

    fn json_values(&self) -> impl Iterator<Item = serde_json::Result<&'a RawValue>> {
        serde_json::Deserializer::from_str(self.text).into_iter()
    }

    fn read_json(&self, visit: &mut Visit) -> Result<(), Problem> {
        let (mut counted, mut line) = (0, 1);
        // serde_json gives no positions, but a raw value is a slice of the text.
        let mut line_of = |json: &str| {
            let offset = json.as_ptr().addr() - self.text.as_ptr().addr();
            line += self.text[counted..offset].matches('\n').count();
            counted = offset;
            line
        };
        self.json_values().flatten().try_for_each(|document| {
            self.read_document(document.get(), line_of(document.get()), &mut line_of, visit)
        })
    }

    fn read_document(
        &self,
        json: &str,
        line: usize,
        line_of_item: &mut dyn FnMut(&str) -> usize,
        visit: &mut Visit,
    ) -> Result<(), Problem> {
        match if self.opens_lists { List::of(json) } else { Ok(None) } {
            Ok(None) => visit(self.at(line), tree(json)),
            Ok(Some(List { head, items })) => items.into_iter().try_for_each(|item| {
                let place = self.at(line_of_item(item.get()));
                match tree(item.get()) {
                    Ok(item) => visit_item(item, &head, &place, visit),
                    fault => visit(place, fault),
                }
            }),
            Err(error) => visit(self.at(line), Err(error)),
        }
    }

    fn at(&self, line: usize) -> Place {
        Place { line: Some(self.lines_before + line), ..self.place.clone() }
    }
}

impl<'a> List<'a> {
    /// To kubectl, whatever has `items` is a List.
    fn of(json: &'a str) -> Result<Option<Self>> {
        if !json.starts_with('{') || !json.contains("\"items\"") {
            return Ok(None);
        }
        if Extent::of(json)?.width > MOST_VALUES {
            return Err(Limit::Values.into());
        }
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(json).map_err(not_json)?;
        let Some(items) = fields.get("items") else { return Ok(None) };
        // A JSON Schema in a folder has `items` too.
        let Ok(items) = serde_json::from_str::<Option<_>>(items.get()) else {
            return if fields.contains_key("kind") {
                Err(anyhow!("items must be a list"))
            } else {
                Ok(None)
            };
        };
        let text = |field| serde_json::from_str::<String>(fields.get(field)?.get()).ok();
        let head = serde_json::json!({"kind": text("kind"), "apiVersion": text("apiVersion")});
        Ok(Some(List { head, items: items.unwrap_or_default() }))
    }
}

fn tree(json: &str) -> Result<Value> {
    if Extent::of(json)?.values > MOST_VALUES {
        return Err(Limit::Values.into());
    }
    serde_json::from_str(json).map_err(not_json)
}

/// serde_json's syntax errors quote nothing, but their lines are not the file's.
fn not_json(error: serde_json::Error) -> anyhow::Error {
    anyhow!("not valid JSON: {}", error.to_string().split(" at line ").next().unwrap_or_default())
}

/// The items of a PodList, say, have no kind of their own.
fn visit_item(
    mut item: Value,
    list: &Value,
    place: &Place,
    visit: &mut Visit,
) -> Result<(), Problem> {
    if let Some(Value::Array(items)) = item.get_mut("items").map(Value::take) {
        return items.into_iter().try_for_each(|inner| visit_item(inner, &item, place, visit));
    }
    if let Value::Object(fields) = &mut item
        && let Some(kind) = list["kind"].as_str().and_then(|kind| kind.strip_suffix("List"))
    {
        fields.entry("kind").or_insert_with(|| kind.into());
        fields.entry("apiVersion").or_insert_with(|| list["apiVersion"].clone());
    }
    if item.is_null() { Ok(()) } else { visit(place.clone(), Ok(item)) }
}
