//! Where an object stands in the input.

use super::Timing;
use crate::report::{Finding, Identity, JudgedObject, Place};

#[derive(Clone)]
pub struct Origin {
    pub identity: Identity,
    pub place: Place,
    pub timing: Timing,
}

impl Origin {
    /// The name of the outermost chart, if Helm has told it.
    pub fn chart(&self) -> Option<&str> {
        self.place.template.as_deref()?.split('/').next()
    }

    /// What is of another release may be applied at any time.
    pub fn is_released_with(&self, other: &Origin) -> bool {
        let labels = self.timing.release.as_ref().zip(other.timing.release.as_ref());
        self.chart() == other.chart() && labels.is_none_or(|(own, others)| own == others)
    }

    /// An object that is no workload is reported only if it has a finding.
    pub fn judged(&self, findings: Vec<Finding>) -> Option<JudgedObject> {
        (!findings.is_empty())
            .then(|| JudgedObject::new(self.identity.clone(), self.place.clone(), findings))
    }

    /// Such as `ExternalSecret "db" at k8s/db.yaml:1`.
    pub fn in_words(&self) -> String {
        let (Identity { kind, name, .. }, place) = (&self.identity, self.place.to_string());
        format!("{kind} {name:?} at {}", place.trim_end_matches(": "))
    }
}
