//! From the parser's events straight to JSON text, with no tree between.
//!
//! kubectl applies the keys of a map in their order: the last of two wins, and `<<` overrides the
//! keys before it, unlike in the YAML standard. Whoever reads the JSON does the same, so keys are
//! written as they come, and merged maps are spliced in.

use std::{collections::HashMap, io::BufRead, mem::take};

use libyaml_safer::{Event, EventData, Parser, ScalarStyle};
use serde_json::value::RawValue;

use super::{
    fault::{Position, YamlError},
    scalar::Scalar,
};
use crate::input::limits::{AliasBudget, DEEPEST_NESTING, Limit, MOST_VALUES};

const MERGE_TAG: &str = "tag:yaml.org,2002:merge";

/// Lines count from 1, within the text that was parsed.
pub struct Json {
    pub text: String,
    pub line: usize,
    /// If the document is a List, the line of each item.
    pub item_lines: Vec<usize>,
}

pub struct Converter<'a, R> {
    parser: Parser<R>,
    budget: AliasBudget<'a>,
    json: String,
    /// The JSON of each anchored node.
    anchors: HashMap<String, String>,
    item_lines: Vec<usize>,
    position: Position,
}

enum Key {
    Merge,
    Name(String),
}

impl<'a, R: BufRead> Converter<'a, R> {
    pub fn new(parser: Parser<R>, budget: AliasBudget<'a>) -> Self {
        Converter {
            parser,
            budget,
            json: String::new(),
            anchors: HashMap::new(),
            item_lines: Vec::new(),
            position: Position::default(),
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn document(&mut self) -> Result<Option<Json>, YamlError> {
        let _stream_start = self.next()?;
        if self.next()?.data == EventData::StreamEnd {
            return Ok(None);
        }
        let root = self.next()?;
        let line = self.position.line;
        self.node(root, 0, false)?;
        let _document_end = self.next()?;
        // kubectl would drop what follows without a word.
        if !self.next().is_ok_and(|event| event.data == EventData::StreamEnd) {
            return Err(YamlError::Invalid(
                "more follows the document's end: put --- between documents, or fix the indentation",
            ));
        }
        let (text, item_lines) = (take(&mut self.json), take(&mut self.item_lines));
        Ok((text != "null").then_some(Json { text, line, item_lines }))
    }

    fn next(&mut self) -> Result<Event, YamlError> {
        let event = self.parser.parse().map_err(YamlError::Syntax)?;
        self.position = Position::of(&event);
        Ok(event)
    }

    fn node(&mut self, event: Event, depth: usize, is_items: bool) -> Result<(), YamlError> {
        let start = self.json.len();
        let anchor = match event.data {
            EventData::Alias { anchor } => {
                let json = self.anchors.get(&anchor).ok_or(YamlError::UNKNOWN_ANCHOR)?;
                self.budget.spend(json.len())?;
                self.json.push_str(json);
                None
            }
            EventData::Scalar { anchor, tag, value, style, .. } => {
                self.json += &resolve(value, tag.as_deref(), style)?.into_json();
                anchor
            }
            _ if depth == DEEPEST_NESTING => return Err(Limit::Nesting.into()),
            EventData::SequenceStart { anchor, .. } => {
                self.list(depth, is_items).map(|()| anchor)?
            }
            EventData::MappingStart { anchor, .. } => self.map(depth).map(|()| anchor)?,
            _ => return Err(YamlError::Invalid("a value is missing")),
        };
        if let Some(anchor) = anchor {
            self.budget.spend(self.json.len() - start)?;
            self.anchors.insert(anchor, self.json[start..].to_owned());
        }
        Ok(())
    }

    fn list(&mut self, depth: usize, is_items: bool) -> Result<(), YamlError> {
        self.json.push('[');
        for _ in 0..=MOST_VALUES {
            let event = self.next()?;
            if event.data == EventData::SequenceEnd {
                self.close(']');
                return Ok(());
            }
            if is_items {
                self.item_lines.push(self.position.line);
            }
            self.node(event, depth + 1, false)?;
            self.json.push(',');
        }
        Err(Limit::Values.into())
    }

    fn map(&mut self, depth: usize) -> Result<(), YamlError> {
        self.json.push('{');
        for _ in 0..=MOST_VALUES {
            let event = self.next()?;
            if event.data == EventData::MappingEnd {
                self.close('}');
                return Ok(());
            }
            let (key, value) = (self.key(event)?, self.next()?);
            match key {
                Key::Merge => self.merge(value, depth + 1)?,
                Key::Name(name) => {
                    let is_items = depth == 0 && name == "items";
                    if is_items {
                        self.item_lines.clear();
                    }
                    self.json += &Scalar::Text(name).into_json();
                    self.json.push(':');
                    self.node(value, depth + 1, is_items)?;
                    self.json.push(',');
                }
            }
        }
        Err(Limit::Values.into())
    }

    fn close(&mut self, bracket: char) {
        if self.json.ends_with(',') {
            self.json.pop();
        }
        self.json.push(bracket);
    }

    fn key(&mut self, event: Event) -> Result<Key, YamlError> {
        let key = match event.data {
            EventData::Scalar { value, plain_implicit, tag, .. }
                if value == "<<" && (plain_implicit || tag.as_deref() == Some(MERGE_TAG)) =>
            {
                return Ok(Key::Merge);
            }
            EventData::Scalar { anchor, tag, value, style, .. } => {
                let key = resolve(value, tag.as_deref(), style)?;
                self.anchors.extend(anchor.map(|anchor| (anchor, key.clone().into_json())));
                key
            }
            EventData::Alias { anchor } => {
                let json = self.anchors.get(&anchor).ok_or(YamlError::UNKNOWN_ANCHOR)?;
                self.budget.spend(json.len())?;
                match serde_json::from_str(json) {
                    Ok(text) => Scalar::Text(text),
                    Err(_) if json.starts_with(['[', '{']) => return Err(YamlError::COMPLEX_KEY),
                    Err(_) => resolve(json.clone(), None, ScalarStyle::Plain)?,
                }
            }
            _ => return Err(YamlError::COMPLEX_KEY),
        };
        key.into_key().map(Key::Name).ok_or(YamlError::Invalid("a key is empty or null"))
    }

    fn merge(&mut self, value: Event, depth: usize) -> Result<(), YamlError> {
        const NO_MAP: YamlError = YamlError::Invalid("<< takes a map, or a list of maps");
        let start = self.json.len();
        self.node(value, depth, false)?;
        let merged = self.json.split_off(start);
        let maps: Vec<&str> = match serde_json::from_str::<Vec<&RawValue>>(&merged) {
            Ok(list) => list.into_iter().map(RawValue::get).collect(),
            Err(_) => vec![&merged],
        };
        // Of several maps, the first wins.
        for map in maps.into_iter().rev() {
            let entries = map.strip_prefix('{').and_then(|map| map.strip_suffix('}'));
            let entries = entries.ok_or(NO_MAP)?;
            if !entries.is_empty() {
                self.json.extend([entries, ","]);
            }
        }
        Ok(())
    }
}

fn resolve(text: String, tag: Option<&str>, style: ScalarStyle) -> Result<Scalar, YamlError> {
    Scalar::resolve(text, tag, style == ScalarStyle::Plain)
        .ok_or(YamlError::Invalid("a value is not of the type that its tag names"))
}
