//! Writing a report.

pub mod sarif;
pub mod text;

use std::io::{self, Write};

use serde::Serialize;

/// JSON that is safe on a terminal too: serde leaves the control characters above 0x1f as they are.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let escape = |character: char| -> String {
        character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
    };
    json.lines().try_for_each(|line| writeln!(out, "{}", replace_unprintable(line, escape)))
}

/// Control characters, and the invisible ones that reorder or hide text.
fn replace_unprintable(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, ' '..='~') || character.escape_debug().len() == 1 {
            safe.push(character);
        } else {
            safe.push_str(&escape(character));
        }
    }
    safe
}
