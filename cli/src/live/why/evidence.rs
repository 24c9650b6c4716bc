//! What the checks and the registries say of a pod or template as it stands, with no repair.

use anyhow::{Context, Result};
use pod_credentials_policy::{
    CheckId, Defect, Inspection, PodKind, Stage, Standing, Subject, audit_pod,
};
use serde::Serialize;
use serde_json::Value;

use crate::workloads::{
    inventory::Workload,
    judge::{Judge, pulls::Pulls},
};

/// With one of these, no kubelet starts the pod, whatever the policy does.
const STOPPERS: [CheckId; 8] = [
    CheckId::ImageInvalid,
    CheckId::ImageNotFound,
    CheckId::PullDenied,
    CheckId::PullSecretUnparsable,
    CheckId::SecretEnvBinary,
    CheckId::SecretKeyMissing,
    CheckId::SecretMissing,
    CheckId::ServiceAccountMissing,
];

#[derive(Clone, Serialize)]
pub struct Explanation {
    /// `None` if it is no check's finding.
    pub check: Option<CheckId>,
    pub subject: Option<Subject>,
    pub message: String,
    #[serde(skip)]
    pub stops_a_start: bool,
}

pub struct Evidence<'a> {
    pub judge: &'a Judge<'a>,
    pub namespace: &'a str,
    /// The pod or template.
    pub json: Value,
    pub pod: Inspection,
    pub findings: Vec<Explanation>,
}

impl Explanation {
    pub fn plain(message: impl Into<String>) -> Self {
        Explanation { check: None, subject: None, message: message.into(), stops_a_start: false }
    }

    fn finding(check: CheckId, subject: Subject, message: String, standing: Standing) -> Self {
        let is_firm =
            !matches!(standing, Standing::Late | Standing::Doubtful | Standing::Unconfirmed);
        let stops_a_start = is_firm && STOPPERS.contains(&check);
        Explanation { check: Some(check), subject: Some(subject), message, stops_a_start }
    }
}

impl<'a> Evidence<'a> {
    pub fn of(judge: &'a Judge, member: &'a Workload) -> Result<Self> {
        let identity = &member.origin.identity;
        let unreadable = || format!("{identity} cannot be read");
        let kind = PodKind::named(&identity.kind).with_context(unreadable)?;
        let json = member.tree()?.pointer_mut(kind.pod).with_context(unreadable)?.take();
        let stage = if kind.is_pod() { Stage::Stored } else { Stage::Template };
        let namespace = &identity.namespace;
        let text = json.to_string();
        let pod = judge.inspect_at(stage, namespace, &text).with_context(unreadable)?;

        let pulls = Pulls::of(judge, &pod);
        let audit = audit_pod(&text, namespace, stage, &judge.policy.settings, &pulls.host());
        let checked = audit.ok().with_context(unreadable)?.findings.into_iter().map(|finding| {
            Explanation::finding(
                finding.check,
                finding.subject.clone(),
                finding.message(),
                finding.standing,
            )
        });
        let pulled = pulls.images.iter().filter_map(|pull| pulls.defect(pull));
        let pulled = pulled.map(|(check, Defect { subject, problem, cure, standing, .. })| {
            Explanation::finding(check, subject, format!("{problem} {cure}"), standing)
        });
        // The errors say what could not be read, and why.
        let findings =
            checked.chain(pulled).filter(|one| one.check != Some(CheckId::LookupFailed)).collect();
        Ok(Evidence { judge, namespace, json, pod, findings })
    }

    /// The findings of these checks.
    pub fn of_checks(&self, checks: &[CheckId]) -> Vec<Explanation> {
        let is_wanted =
            |finding: &&Explanation| finding.check.is_some_and(|check| checks.contains(&check));
        self.findings.iter().filter(is_wanted).cloned().collect()
    }
}
