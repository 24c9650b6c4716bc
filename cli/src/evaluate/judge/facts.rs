//! What is true of a pod or template as it stands, whatever the settings would do about it.

use pod_credentials_policy::{
    Actions, CheckId, Inspection, Settings, Stage, Unreadable, audit_pod, inspect,
};

use super::{Judge, pulls::Pulls};
use crate::report::Finding;

pub struct PodFacts {
    pub needs: Inspection,
    /// The findings of the policy's checks, those that the settings ignore too.
    pub audited: Vec<Finding>,
    /// The findings of `--pull`.
    pulled: Vec<Finding>,
}

impl PodFacts {
    /// `pod` is JSON.
    pub fn of(judge: &Judge, namespace: &str, pod: &str, stage: Stage) -> Result<Self, Unreadable> {
        Self::under(&judge.policy.for_facts, judge, namespace, pod, stage)
    }

    pub fn under(
        settings: &Settings,
        judge: &Judge,
        namespace: &str,
        pod: &str,
        stage: Stage,
    ) -> Result<Self, Unreadable> {
        let needs = inspect(pod, namespace, stage, &judge.policy.settings, judge.cluster)?;
        let pulls = Pulls::of(judge, &needs);
        let audit = audit_pod(pod, namespace, stage, settings, &pulls.host())?;
        let with_its_error = |finding| {
            let finding = Finding::from(finding);
            let repeats_an_error = finding.check == CheckId::LookupFailed
                && judge.cluster.cannot_read(namespace, finding.subject.as_ref());
            Finding { repeats_an_error, ..finding }
        };
        let audited = audit.findings.into_iter().map(with_its_error).collect();
        let pulled = pulls.findings(&Actions::default());
        Ok(PodFacts { needs, audited, pulled })
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.audited.iter().chain(&self.pulled)
    }

    /// Whether the API server or a registry would not tell something that the pod needs.
    pub fn is_unsure(&self) -> bool {
        self.findings().any(|finding| finding.repeats_an_error)
    }
}
