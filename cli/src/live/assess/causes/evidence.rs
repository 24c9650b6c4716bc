//! What the checks and the registries say of a pod or template as it stands, with no repair.

use anyhow::{Context, Result};
use pod_credentials_policy::{
    CheckId, Defect, Inspection, PodKind, Stage, Standing, Subject, SubjectKind, audit_pod,
};
use serde::Serialize;
use serde_json::Value;

use crate::{
    evaluate::judge::{Judge, pulls::Pulls},
    inventory::Workload,
    live::assess::times::LivePod,
    report::Finding,
};

/// With one of these, no kubelet starts the pod, whatever the policy does.
const STOPPERS: [CheckId; 9] = [
    CheckId::ImageInvalid,
    CheckId::ImageNotFound,
    CheckId::PullDenied,
    CheckId::PullSecretRequired,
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
    /// Why it does, where its message does not say so.
    #[serde(skip)]
    pub reason: Option<String>,
    #[serde(skip)]
    pub blames_credentials: bool,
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
        let (check, subject, reason) = Default::default();
        Explanation {
            check,
            subject,
            message: message.into(),
            stops_a_start: false,
            reason,
            blames_credentials: false,
        }
    }

    pub fn blame(message: impl Into<String>) -> Self {
        Explanation { blames_credentials: true, ..Explanation::plain(message) }
    }

    fn finding(check: CheckId, subject: Subject, message: String, standing: Standing) -> Self {
        let is_firm =
            !matches!(standing, Standing::Late | Standing::Doubtful | Standing::Unconfirmed);
        Explanation {
            check: Some(check),
            subject: Some(subject),
            stops_a_start: is_firm && STOPPERS.contains(&check),
            blames_credentials: ![CheckId::ImageInvalid, CheckId::ImageNotFound].contains(&check),
            ..Explanation::plain(message)
        }
    }

    pub fn stopping_a_start(self, reason: &str) -> Self {
        let message = format!("{reason} {}", self.message);
        Explanation { message, stops_a_start: true, reason: Some(reason.to_owned()), ..self }
    }

    pub fn is_about_the_same_as(&self, other: &Explanation) -> bool {
        (self.check, &self.subject) == (other.check, &other.subject)
    }

    pub fn is_of(&self, finding: &Finding) -> bool {
        (self.check, &self.subject) == (Some(finding.check), &finding.subject)
    }
}

impl<'a> Evidence<'a> {
    pub fn of(judge: &'a Judge, member: &'a Workload) -> Result<Self> {
        let identity = &member.origin.identity;
        let unreadable = || format!("{identity} cannot be read");
        let kind = PodKind::named(&identity.kind).with_context(unreadable)?;
        let json = member.tree()?.pointer_mut(kind.pod).with_context(unreadable)?.take();
        Self::of_pod(
            judge,
            member,
            json,
            if kind.is_pod() { Stage::Stored } else { Stage::Template },
        )
    }

    /// `json` takes the place of the member's own pod or template.
    pub fn of_pod(
        judge: &'a Judge,
        member: &'a Workload,
        json: Value,
        stage: Stage,
    ) -> Result<Self> {
        let identity = &member.origin.identity;
        let unreadable = || format!("{identity} cannot be read");
        let namespace = &identity.namespace;
        let text = json.to_string();
        let pod = judge.inspect_at(stage, namespace, &text).with_context(unreadable)?;

        let pulls = Pulls::of(judge, &pod);
        let audit = audit_pod(&text, namespace, stage, &judge.policy.settings, &pulls.host());
        let checked = audit.ok().with_context(unreadable)?.findings.into_iter().map(|finding| {
            let (check, standing) = (finding.check, finding.standing);
            let explanation =
                Explanation::finding(check, finding.subject.clone(), finding.message(), standing);
            // An absent token Secret is reported under this check, and cannot be mounted either.
            let lacks_a_volume = check == CheckId::TokenSecretInvalid
                && finding.absent.is_some()
                && standing == Standing::Firm;
            Explanation {
                stops_a_start: explanation.stops_a_start || lacks_a_volume,
                ..explanation
            }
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

    pub fn of_an_image(&self, check: CheckId, image: &str) -> Vec<Explanation> {
        let mut findings = self.of_checks(&[check]);
        findings.retain(|finding| finding.subject == Some(Subject::image(image)));
        findings
    }

    pub fn has_a_login_for(&self, image: &str) -> bool {
        self.pod.images.iter().any(|own| own.name == image && !own.logins.is_empty())
    }

    pub fn live_pod(&self) -> LivePod<'_> {
        LivePod {
            cluster: self.judge.cluster,
            namespace: self.namespace,
            json: &self.json,
            needs: &self.pod,
        }
    }

    /// Whether a pod that is made from this template would be free of what ails the old one.
    pub fn mends(&self, cause: &Explanation, old: &Evidence) -> bool {
        let Some(Subject { kind, name, key, .. }) =
            cause.subject.as_ref().filter(|_| cause.check.is_some())
        else {
            return false;
        };
        let was_found = old.findings.iter().any(|finding| finding.is_about_the_same_as(cause));
        let is_found = self.findings.iter().any(|finding| finding.is_about_the_same_as(cause));
        // Where only the kubelet has told the fault, the template must differ in what that is about.
        let differs = match kind {
            SubjectKind::Image => {
                self.pod.images.iter().all(|image| image.name != *name)
                    || self.pod.pull_secrets.iter().any(|new| !old.pod.pull_secrets.contains(new))
            }
            _ => !self
                .pod
                .references
                .iter()
                .any(|one| one.secret == *name && key.iter().all(|key| one.keys.contains(key))),
        };
        !is_found && (was_found || differs)
    }
}
