//! Saying why a request cannot be read, without quoting it: a pod may hold passwords.

use std::fmt;

use crate::json::Fault;

/// Why a request cannot be judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unreadable {
    /// Such as `request.object.spec.containers[0].env`. Empty if the reason names no place.
    pub path: String,
    pub reason: String,
}

impl Unreadable {
    pub(crate) fn because(reason: &str) -> Self {
        Unreadable { path: String::new(), reason: reason.to_owned() }
    }
}

impl From<Fault> for Unreadable {
    fn from(Fault { path, reason }: Fault) -> Self {
        // serde's `invalid type: string "...", expected a map` quotes the value.
        let start = reason.rfind(", expected ").map_or(0, |comma| comma + 2);
        Unreadable { path, reason: reason[start..].to_owned() }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let colon = if self.path.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", self.path, self.reason)
    }
}

impl std::error::Error for Unreadable {}
