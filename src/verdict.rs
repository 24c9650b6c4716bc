//! Findings, the plan and the actions become the reply.

use serde_json::value::RawValue;

use crate::{
    check::{Action, Check},
    finding::{Finding, Standing},
    lines::Lines,
    reply::{PODS_REPAIRED, REPAIRED, Reply},
    settings::{Phase, Settings, Workloads},
};

/// All that is known about a pod.
#[derive(Default)]
pub struct Assessment {
    /// They describe the repaired pod, if there is one.
    pub findings: Vec<Finding>,
    /// What the repair mends, each with a sentence on how.
    pub mended: Vec<(Finding, String)>,
    pub repaired: Option<Box<RawValue>>,
}

impl Assessment {
    /// A report shows neither warnings nor patches, so every finding fails.
    pub fn audit_reply(self) -> Reply {
        if self.findings.is_empty() {
            return Reply::accept(Vec::new());
        }
        let mut lines = Lines::default();
        self.findings.iter().for_each(|finding| lines.add(finding.check, &text(finding)));
        let is_inconclusive = self.findings.iter().all(|finding| {
            finding.check == Check::LookupFailed || finding.standing == Standing::Unconfirmed
        });
        Reply::reject(lines.message(), is_inconclusive.then_some(500), Vec::new())
    }

    pub fn admission_reply(mut self, settings: &Settings, is_workload: bool) -> Reply {
        if settings.phase() == Phase::Mutate {
            self.findings.clear();
        }
        let (rejected_prefix, repaired_prefix) = match (settings.warn_only(), is_workload) {
            (true, _) => (Some("Would reject: "), "Would repair: "),
            (false, true) => (
                (settings.workloads() == Workloads::Warn).then_some("Pods will be rejected: "),
                PODS_REPAIRED,
            ),
            (false, false) => (None, REPAIRED),
        };
        let rejects = |finding: &Finding| rejects(finding, settings.action(finding.check));
        let pod_is_rejected = self.findings.iter().any(rejects);
        let (mut rejections, mut warnings) = (Lines::default(), Lines::default());
        for finding in self.findings.iter().filter(|finding| rejects(finding)) {
            match rejected_prefix {
                Some(prefix) => warnings.add(finding.check, &[prefix, &text(finding)].concat()),
                None => rejections.add(finding.check, &text(finding)),
            }
        }
        for (finding, mending) in &self.mended {
            // A pod that is rejected for something else is not repaired either.
            warnings.add(
                finding.check,
                &if pod_is_rejected {
                    text(finding)
                } else {
                    [repaired_prefix, &finding.problem, " ", mending].concat()
                },
            );
        }
        for finding in self.findings.iter().filter(|finding| !rejects(finding)) {
            warnings.add(finding.check, &text(finding));
        }
        if !rejections.is_empty() {
            return Reply::reject(rejections.message(), None, warnings.warnings());
        }
        let mutated_object = self.repaired.filter(|_| !is_workload && !settings.warn_only());
        Reply { mutated_object, ..Reply::accept(warnings.warnings()) }
    }
}

/// For a finding that no repair has mended.
fn rejects(finding: &Finding, action: Action) -> bool {
    match finding.standing {
        Standing::Binding => true,
        Standing::Firm => action.can_reject(),
        Standing::Harmless => action == Action::Reject,
        Standing::Late | Standing::Unconfirmed => false,
    }
}

fn text(Finding { problem, cure, standing, .. }: &Finding) -> String {
    match standing {
        Standing::Late => {
            [problem, " The Secret is expected to be created or filled after the pod."].concat()
        }
        Standing::Unconfirmed => ["Unconfirmed: ", problem, " ", cure].concat(),
        _ => [problem, " ", cure].concat(),
    }
}
