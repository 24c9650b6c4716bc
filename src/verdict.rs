//! All that decides what comes of a defect. The tables here are those of docs/reference/rules.md.

use std::borrow::Cow;

use crate::{
    basis::Basis,
    check::Check,
    check_id::CheckId,
    defect::{Defect, Standing},
    ecosystem::clients::Client,
    finding::{Finding, Level, Outcome},
    impact::Impact,
    reason::Reason,
    settings::{EnforceOn, Workloads, action::Action, for_pod::Enforcement},
};

/// A defect, with what else is known of it.
pub struct Case<'a> {
    pub check: &'a Check,
    pub defect: Defect,
    /// A sentence on what the repair changes, if one fixes it.
    pub repair: Option<Cow<'static, str>>,
    /// The defect counted against the workload's old template too.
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
pub struct Excuses<'a> {
    pub client: Client,
    /// The object has a controller, or is a Pod that a ServiceAccount or a deploy tool creates.
    pub is_made_by_a_program: bool,
    /// The request updates a workload that is not working, so someone is fixing that, or rolling
    /// back.
    pub is_not_working: bool,
    /// The request creates a ReplicaSet or ReplicationController with no replicas, as Velero
    /// restores old ones.
    pub has_no_replicas: bool,
    /// The checks that the `allow` annotation names.
    pub allowed: &'a [CheckId],
    /// A dry run stores nothing, so it does not see the Secrets that are applied with it.
    pub is_a_dry_run: bool,
}

/// What is the same for all the cases of a request.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub request: Request,
    pub excuses: Excuses<'a>,
    pub enforcement: &'a Enforcement,
    /// Otherwise all that is unknown is expected, and is taken on trust.
    pub has_failed_lookups: bool,
    /// Otherwise a Pod that needs a repair has missed the mutating policy, or met its old settings.
    pub may_patch: bool,
}

/// What comes of a case.
struct Verdict {
    outcome: Outcome,
    /// Why it only warns.
    reason: Option<Reason>,
}

/// `None` if the case is not reported. `is_refused` is whether any case of the request is.
fn verdict(case: &Case, circumstances: Circumstances, is_refused: bool) -> Option<Verdict> {
    let Circumstances { request, enforcement, .. } = circumstances;
    let is_workload = request.is_about_a_workload();
    let (outcome, reason) = match level(case, circumstances)? {
        _ if request == Request::Audit => (Outcome::Rejected, None),
        Level::Warn if case.defect.standing == Standing::Late => {
            (Outcome::Warned, Some(Reason::SecretIsLate))
        }
        Level::Warn => (Outcome::Warned, Some(Reason::ActionOfTheCheck)),
        Level::Repair if is_refused => (Outcome::Warned, None),
        Level::Repair if is_workload => (Outcome::PodsWillBeRepaired, None),
        Level::Repair if circumstances.may_patch => (Outcome::Repaired, None),
        Level::Repair => (Outcome::WouldRepair, Some(Reason::RepairWasMissed)),
        Level::Reject => match reason_to_admit(case, circumstances) {
            None => (Outcome::Rejected, None),
            Some(Reason::DryRun) => (Outcome::WouldReject, Some(Reason::DryRun)),
            reason if is_workload && circumstances.reject_every_pod_for(case) => {
                (Outcome::PodsWillBeRejected, reason)
            }
            reason => (Outcome::Warned, reason),
        },
    };
    Some(match outcome {
        _ if !enforcement.warn_only || request == Request::Audit => Verdict { outcome, reason },
        Outcome::Repaired | Outcome::PodsWillBeRepaired => {
            Verdict { outcome: Outcome::WouldRepair, reason: Some(Reason::WarnOnly) }
        }
        Outcome::Rejected | Outcome::PodsWillBeRejected => {
            Verdict { outcome: Outcome::WouldReject, reason: Some(Reason::WarnOnly) }
        }
        _ => Verdict { outcome, reason },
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
        (Standing::PodStillRuns, Action::Reject) => Level::Reject,
        _ => Level::Warn,
    })
}

