//! Where in a document something is wrong.

use std::fmt;

use serde::{Deserialize, de::IgnoredAny};

pub struct Fault {
    /// Such as `spec.containers[0].env`. Empty if the reason names no place.
    pub path: String,
    /// In serde's words, which may quote the value.
    pub reason: String,
}

/// Keeping track of the path is slow, so it is done only after a first reading has failed.
pub fn read_or_locate<'a, T: Deserialize<'a>>(document: &'a str) -> Result<T, Fault> {
    serde_json::from_str(document).or_else(|_| {
        serde_json::from_str::<IgnoredAny>(document)
            .map_err(|error| format!("it is not JSON: {error}"))?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(document)).map_err(
            |error| {
                let (path, words) = (error.path().to_string(), error.inner().to_string());
                let reason = words.rsplit_once(" at line ").map_or(&*words, |(reason, _)| reason);
                Fault {
                    path: path.trim_start_matches('.').escape_debug().to_string(),
                    reason: reason.to_owned(),
                }
            },
        )
    })
}

impl<Reason: Into<String>> From<Reason> for Fault {
    fn from(reason: Reason) -> Self {
        Fault { path: String::new(), reason: reason.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.path.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", self.path, self.reason)
    }
}
