//! Where each value of a text stands.

use libyaml_safer::{EventData, ScalarStyle};

use super::{catch_tag_before_comma, fault::YamlError, parser_of};

/// A patch may be text in a Flux Kustomization that is itself patched.
const DEEPEST_TEXT: usize = 2;

#[derive(Clone)]
pub struct PlacedValue {
    /// That of its field, or of the list that holds it.
    pub key: String,
    /// That of the map or list around that field.
    pub outer_key: String,
    pub value: String,
    /// The first line is 1.
    pub line: usize,
}

enum Open {
    /// `key` is `None` while the next scalar is one.
    Map {
        key: Option<String>,
    },
    List,
}

/// The values of all its documents, up to any fault. A block of text is searched too, since patches
/// and Helm's values are written so.
pub fn scalars_in(text: &str, lines_before: usize) -> Vec<PlacedValue> {
    let mut scalars = Vec::new();
    add_scalars(text, lines_before, 0, &mut scalars);
    scalars
}

fn add_scalars(text: &str, lines_before: usize, depth: usize, scalars: &mut Vec<PlacedValue>) {
    let (mut parser, mut open) = (parser_of(text), Vec::new());
    while let Ok(event) = catch_tag_before_comma(|| parser.parse().map_err(YamlError::Syntax)) {
        let line = lines_before + event.start_mark.line as usize + 1;
        match (event.data, open.last_mut()) {
            (EventData::StreamEnd, _) => return,
            (EventData::Scalar { value, .. }, Some(Open::Map { key: key @ None })) => {
                *key = Some(value);
                continue;
            }
            (EventData::MappingStart { .. }, _) => {
                open.push(Open::Map { key: None });
                continue;
            }
            (EventData::SequenceStart { .. }, _) => {
                open.push(Open::List);
                continue;
            }
            (EventData::MappingEnd | EventData::SequenceEnd, _) => _ = open.pop(),
            (EventData::Scalar { value, style: ScalarStyle::Literal, .. }, _)
                if depth < DEEPEST_TEXT =>
            {
                add_scalars(&value, line, depth + 1, scalars);
            }
            (EventData::Scalar { value, .. }, _) => {
                let mut keys = open.iter().rev().filter_map(|one| match one {
                    Open::Map { key } => key.clone(),
                    Open::List => None,
                });
                let [key, outer_key] = [keys.next(), keys.next()].map(Option::unwrap_or_default);
                scalars.push(PlacedValue { key, outer_key, value, line });
            }
            _ => {}
        }
        // A value has ended, so a key comes next.
        if let Some(Open::Map { key }) = open.last_mut() {
            *key = None;
        }
    }
}
