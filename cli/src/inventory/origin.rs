//! Where an object stands in the input.

use pod_credentials_policy::{CheckId, allow};
use serde_json::Value;

use super::Timing;
use crate::{
    json::annotation,
    report::{Finding, Identity, JudgedObject, Place},
};

#[derive(Clone)]
pub struct Origin {
    pub identity: Identity,
    pub place: Place,
    pub timing: Timing,
    /// The checks that its `allow` annotation names.
    pub allowed: Box<[CheckId]>,
}

impl Origin {
    /// For an object that is no manifest, whose annotations are the policy's affair.
    pub fn plain(identity: Identity, place: Place) -> Self {
        Origin { identity, place, timing: Timing::default(), allowed: Box::default() }
    }

    /// `true` is for an emergency at admission, and would hide every later mistake here.
    pub fn of_a_manifest(identity: Identity, place: Place, object: &Value) -> Self {
        let ids = annotation(object, allow::ALLOW).unwrap_or_default().split(',');
        let allowed = ids.filter_map(|id| id.trim().parse().ok()).collect();
        Origin { identity, place, timing: Timing::of(object), allowed }
    }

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
    pub fn judged(&self, mut findings: Vec<Finding>) -> Option<JudgedObject> {
        findings.retain(|finding| !self.allowed.contains(&finding.check));
        (!findings.is_empty())
            .then(|| JudgedObject::new(self.identity.clone(), self.place.clone(), findings))
    }

    /// Such as `ExternalSecret "db" at k8s/db.yaml:1`.
    pub fn in_words(&self) -> String {
        let (Identity { kind, name, .. }, place) = (&self.identity, self.place.to_string());
        format!("{kind} {name:?} at {}", place.trim_end_matches(": "))
    }
}
