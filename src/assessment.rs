//! The runner: it makes the plan, and runs the checks that are not ignored.

use std::cell::LazyCell;

use serde_json::value::RawValue;

use crate::{
    check::{Check, Find},
    checks::CHECKS,
    defect::{Defect, Standing},
    facts::{
        Facts,
        pod::{Pod, Stage},
        secret_change::SecretChange,
    },
    json,
    kubernetes::pod::Object,
    lookup::Lookups,
    repair::{Plan, Repair},
    settings::{action::Action, for_pod::PodSettings},
    verdict::Case,
};

/// The repairs of each check that the annotation spells out.
const MOST_ANNOTATED: usize = 10;

/// Where the text of the pod is: in this document, at this path.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub document: &'a str,
    pub path: &'a [&'a str],
}

/// What is wanted of a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// The findings of the pod as it is.
    Judge,
    /// Only the repairs.
    Repair,
    /// The repairs, and the findings of the repaired pod.
    RepairAndJudge,
}

pub struct Assessment {
    pub cases: Vec<Case<'static>>,
    pub repaired: Option<Box<RawValue>>,
}

pub fn of_pod(
    pod: Pod,
    source: Source,
    task: Task,
    settings: &PodSettings,
    lookups: &Lookups,
) -> serde_json::Result<Assessment> {
    let facts = Facts::new(pod, settings, lookups);
    let plan = match task {
        Task::Judge => None,
        _ => Plan::new(&facts, &repairs_with(settings, Action::repairs)),
    };
    let Some(plan) = plan else {
        let cases = if task == Task::Repair { Vec::new() } else { run_checks(&facts) };
        return Ok(Assessment { cases, repaired: None });
    };

    let mut cases = fixed_by(&plan, &facts);
    let annotation = settings.annotate.then(|| annotation(&cases));
    let repaired = plan.apply(source.document, source.path, pod.object, annotation.as_deref())?;
    if task == Task::RepairAndJudge {
        // Reading a pod is most of what a request costs, so it is not read again for its list alone.
        let reread: Option<Object> =
            plan.changes_the_token().then(|| json::read(&repaired)).transpose()?;
        let pod = Pod {
            object: reread.as_ref().unwrap_or(pod.object),
            inherits: pod.inherits || plan.new_list().is_some(),
            ..pod
        };
        cases.extend(run_checks(&facts.after_repair(pod, plan.new_list())));
    }
    Ok(Assessment { cases, repaired: Some(repaired) })
}

pub fn of_secret(change: &SecretChange) -> Vec<Case<'static>> {
    let mut cases = cases_of(turned_on(change.settings), |check| match check.find {
        Find::InSecretChange(find) => find(change),
        _ => Vec::new(),
    });
    cases.extend(failures(change.lookups, false));
    cases
}

fn run_checks(facts: &Facts) -> Vec<Case<'static>> {
    let mut cases = cases_of(turned_on(facts.settings), |check| match check.find {
        Find::InPod(find) => find(facts),
        Find::InAccount(find) if is_worth_reading_the_account(facts, check) => {
            facts.account().map(|account| find(facts, account)).unwrap_or_default()
        }
        _ => Vec::new(),
    });
    cases.extend(cases_of(turned_on(facts.settings), |check| match check.find {
        Find::InRegistries(find) => find(facts),
        _ => Vec::new(),
    }));
    excuse_what_milder_actions_hold_back(facts, &mut cases);
    if !facts.lookups.failures().is_empty() {
        cases.extend(failures(facts.lookups, facts.forbids_tokens()));
    }
    cases
}

/// Even if their check is ignored, since a failure may stand in for a defect that is not.
fn failures(lookups: &Lookups, forbids_tokens: bool) -> Vec<Case<'static>> {
    cases_of(CHECKS.iter(), |check| match check.find {
        Find::InFailures(find) => find(lookups, forbids_tokens),
        _ => Vec::new(),
    })
}

fn turned_on(settings: &PodSettings) -> impl Iterator<Item = &'static Check> {
    CHECKS.iter().filter(|check| check.action(&settings.enforcement) != Action::Ignore)
}

fn cases_of(
    checks: impl Iterator<Item = &'static Check>,
    find: impl Fn(&Check) -> Vec<Defect>,
) -> Vec<Case<'static>> {
    let mut cases = Vec::new();
    for check in checks {
        cases.extend(find(check).into_iter().map(|defect| Case::new(check, defect)));
    }
    cases
}

/// Nobody sees a warning about the pod of a controller, and few give `default` an identity.
fn is_worth_reading_the_account(facts: &Facts, check: &Check) -> bool {
    let action = check.action(&facts.settings.enforcement);
    let is_named = facts.spec().account_name() != "default";
    match facts.pod.stage {
        Stage::Template => true,
        Stage::Stored => is_named,
        Stage::Creating => {
            is_named && (facts.metadata().controller().is_none() || action.can_reject())
        }
    }
}

fn repairs_with(settings: &PodSettings, is_allowed: fn(Action) -> bool) -> Vec<Repair> {
    let allowed =
        |check: &Check| check.repair.filter(|_| is_allowed(check.action(&settings.enforcement)));
    CHECKS.iter().filter_map(allowed).collect()
}

/// The defects of the pod as it came that the plan fixes.
fn fixed_by(plan: &Plan, facts: &Facts) -> Vec<Case<'static>> {
    let mut cases = cases_of(CHECKS.iter(), |check| match (check.repair, check.find) {
        (Some(repair), Find::InPod(find)) if plan.makes(repair) => find(facts),
        _ => Vec::new(),
    });
    for case in &mut cases {
        case.repair = case.check.repair.and_then(|repair| plan.change_for(repair, &case.defect));
    }
    cases.retain(|case| case.repair.is_some());
    cases
}

fn annotation(fixed: &[Case]) -> String {
    let mut lines = Vec::new();
    for cases in fixed.chunk_by(|one, other| one.check.id == other.check.id) {
        let id = cases[0].check.id;
        for Case { defect, repair, .. } in cases.iter().take(MOST_ANNOTATED) {
            lines.push(format!(
                "[{id}] {} {}",
                defect.problem,
                repair.as_deref().unwrap_or_default()
            ));
        }
        if cases.len() > MOST_ANNOTATED {
            lines.push(format!("[{id}] And {} more.", cases.len() - MOST_ANNOTATED));
        }
    }
    lines.join("\n")
}

/// The repairs of a list depend on each other. Turning one off must not get the pod rejected by the
/// check of another.
fn excuse_what_milder_actions_hold_back(facts: &Facts, cases: &mut [Case]) {
    let plan_with = |is_allowed: fn(Action) -> bool| {
        let mut allowed = repairs_with(facts.settings, is_allowed);
        allowed.retain(|repair| repair.edits_the_list());
        Plan::new(facts, &allowed).unwrap_or_default()
    };
    let is_turned_off = |check: &Check| {
        check.repair.is_some_and(Repair::edits_the_list)
            && matches!(check.action(&facts.settings.enforcement), Action::Ignore | Action::Warn)
    };
    if cases.is_empty() || !CHECKS.iter().any(is_turned_off) {
        return;
    }
    let actual = LazyCell::new(|| plan_with(Action::repairs));
    let fullest = LazyCell::new(|| plan_with(|action| action != Action::Reject));
    for Case { check, defect, .. } in cases {
        if let (Some(repair), Standing::Firm) = (check.repair, defect.standing)
            && fullest.change_for(repair, defect).is_some()
            && actual.change_for(repair, defect).is_none()
        {
            defect.standing = Standing::PodStillRuns;
        }
    }
}
