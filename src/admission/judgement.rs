//! All that is concluded about a request, and its trace.

use serde::Serialize;
use serde_json::value::RawValue;

use super::reply::Reply;
use crate::{
    check_id::CheckId,
    defect::Standing,
    finding::{Finding, Level, Outcome},
    impact::Impact,
    kubernetes::pod::Metadata,
    lookup::host::Host,
    reason::Reason,
    words::Quoted,
};

/// All that is concluded about a request.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Judgement {
    /// Whole, and in the order of the checks.
    pub findings: Vec<Finding>,
    /// The Pod to admit in place of the one that was sent.
    pub repaired_pod: Option<Box<RawValue>>,
    pub(crate) trace: Trace,
}

/// The request, as the log names it.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Trace {
    namespace: String,
    kind: &'static str,
    name: String,
    /// As `KIND/NAME`.
    owner: Option<String>,
    dry_run: bool,
    #[serde(skip)]
    is_audit: bool,
    /// The warnings end up in the client's log, among those about other objects.
    #[serde(skip)]
    pub goes_to_a_log: bool,
}

#[derive(Serialize)]
struct LogEntry<'a> {
    level: &'static str,
    message: &'static str,
    outcome: &'static str,
    impact: Impact,
    checks: &'a str,
    #[serde(flatten)]
    trace: &'a Trace,
}

impl Trace {
    pub fn new(
        namespace: &str,
        kind: &'static str,
        object: &Metadata,
        dry_run: bool,
        is_audit: bool,
    ) -> Self {
        // A mutating policy sees names before the API server has checked their length.
        let short = |name: &str| name[..name.floor_char_boundary(253)].to_owned();
        Trace {
            namespace: namespace.to_owned(),
            kind,
            name: short(if object.name.is_empty() { &object.generate_name } else { &object.name }),
            owner: object.workload().map(|(kind, name)| format!("{}/{}", short(kind), short(name))),
            dry_run,
            is_audit,
            goes_to_a_log: false,
        }
    }

    /// What begins a warning, if its reader could not tell the object otherwise.
    fn object_in_warnings(&self) -> String {
        // A warning is short, and most of it must be left for the finding.
        const LONGEST_NAME: usize = 63;
        if !self.goes_to_a_log {
            return String::new();
        }
        let name = &self.name[..self.name.floor_char_boundary(LONGEST_NAME)];
        format!("{} {}: ", self.kind, Quoted(&format!("{}/{name}", self.namespace)))
    }
}

impl Judgement {
    pub fn is_accepted(&self) -> bool {
        !self.has(Outcome::Rejected)
    }

    /// The reply for Kubewarden. If there are findings, it is also noted in the host's log.
    pub(crate) fn into_reply(self, host: &dyn Host) -> Reply {
        let object = self.trace.object_in_warnings();
        let last_warning =
            self.why_blocked_pods_are_admitted().map(|words| object.clone() + &words);
        let mut reply = Reply::of(&self.findings, &object, last_warning);
        if !self.findings.is_empty() {
            let mut ids: Vec<&str> =
                self.findings.iter().map(|finding| finding.check.name()).collect();
            ids.dedup();
            let checks = ids.join(",");
            let (outcome, impact) = (self.outcome_in_the_log(), self.gravest_impact());
            let entry = LogEntry {
                level: "info",
                message: "pod-credentials",
                outcome,
                impact,
                checks: &checks,
                trace: &self.trace,
            };
            host.log(&serde_json::to_vec(&entry).unwrap_or_default());
            reply.audit_annotations.insert("checks".to_owned(), checks);
            reply.audit_annotations.insert("impact".to_owned(), impact.name().to_owned());
            reply.code = self.is_an_inconclusive_audit().then_some(500);
        }
        Reply { mutated_object: self.repaired_pod, ..reply }
    }

    fn has(&self, outcome: Outcome) -> bool {
        self.findings.iter().any(|finding| finding.outcome == outcome)
    }

    /// `None` if the request is rejected, or if nothing keeps its pods from starting.
    fn why_blocked_pods_are_admitted(&self) -> Option<String> {
        if !self.is_accepted() {
            return None;
        }
        let blocking = self.findings.iter().filter(|finding| finding.impact == Impact::BlocksStart);
        let admitted = blocking.filter_map(|finding| Some((finding.check, finding.reason?)));
        // A late Secret is expected to come, so any other fault matters more.
        let (check, reason) = admitted.min_by_key(|(_, reason)| *reason == Reason::SecretIsLate)?;
        let pods = if self.trace.kind == "Pod" { "The pod" } else { "New pods" };
        let until = match reason {
            Reason::SecretIsLate => "the Secret is there".to_owned(),
            _ => format!("{check} is fixed"),
        };
        let because = reason.words();
        Some(format!(
            "{pods} will not start until {until}. The request was admitted because {because}."
        ))
    }

    /// A fault that is repaired does nothing to the pod.
    fn gravest_impact(&self) -> Impact {
        let left = self.findings.iter().filter(|finding| finding.outcome.level() != Level::Repair);
        left.map(|finding| finding.impact).max().unwrap_or(Impact::None)
    }

    fn outcome_in_the_log(&self) -> &'static str {
        let gravest_first = [
            (Outcome::Rejected, if self.trace.is_audit { "audit-failed" } else { "rejected" }),
            (Outcome::WouldReject, "would-reject"),
            (Outcome::Repaired, "repaired"),
            (Outcome::WouldRepair, "would-repair"),
        ];
        gravest_first
            .iter()
            .find(|(outcome, _)| self.has(*outcome))
            .map_or("warned", |(_, word)| word)
    }

    fn is_an_inconclusive_audit(&self) -> bool {
        let is_inconclusive = |finding: &Finding| {
            finding.check == CheckId::LookupFailed || finding.standing == Standing::Unconfirmed
        };
        self.trace.is_audit && self.findings.iter().all(is_inconclusive)
    }
}
