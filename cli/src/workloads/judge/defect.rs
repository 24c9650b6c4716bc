//! Findings that `podcreds` makes itself, which take their level from the settings like any other.

use pod_credentials_policy::{Action, Inspection, Level, Subject};

use crate::report::Finding;

/// A finding before the settings give it a level.
pub struct Defect {
    pub subject: Subject,
    pub problem: String,
    pub cure: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Firm,
    /// Something that cannot be seen from here may excuse it, so it never rejects.
    Doubtful,
}

impl Defect {
    /// `None` if the check is ignored for this pod.
    pub fn finding(self, check: &str, weight: Weight, pod: &Inspection) -> Option<Finding> {
        let (level, label) = match (pod.actions.get(check)?, weight) {
            (Action::Ignore, _) => return None,
            (Action::Reject, Weight::Firm) if pod.warn_only => (Level::Warn, "Would reject: "),
            (Action::Reject, Weight::Firm) => (Level::Reject, ""),
            _ => (Level::Warn, ""),
        };
        let Defect { subject, problem, cure } = self;
        Some(Finding::new(check, level, Some(subject), format!("{label}{problem} {cure}")))
    }
}
