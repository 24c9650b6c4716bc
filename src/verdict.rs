//! All that decides what comes of a defect. The two tables here are those of docs/settings.md.

use std::borrow::Cow;

use crate::{
    check::Check,
    check_id::CheckId,
    defect::{Defect, Standing},
    finding::{Finding, Level, Outcome},
    settings::{EnforceOn, Workloads, action::Action, for_pod::Enforcement},
};

/// A defect, with what else is known of it.
pub struct Case<'a> {
    pub check: &'a Check,
    pub defect: Defect,
    /// A sentence on what the repair changes, if one mends it.
    pub repair: Option<Cow<'static, str>>,
    /// A pod of the workload's old template would be refused for it too.
    pub is_old: bool,
}

/// What is asked of the policy.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    /// A report shows neither warnings nor patches.
    Audit,
    /// A Pod that a person creates.
    Pod,
    /// A Pod that a controller creates, or a workload that has one.
    Replacement {
        is_workload: bool,
    },
    /// A workload's CREATE, or its dry run. The rest of its batch may not exist yet.
    NewWorkload,
    Update,
    /// A Secret is written or deleted.
    Secret {
        must_go_through: bool,
    },
}

/// What is the same for all the cases of a request.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub request: Request,
    pub enforcement: &'a Enforcement,
    /// Otherwise all that is unknown is expected, and is taken on trust.
    pub has_failed_lookups: bool,
}

/// `None` if the case is not reported. `is_refused` is whether any case of the request is.
fn verdict(case: &Case, circumstances: Circumstances, is_refused: bool) -> Option<Outcome> {
    let Circumstances { request, enforcement, has_failed_lookups } = circumstances;
    let Case { check, defect, .. } = case;
    let action = check.action(enforcement);
    let action_of = |id| Check::of(id).map_or(Action::Ignore, |other| other.action(enforcement));
    let may_hide_a_refusal = defect.may_hide.is_some_and(|hidden| action_of(hidden).can_reject());

    // The first table: what it does to a Pod that a person creates.
    let level = match (standing(defect, action), action) {
        _ if case.repair.is_some() => Level::Repair,
        _ if may_hide_a_refusal => Level::Reject,
        (_, Action::Ignore) => return None,
        (Standing::Unconfirmed, _) if !has_failed_lookups => return None,
        _ if defect.yields_to.is_some_and(|other| action_of(other) != Action::Ignore) => {
            return None;
        }
        // Ignoring the other check must not let this one reject in its place.
        _ if defect.yields_to.is_some() => Level::Warn,
        (Standing::Firm | Standing::PerhapsRepairable, _) if action.can_reject() => Level::Reject,
        (Standing::Harmless, Action::Reject) => Level::Reject,
        _ => Level::Warn,
    };

    // The second table: what that does to this request. The first row that fits decides.
    let on_changes = enforcement.enforce_on == EnforceOn::Changes;
    let spares_replacements = on_changes && !check.stops_replacements && !may_hide_a_refusal;
    let left_to_its_pods =
        if spares_replacements { Outcome::Warned } else { Outcome::PodsWillBeRejected };
    let outcome = match (level, request) {
        (_, Request::Audit) => return Some(Outcome::Rejected),
        (Level::Warn, _) => Outcome::Warned,
        (Level::Repair, _) if is_refused => Outcome::Warned,
        (Level::Repair, _) if request.is_about_a_workload() => Outcome::PodsWillBeRepaired,
        (Level::Repair, _) => Outcome::Repaired,
        (_, Request::Secret { must_go_through: true }) => Outcome::Warned,
        (_, Request::Secret { .. }) if check.id == CheckId::LookupFailed => Outcome::Warned,
        (_, Request::Replacement { .. }) if spares_replacements => Outcome::Warned,
        _ if request.is_about_a_workload() && enforcement.workloads != Workloads::Enforce => {
            left_to_its_pods
        }
        (_, Request::NewWorkload) if on_changes && defect.absent.is_some() => left_to_its_pods,
        _ if on_changes && case.is_old => left_to_its_pods,
        (Level::Reject, _) => Outcome::Rejected,
    };

    Some(match outcome {
        Outcome::Repaired | Outcome::PodsWillBeRepaired if enforcement.warn_only => {
            Outcome::WouldRepair
        }
        Outcome::Rejected | Outcome::PodsWillBeRejected if enforcement.warn_only => {
            Outcome::WouldReject
        }
        outcome => outcome,
    })
}

/// An action that repairs must not reject for want of something that could not be read.
fn standing(defect: &Defect, action: Action) -> Standing {
    match defect.standing {
        Standing::PerhapsRepairable if action.repairs() => Standing::Unconfirmed,
        standing => standing,
    }
}

impl Request {
    fn is_about_a_workload(self) -> bool {
        matches!(
            self,
            Request::NewWorkload | Request::Update | Request::Replacement { is_workload: true }
        )
    }
}

impl<'a> Case<'a> {
    pub fn new(check: &'a Check, defect: Defect) -> Self {
        Case { check, defect, repair: None, is_old: false }
    }
}

impl Circumstances<'_> {
    pub fn refuse(self, case: &Case) -> bool {
        verdict(case, self, false).is_some_and(Outcome::is_a_refusal)
    }

    /// The cases that are reported, in the order of their checks.
    pub fn findings(self, mut cases: Vec<Case>) -> Vec<Finding> {
        cases.sort_by_key(|case| case.check.id);
        let is_refused = cases.iter().any(|case| self.refuse(case));
        cases.into_iter().filter_map(|case| self.finding(case, is_refused)).collect()
    }

    fn finding(self, case: Case, is_refused: bool) -> Option<Finding> {
        let outcome = verdict(&case, self, is_refused)?;
        let standing = standing(&case.defect, case.check.action(self.enforcement));
        let Defect { subject, problem, mut cure, mut command, absent, .. } = case.defect;
        if standing == Standing::Late {
            cure = "The Secret is expected to be created or filled after the pod.".into();
            command = None;
        }
        let repair = case.repair.filter(|_| !is_refused);
        Some(Finding {
            check: case.check.id,
            subject,
            problem,
            cure,
            command,
            repair,
            absent,
            standing,
            outcome,
        })
    }
}
