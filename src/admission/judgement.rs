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
        }
    }
}

impl Judgement {
    pub fn is_accepted(&self) -> bool {
        !self.has(Outcome::Rejected)
    }

    /// The reply for Kubewarden. If there are findings, it is also noted in the host's log.
    pub(crate) fn into_reply(self, host: &dyn Host) -> Reply {
        let mut reply = Reply::of(&self.findings);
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