/// The second table: why a finding that can reject only warns. `None` if it rejects the request.
fn reason_to_admit(case: &Case, circumstances: Circumstances) -> Option<Reason> {
    let Circumstances { request, excuses, enforcement, .. } = circumstances;
    let Case { check, defect, .. } = case;
    let (action, is_workload) = (check.action(enforcement), request.is_about_a_workload());
    let stops_replacements = circumstances.reject_every_pod_for(case);

    let is_allowed = excuses.allowed.contains(&check.id)
        && enforcement.enforce_on == EnforceOn::Changes
        && !defect.bears_on_a_forbidden_token
        && (!stops_replacements || (is_workload && defect.basis > Basis::Manifest));
    // Setting one of the three checks of an absence to `reject` means that nothing is waited for.
    let waits_for_nothing = check.default == Action::RejectUpdates && action == Action::Reject;
    let client = if waits_for_nothing { Client::OneObject } else { excuses.client };

    Some(match request {
        Request::Secret { must_go_through: true } => Reason::SecretMustGoThrough,
        Request::Secret { .. } if check.id == CheckId::LookupFailed => Reason::ActionOfTheCheck,
        Request::Secret { .. } if excuses.allowed.contains(&check.id) => Reason::Annotated,
        Request::Secret { .. } => return None,
        _ if is_workload && enforcement.workloads != Workloads::Enforce => {
            Reason::WorkloadsOnlyWarn
        }
        _ if excuses.has_no_replicas => Reason::NoReplicas,
        _ if !circumstances.is_on_changes(check) => return None,
        _ if action == Action::RejectUpdates && request != Request::Update => Reason::NotAnUpdate,
        _ if is_workload && action == Action::FixOrReject && defect.image_may_be_public => {
            Reason::ImageMayBePublic
        }
        _ if excuses.is_made_by_a_program && !stops_replacements => Reason::MadeByAProgram,
        _ if excuses.is_not_working && !stops_replacements => Reason::WorkloadIsNotWorking,
        _ if is_allowed => Reason::Annotated,
        Request::NewWorkload if defect.absent.is_some() => Reason::NotAnUpdate,
        Request::Update if case.is_old => Reason::FaultIsOld,
        _ if is_workload && defect.basis > client.is_refused_up_to() => Reason::DeployMayFixIt,
        _ if excuses.is_a_dry_run && defect.basis > Basis::Manifest => Reason::DryRun,
        _ => return None,
    })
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
}

impl Circumstances<'_> {
    /// `reject-updates` is about changes, whatever `enforceOn` says.
    pub fn is_on_changes(self, check: &Check) -> bool {
        self.enforcement.enforce_on == EnforceOn::Changes
            || check.action(self.enforcement) == Action::RejectUpdates
    }

    /// Whether even the pod of a controller is rejected for it.
    fn reject_every_pod_for(self, Case { check, defect, .. }: &Case) -> bool {
        // A pod waits for an absent Secret, and a selector may choose a pod that runs well.
        let may_run = defect.absent.is_some() || defect.rests_on_a_selector;
        !self.is_on_changes(check)
            || (check.stops_replacements && !may_run)
            || may_hide_a_refusal(defect, self.enforcement)
    }

    /// Whether it could get some request refused.
    pub fn counts(self, case: &Case) -> bool {
        level(case, self) == Some(Level::Reject)
    }

    /// Whether it gets this request refused, or its pods, or would do so.
    pub fn refuse(self, case: &Case) -> bool {
        verdict(case, self, false).is_some_and(|verdict| verdict.outcome.is_a_refusal())
    }

    pub fn reject(self, case: &Case) -> bool {
        verdict(case, self, false).is_some_and(|verdict| verdict.outcome == Outcome::Rejected)
    }

    /// The cases that are reported, in the order of their checks.
    pub fn findings(self, mut cases: Vec<Case>) -> Vec<Finding> {
        cases.sort_by_key(|case| case.check.id);
        let is_refused = cases.iter().any(|case| self.refuse(case));
        cases.into_iter().filter_map(|case| self.finding(case, is_refused)).collect()
    }

    fn finding(self, case: Case, is_refused: bool) -> Option<Finding> {
        let Verdict { outcome, reason } = verdict(&case, self, is_refused)?;
        let standing = standing(&case.defect, case.check.action(self.enforcement));
        let impact = match standing {
            Standing::Unconfirmed => Impact::Unknown,
            _ => case.defect.impact.unwrap_or(case.check.impact),
        };
        let Defect { subject, problem, mut fix, mut command, absent, .. } = case.defect;
        if standing == Standing::Late {
            fix = "The Secret is expected to be created or filled after the pod.".into();
            command = None;
        }
        let repair = case.repair.filter(|_| !is_refused);
        Some(Finding {
            check: case.check.id,
            subject,
            problem,
            fix,
            command,
            repair,
            absent,
            impact,
            standing,
            outcome,
            reason,
        })
    }
}
