//! The answer to Kubewarden.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::limits;
use crate::finding::{Finding, Level, Outcome};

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
    /// All other findings. A last line says so if the request is admitted, but no pod will start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// For the API server's audit log: `checks` has the ids of all findings, and `impact` the gravest.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub audit_annotations: BTreeMap<String, String>,
}

/// One line of a reply, taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line<'a> {
    pub check: &'a str,
    pub level: Level,
    pub text: &'a str,
}

impl Reply {
    /// The findings: first those that reject. The reply to an unreadable request has none.
    /// They may be cut: [`judge`](crate::judge) gives them whole, as data.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let rejections = self.message.iter().flat_map(|message| message.lines());
        let rejections = rejections.map(|line| (line, Level::Reject));
        let warnings = self.warnings.iter().map(|line| (line.as_str(), Level::Warn));
        rejections.chain(warnings).filter_map(|(line, level)| {
            let (check, text) = line.strip_prefix('[')?.split_once("] ")?;
            let repairs = [Outcome::Repaired, Outcome::PodsWillBeRepaired];
            Some(match repairs.iter().find_map(|outcome| text.strip_prefix(outcome.label())) {
                Some(text) => Line { check, level: Level::Repair, text },
                None => Line { check, level, text },
            })
        })
    }

    /// `object` goes before the text of each warning, and `last_warning` after all of them.
    pub(crate) fn of(findings: &[Finding], object: &str, last_warning: Option<String>) -> Self {
        let (rejections, warnings): (Vec<&Finding>, Vec<&Finding>) =
            findings.iter().partition(|finding| finding.outcome == Outcome::Rejected);
        Reply {
            accepted: rejections.is_empty(),
            message: (!rejections.is_empty()).then(|| limits::message(&rejections)),
            code: None,
            mutated_object: None,
            warnings: limits::warnings(&warnings, object, last_warning),
            audit_annotations: BTreeMap::new(),
        }
    }
}
