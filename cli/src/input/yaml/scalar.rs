//! What kubectl takes a scalar for: YAML 1.1 without its base-60 numbers, and with Go's octal.

use base64::{Engine, prelude::BASE64_STANDARD};

const STANDARD_TAG: &str = "tag:yaml.org,2002:";

#[derive(Clone)]
pub enum Scalar {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
}

impl Scalar {
    /// `None` if the text is not of the type that its tag names.
    pub fn resolve(text: String, tag: Option<&str>, is_plain: bool) -> Option<Self> {
        let Some(tag) = tag else {
            return Some(if is_plain { Scalar::plain(text) } else { Scalar::Text(text) });
        };
        match tag.strip_prefix(STANDARD_TAG) {
            Some("binary") => {
                let bytes = BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok()?;
                Some(Scalar::Text(String::from_utf8_lossy(&bytes).into_owned()))
            }
            Some(name @ ("null" | "bool" | "int" | "float")) => match (name, Scalar::plain(text)) {
                ("null", scalar @ Scalar::Null)
                | ("bool", scalar @ Scalar::Bool(_))
                | ("int", scalar @ Scalar::Integer(_))
                | ("float", scalar @ Scalar::Float(_)) => Some(scalar),
                ("float", Scalar::Integer(number)) => Some(Scalar::Float(number as f64)),
                _ => None,
            },
            _ => Some(Scalar::Text(text)),
        }
    }

    fn plain(text: String) -> Self {
        match text.as_str() {
            "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
            "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
                Scalar::Bool(true)
            }
            "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off"
            | "OFF" => Scalar::Bool(false),
            _ => number(&text).unwrap_or(Scalar::Text(text)),
        }
    }

    pub fn into_json(self) -> String {
        match self {
            Scalar::Null => "null".to_owned(),
            Scalar::Bool(value) => value.to_string(),
            Scalar::Integer(number) => number.to_string(),
            // As in Go, a whole number gets no point, so `1e3` will do for an integer.
            Scalar::Float(number) => number.to_string(),
            Scalar::Text(text) => serde_json::Value::String(text).to_string(),
        }
    }

    /// JSON has only text for keys, so `on` is stored as `true`, and `010` as `8`.
    pub fn into_key(self) -> Option<String> {
        match self {
            Scalar::Null => None,
            Scalar::Text(text) => Some(text),
            Scalar::Float(number) => Some(float_key(number as f32)),
            other => Some(other.into_json()),
        }
    }
}

/// What overflows, as the name `123e4567` does, stays text. So do `.inf` and `.nan`, which JSON
/// cannot hold.
fn number(text: &str) -> Option<Scalar> {
    let digits = match text.as_bytes().first()? {
        b'0'..=b'9' | b'+' | b'-' => text.replace('_', ""),
        // Here Go takes an underscore only between digits.
        b'.' if text.split('_').all(|part| part.ends_with(|last: char| last.is_ascii_digit()))
            && text
                .split('_')
                .skip(1)
                .all(|part| part.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            text.replace('_', "")
        }
        _ => return None,
    };
    let float = || digits.parse().ok().filter(|number: &f64| number.is_finite());
    integer(&digits).map(Scalar::Integer).or_else(|| float().map(Scalar::Float))
}

fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.starts_with('+') {
        return None;
    }
    let size = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let number = if text.starts_with('-') { -size } else { size };
    let has_sign = unsigned.len() < text.len();
    (!has_sign || i64::try_from(number).is_ok()).then_some(number)
}

/// Go's `%g`.
fn float_key(number: f32) -> String {
    let scientific = format!("{number:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((_, -4..=5)) => number.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => scientific.replace("inf", ".inf"),
    }
}
