//! What to do about a finding.

use serde::{Deserialize, Serialize};

/// What to do about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Action {
    Ignore,
    Warn,
    /// Warns, and rejects a workload's update as the table of clients says.
    RejectUpdates,
    Reject,
    Fix,
    FixOrReject,
}

impl Action {
    pub fn repairs(self) -> bool {
        matches!(self, Action::Fix | Action::FixOrReject)
    }

    pub fn can_reject(self) -> bool {
        matches!(self, Action::RejectUpdates | Action::Reject | Action::FixOrReject)
    }
}
