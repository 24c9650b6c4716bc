//! What keeps any input from taking all memory or time. docs/reference/manifests.md states each limit.

use std::fmt;

pub const DEEPEST_NESTING: usize = 100;
/// The limit holds for one object, and for what is directly in one list or map. The API server
/// stores nothing that large.
pub const MOST_VALUES: usize = 250_000;
pub const MOST_ERRORS_IN_A_FILE: usize = 1000;
pub const MOST_OBJECTS: usize = 500_000;
const MOST_INPUT_MIB: usize = 256;
const MOST_ALIASED_MIB: usize = 4;
/// Aliases may copy this many times their document's size for free. So one file that spends the
/// run's budget leaves the anchors of the others working.
const FREE_ALIAS_FACTOR: usize = 4;

/// What is left for the rest of the run.
pub struct Budget {
    pub bytes: usize,
    aliased_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Nesting,
    Values,
    Errors,
    Input,
    Objects,
    Aliases,
}

/// What the aliases of one document may still copy.
pub struct AliasBudget<'a> {
    free: usize,
    shared: &'a mut usize,
}

/// The shape of a JSON text.
#[derive(Debug, Default, PartialEq)]
pub struct Extent {
    /// An empty list or map counts twice.
    pub values: usize,
    /// The entries of the longest list or map.
    pub width: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Budget { bytes: MOST_INPUT_MIB << 20, aliased_bytes: MOST_ALIASED_MIB << 20 }
    }
}

impl Budget {
    pub fn spend_bytes(&mut self, count: usize) -> Result<(), Limit> {
        self.bytes = self.bytes.checked_sub(count).ok_or(Limit::Input)?;
        Ok(())
    }

    pub fn for_aliases_in(&mut self, document: &str) -> AliasBudget<'_> {
        AliasBudget { free: document.len() * FREE_ALIAS_FACTOR, shared: &mut self.aliased_bytes }
    }
}

impl AliasBudget<'_> {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        let beyond = bytes.saturating_sub(self.free);
        *self.shared = self.shared.checked_sub(beyond).ok_or(Limit::Aliases)?;
        self.free -= bytes - beyond;
        Ok(())
    }
}

impl Extent {
    /// Measures valid JSON without building its tree, which takes up to a hundred times its size.
    pub fn of(json: &str) -> Result<Self, Limit> {
        let mut extent = Extent { values: 1, width: 0 };
        let mut open_widths = Vec::new();
        let mut bytes = json.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => skip_string(&mut bytes),
                b'[' | b'{' if open_widths.len() == DEEPEST_NESTING => return Err(Limit::Nesting),
                b'[' | b'{' => {
                    extent.values += 1;
                    open_widths.push(1);
                }
                b',' => {
                    extent.values += 1;
                    open_widths.last_mut().into_iter().for_each(|width| *width += 1);
                }
                b']' | b'}' => extent.width = extent.width.max(open_widths.pop().unwrap_or(0)),
                _ => {}
            }
        }
        Ok(extent)
    }
}

fn skip_string(bytes: &mut impl Iterator<Item = u8>) {
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => return,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Nesting => {
                write!(out, "nested deeper than the limit of {DEEPEST_NESTING} levels")
            }
            Limit::Values => write!(out, "holds more than the limit of {MOST_VALUES} values"),
            Limit::Errors => write!(
                out,
                "after the limit of {MOST_ERRORS_IN_A_FILE} errors, the rest of the file is not read"
            ),
            Limit::Input => write!(
                out,
                "the input is larger than the limit of {MOST_INPUT_MIB} MiB: check it in parts"
            ),
            Limit::Objects => write!(
                out,
                "the input holds more than the limit of {MOST_OBJECTS} objects: check it in parts"
            ),
            Limit::Aliases => write!(
                out,
                "aliases expand beyond the limit of {MOST_ALIASED_MIB} MiB for the whole input"
            ),
        }
    }
}

impl std::error::Error for Limit {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_and_commas_in_strings_are_only_text() {
        let extent = Extent::of(r#"{"a,[": [1, "\\", "\"],{"], "b": 2}"#);
        assert_eq!(extent, Ok(Extent { values: 6, width: 3 }));
    }
}
