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

/// How a warning begins, after its id, if it tells of a repair to a pod or to a workload's pods.
pub(crate) const REPAIRED: &str = "Repaired: ";
pub(crate) const PODS_REPAIRED: &str = "Pods will be repaired: ";

/// One line of a reply, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line<'a> {
    pub check: &'a str,
    pub level: Level,
    pub text: &'a str,
}

/// What a finding does to the pod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warn,
    Repair,
    Reject,
}

impl Reply {
    /// The findings: first those that reject. The reply to an unreadable request has none.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let rejections = self.message.iter().flat_map(|message| message.lines());
        let rejections = rejections.map(|line| (line, Level::Reject));
        let warnings = self.warnings.iter().map(|line| (line.as_str(), Level::Warn));
        rejections.chain(warnings).filter_map(|(line, level)| {
            let (check, text) = line.strip_prefix('[')?.split_once("] ")?;
            Some(match text.strip_prefix(REPAIRED).or(text.strip_prefix(PODS_REPAIRED)) {
                Some(text) => Line { check, level: Level::Repair, text },
                None => Line { check, level, text },
            })
        })
    }

    pub(crate) fn accept(warnings: Vec<String>) -> Self {
        Reply { accepted: true, message: None, code: None, mutated_object: None, warnings }
    }

    pub(crate) fn reject(message: String, code: Option<u16>, warnings: Vec<String>) -> Self {
        Reply { accepted: false, message: Some(message), code, mutated_object: None, warnings }
    }
}
