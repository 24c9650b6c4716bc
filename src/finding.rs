//! What is reported.

use std::borrow::Cow;

use serde::Serialize;

use crate::{
    check_id::CheckId, defect::Standing, impact::Impact, reason::Reason, subject::Subject,
};

/// One thing that is wrong. No field holds a Secret's value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub check: CheckId,
    pub subject: Subject,
    /// One sentence that names the object and what is wrong.
    pub problem: String,
    /// What to do, in sentences.
    pub fix: Cow<'static, str>,
    /// A command that can be pasted into a shell once its capitalised placeholders are filled in.
    pub command: Option<String>,
    /// A sentence on what the repair changes, if one fixes this.
    pub repair: Option<Cow<'static, str>>,
    /// The object that does not exist, if its arrival could fix this.
    pub absent: Option<Subject>,
    /// What it does to the pod, unless that is repaired.
    pub impact: Impact,
    pub standing: Standing,
    pub outcome: Outcome,
    /// Why it did not get the request rejected, if it is neither rejected nor repaired.
    pub(crate) reason: Option<Reason>,
}

/// What comes of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Warned,
    Repaired,
    /// Of a workload.
    PodsWillBeRepaired,
    /// Under `warnOnly`, or in the phase `validate-as-repaired`.
    WouldRepair,
    Rejected,
    /// Of a workload that is itself admitted.
    PodsWillBeRejected,
    /// Under `warnOnly`, or of a dry run whose real request would be rejected.
    WouldReject,
}

/// What a finding does to the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Warn,
    Repair,
    Reject,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Warn => "warn",
            Level::Repair => "repair",
            Level::Reject => "reject",
        }
    }
}

impl Outcome {
    pub fn level(self) -> Level {
        match self {
            Outcome::Rejected => Level::Reject,
            Outcome::Repaired | Outcome::PodsWillBeRepaired => Level::Repair,
            _ => Level::Warn,
        }
    }

    /// Whether a pod is refused, now or later, or would be if this were in earnest.
    pub(crate) fn is_a_refusal(self) -> bool {
        matches!(self, Outcome::Rejected | Outcome::PodsWillBeRejected | Outcome::WouldReject)
    }

    /// How the finding's line in a reply begins, after the id.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Outcome::Warned | Outcome::Rejected => "",
            Outcome::Repaired => "Repaired: ",
            Outcome::PodsWillBeRepaired => "Pods will be repaired: ",
            Outcome::WouldRepair => "Would repair: ",
            Outcome::PodsWillBeRejected => "Pods will be rejected: ",
            Outcome::WouldReject => "Would reject: ",
        }
    }
}

impl Finding {
    /// All of its text, as [`Line::text`](crate::Line::text) would have it if nothing were cut.
    pub fn message(&self) -> String {
        let label = if self.outcome.level() == Level::Repair { "" } else { self.outcome.label() };
        format!("{label}{}", self.sentences().concat())
    }

    /// What is wrong, what to do or what was done, and the command. A warning may lose the last two.
    pub(crate) fn sentences(&self) -> [String; 3] {
        let doubt = if self.standing == Standing::Unconfirmed { "Unconfirmed: " } else { "" };
        let command = self.command.as_ref().filter(|_| self.repair.is_none());
        [
            format!("{doubt}{}", self.problem),
            format!(" {}", self.repair.as_deref().unwrap_or(&self.fix)),
            command.map(|command| format!(" Run: {command}")).unwrap_or_default(),
        ]
    }
}
