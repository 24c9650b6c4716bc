//! All that decides what comes of a defect. The two tables here are those of docs/settings.md.

use std::borrow::Cow;

use crate::{
    check::Check,
    check_id::CheckId,
    defect::{Defect, Standing},
    finding::{Finding, Level, Outcome},
    impact::Impact,
    settings::{EnforceOn, Workloads, action::Action, for_pod::Enforcement},
};

/// A defect, with what else is known of it.
pub struct Case<'a> {
    pub check: &'a Check,
    pub defect: Defect,
    /// A sentence on what the repair changes, if one mends it.
    pub repair: Option<Cow<'static, str>>,
    /// It counted against the workload's old template too.
    pub is_old: bool,
}

/// What is asked of the policy.
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    /// A report shows neither warnings nor patches.
    Audit,
    Pod,
    /// The rest of its batch may not exist yet.
    NewWorkload,
    Update,
    /// A Secret is written or deleted.
    Secret {
        must_go_through: bool,
    },
}

/// Why a refusal might do more harm than good.
#[derive(Clone, Copy, Default)]
pub struct Excuses {
    /// It has a controller, or is a Pod that a ServiceAccount or Helm creates.
    pub is_made_by_a_program: bool,
    /// It updates a workload that is not working, so someone is mending that, or rolling back.
    pub is_a_rescue: bool,
    /// Its author has annotated it.
    pub is_allowed: bool,
    /// Flux tries a whole batch before it applies any of it.
    pub is_a_dry_run: bool,
}

/// What is the same for all the cases of a request.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub request: Request,
    pub excuses: Excuses,
    pub enforcement: &'a Enforcement,
    /// Otherwise all that is unknown is expected, and is taken on trust.
    pub has_failed_lookups: bool,
}

/// `None` if the case is not reported. `is_refused` is whether any case of the request is.
fn verdict(case: &Case, circumstances: Circumstances, is_refused: bool) -> Option<Outcome> {
    let Circumstances { request, enforcement, .. } = circumstances;
    let outcome = match (level(case, circumstances)?, request) {
        (_, Request::Audit) => return Some(Outcome::Rejected),
        (Level::Warn, _) => Outcome::Warned,
        (Level::Repair, _) if is_refused => Outcome::Warned,
        (Level::Repair, _) if request.is_about_a_workload() => Outcome::PodsWillBeRepaired,
        (Level::Repair, _) => Outcome::Repaired,
        (Level::Reject, _) => who_is_refused(case, circumstances),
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

/// The first table: the most that the finding can do. The first row that fits decides.
fn level(case: &Case, circumstances: Circumstances) -> Option<Level> {
    let Circumstances { enforcement, has_failed_lookups, .. } = circumstances;
    let (defect, action) = (&case.defect, case.check.action(enforcement));
    let is_reported = |other: CheckId| action_of(other, enforcement) != Action::Ignore;
    Some(match (standing(defect, action), action) {
        _ if case.repair.is_some() => Level::Repair,
        _ if may_hide_a_refusal(defect, enforcement) => Level::Reject,
        (_, Action::Ignore) => return None,
        (Standing::Unconfirmed, _) if !has_failed_lookups => return None,
        _ if defect.yields_to.is_some_and(is_reported) => return None,
        // Ignoring the other check must not let this one reject in its place.
        _ if defect.yields_to.is_some() => Level::Warn,
        (Standing::Firm | Standing::PerhapsRepairable, _) if action.can_reject() => Level::Reject,
        (Standing::Harmless, Action::Reject) => Level::Reject,
        _ => Level::Warn,
    })
}

/// The second table: what a finding that can reject does to this request. Every row but the last
/// is a reason to spare it.
fn who_is_refused(case: &Case, circumstances: Circumstances) -> Outcome {
    let Circumstances { request, excuses, enforcement, .. } = circumstances;
    let Case { check, defect, .. } = case;
    let (action, is_workload) = (check.action(enforcement), request.is_about_a_workload());
    let on_changes = circumstances.is_on_changes(check);

    let needs_certainty = action == Action::RejectUpdates
        || (action == Action::FixOrReject && on_changes && is_workload);
    let is_fatal = (check.stops_replacements && !defect.rests_on_a_selector)
        || may_hide_a_refusal(defect, enforcement);
    let is_allowed = excuses.is_allowed
        && enforcement.enforce_on == EnforceOn::Changes
        && !defect.bears_on_a_forbidden_token;
    let is_excused = excuses.is_made_by_a_program || excuses.is_a_rescue || is_allowed;
    let is_absent = defect.absent.is_some();
    let may_follow = case.is_about_an_absence();
    let left_to_its_pods =
        if on_changes && !is_fatal { Outcome::Warned } else { Outcome::PodsWillBeRejected };

    match request {
        Request::Secret { must_go_through: true } => Outcome::Warned,
        Request::Secret { .. } if check.id == CheckId::LookupFailed => Outcome::Warned,
        _ if needs_certainty && !defect.is_certain => Outcome::Warned,
        _ if is_workload && enforcement.workloads != Workloads::Enforce => left_to_its_pods,
        _ if !on_changes => Outcome::Rejected,
        _ if is_excused && !is_fatal => Outcome::Warned,
        Request::NewWorkload if is_absent => left_to_its_pods,
        Request::Update if case.is_old => left_to_its_pods,
        _ if is_workload && excuses.is_a_dry_run && may_follow => Outcome::WouldReject,
        _ => Outcome::Rejected,
    }
}

fn action_of(id: CheckId, enforcement: &Enforcement) -> Action {
    Check::of(id).map_or(Action::Ignore, |check| check.action(enforcement))
}

fn may_hide_a_refusal(defect: &Defect, enforcement: &Enforcement) -> bool {
    defect.may_hide.is_some_and(|hidden| action_of(hidden, enforcement).can_reject())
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
        matches!(self, Request::NewWorkload | Request::Update)
    }
}

impl<'a> Case<'a> {
    pub fn new(check: &'a Check, defect: Defect) -> Self {
        Case { check, defect, repair: None, is_old: false }
    }

    /// An absent Secret, account or key may yet be applied after the workload.
    pub fn is_about_an_absence(&self) -> bool {
        self.defect.absent.is_some() || self.check.id == CheckId::SecretKeyMissing
    }
}

impl Circumstances<'_> {
    /// `reject-updates` is about changes, whatever `enforceOn` says.
    pub fn is_on_changes(self, check: &Check) -> bool {
        self.enforcement.enforce_on == EnforceOn::Changes
            || check.action(self.enforcement) == Action::RejectUpdates
    }

    /// Whether it could get some request refused.
    pub fn counts(self, case: &Case) -> bool {
        level(case, self) == Some(Level::Reject)
    }

    /// Whether it gets this request refused, or its pods, or would do so.
    pub fn refuse(self, case: &Case) -> bool {
        verdict(case, self, false).is_some_and(Outcome::is_a_refusal)
    }

    pub fn reject(self, case: &Case) -> bool {
        verdict(case, self, false) == Some(Outcome::Rejected)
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
        let impact = match standing {
            Standing::Unconfirmed => Impact::Unknown,
            _ => case.defect.impact.unwrap_or(case.check.impact),
        };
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
            impact,
            standing,
            outcome,
        })
    }
}
