//! What a check is.

use crate::{
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, secret_change::SecretChange},
    impact::Impact,
    kubernetes::account::Account,
    lookup::Lookups,
    repair::Repair,
    settings::{action::Action, for_pod::Enforcement},
};

/// A check, with its entry in the manual. The prose is Markdown.
#[derive(Clone, Copy)]
pub struct Check {
    pub id: CheckId,
    /// What its findings do to the pod. A single finding can differ.
    pub impact: Impact,
    pub default: Action,
    pub topic: Topic,
    /// One sentence.
    pub summary: &'static str,
    pub symptom: &'static str,
    pub cause: &'static str,
    pub fix: &'static str,
    /// What its repair does. Empty if it has none.
    pub repair_summary: &'static str,
    #[doc(hidden)]
    pub repair: Option<Repair>,
    /// The check finds what no node could run, or what is forbidden. So it rejects the pod of a
    /// controller even under `enforceOn: changes`.
    pub stops_replacements: bool,
    #[doc(hidden)]
    pub find: Find,
}

/// A section of the manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    PullSecrets,
    Images,
    Secrets,
    Tokens,
    Lookups,
    /// Checks of `phase: secrets`.
    SecretRequests,
    /// Checks that only `podcreds` runs.
    CommandLine,
}

/// What a check looks at, which also decides when it runs.
#[derive(Clone, Copy)]
pub enum Find {
    InPod(fn(&Facts) -> Vec<Defect>),
    /// The account is read for it only if somebody would hear of the finding.
    InAccount(fn(&Facts, &Account) -> Vec<Defect>),
    /// After the others, since registries are the slowest to answer.
    InRegistries(fn(&Facts) -> Vec<Defect>),
    /// Last, when every question has been asked. It is told whether the pod may have no token.
    InFailures(fn(&Lookups, bool) -> Vec<Defect>),
    InSecretChange(fn(&SecretChange) -> Vec<Defect>),
    /// `podcreds` has the function.
    Elsewhere,
}

impl Check {
    /// A check must state these two. Unless it says otherwise, it warns, and has no repair.
    #[doc(hidden)]
    pub const fn new(id: CheckId, impact: Impact) -> Check {
        Check {
            id,
            impact,
            default: Action::Warn,
            topic: Topic::CommandLine,
            summary: "",
            symptom: "",
            cause: "",
            fix: "",
            repair_summary: "",
            repair: None,
            stops_replacements: false,
            find: Find::Elsewhere,
        }
    }

    /// The actions that the settings may give it.
    pub fn actions(&self) -> &'static [Action] {
        use Action::{Fix, FixOrReject, Ignore, Reject, RejectUpdates, Warn};
        match (self.repair, self.default) {
            (Some(_), _) => &[Ignore, Warn, Reject, Fix, FixOrReject],
            (None, RejectUpdates) => &[Ignore, Warn, RejectUpdates, Reject],
            (None, _) => &[Ignore, Warn, Reject],
        }
    }

    pub(crate) fn action(&self, enforcement: &Enforcement) -> Action {
        enforcement.actions.get(&self.id).copied().unwrap_or(self.default)
    }
}
