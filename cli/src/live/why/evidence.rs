//! What the checks and the registries say of a pod or template as it stands, with no repair.

use anyhow::{Context, Result};
use pod_credentials_policy::{Inspection, PodKind, Stage, Standing, Subject};
use serde::Serialize;
use serde_json::{Value, json};

use crate::workloads::{
    inventory::Workload,
    judge::{Defect, Judge, Weight, pulls::Pulls},
};

/// With one of these, no kubelet starts the pod, whatever the policy does.
const STOPPERS: [&str; 8] = [
    "image-invalid",
    "image-not-found",
    "pull-denied",
    "pull-secret-unparsable",
    "secret-env-binary",
    "secret-key-missing",
    "secret-missing",
    "service-account-missing",
];

#[derive(Clone, Serialize)]
pub struct Explanation {
    /// `None` if it is no check's finding.
    pub check: Option<&'static str>,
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

    fn finding(check: &'static str, subject: Subject, message: String, is_firm: bool) -> Self {
        let stops_a_start = is_firm && STOPPERS.contains(&check);
        Explanation { check: Some(check), subject: Some(subject), message, stops_a_start }
    }
}

impl<'a> Evidence<'a> {
    pub fn of(judge: &'a Judge, member: &'a Workload) -> Result<Self> {
        let identity = &member.origin.identity;
        let unreadable = || format!("{identity} cannot be read");
        let kind = PodKind::named(&identity.kind).with_context(unreadable)?;
        let mut object = member.tree()?;
        // The policy would pass what has finished, and leave to its owner what is owned.
        object["status"].take();
        if !kind.is_pod() {
            object["metadata"]["ownerReferences"].take();
        }
        let json = object.pointer(kind.pod).with_context(unreadable)?.clone();
        let stage = if kind.is_pod() { Stage::Stored } else { Stage::Template };
        let namespace = &identity.namespace;
        let pod = judge.inspect_at(stage, namespace, &json.to_string()).with_context(unreadable)?;

        let pulls = Pulls::of(judge, &pod);
        let request = kind.request(namespace, "", &object);
        let audit = json!({"request": request, "settings": judge.policy.for_pods}).to_string();
        let audit = pod_credentials_policy::judge(audit.as_bytes(), &pulls.host());
        let checked = audit.ok().with_context(unreadable)?.findings.into_iter().map(|finding| {
            let is_firm = !matches!(finding.standing, Standing::Late | Standing::Unconfirmed);
            Explanation::finding(finding.check, finding.subject.clone(), finding.message(), is_firm)
        });
        let pulled = pulls.images.iter().filter_map(|pull| pulls.defect(pull));
        let pulled = pulled.map(|(check, weight, Defect { subject, problem, cure })| {
            Explanation::finding(
                check,
                subject,
                format!("{problem} {cure}"),
                weight == Weight::Firm,
            )
        });
        // The errors say what could not be read, and why.
        let findings =
            checked.chain(pulled).filter(|one| one.check != Some("lookup-failed")).collect();
        Ok(Evidence { judge, namespace, json, pod, findings })
    }

    /// The findings of these checks.
    pub fn of_checks(&self, checks: &[&str]) -> Vec<Explanation> {
        let is_wanted =
            |finding: &&Explanation| finding.check.is_some_and(|check| checks.contains(&check));
        self.findings.iter().filter(is_wanted).cloned().collect()
    }
}
