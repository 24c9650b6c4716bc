//! The answer to Kubewarden.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// Kubewarden's `ValidationResponse`, but with the repaired pod kept as text, so that every field
/// that the repair does not touch stays as it came.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reply {
    pub accepted: bool,
    /// The findings that reject, one a line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// 400 for an unreadable request, and 500 for an audit that could not be completed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutated_object: Option<Box<RawValue>>,
    /// All other findings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Reply {
    pub(crate) fn accept(warnings: Vec<String>) -> Self {
        Reply { accepted: true, message: None, code: None, mutated_object: None, warnings }
    }

    pub(crate) fn reject(message: String, code: Option<u16>, warnings: Vec<String>) -> Self {
        Reply { accepted: false, message: Some(message), code, mutated_object: None, warnings }
    }
}
