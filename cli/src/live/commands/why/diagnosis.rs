//! The answer of `why`. Its JSON form is that of `-o json`, which docs/on-call.md promises.

use serde::Serialize;

use crate::{
    live::assess::{
        Assessment, Problem, State,
        health::{Health, Stage},
    },
    report::{Cause, Identity},
};

#[derive(Serialize)]
pub struct Diagnosis {
    #[serde(flatten)]
    pub identity: Identity,
    pub state: State,
    /// It continues a sentence that begins with the object.
    pub summary: String,
    pub problems: Vec<Problem>,
    /// Findings that explain no problem.
    pub also: Vec<Cause>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

impl Diagnosis {
    /// `has_errors` is whether anything could not be read, so that nothing may be called healthy.
    pub fn of(identity: Identity, assessment: Assessment, has_errors: bool) -> Self {
        let Assessment { state, health, mut problems, mut blockers, mut remarks, .. } = assessment;
        let is_told = |problems: &[Problem], cause: &Cause| {
            problems
                .iter()
                .flat_map(|problem| &problem.causes)
                .any(|told| told.is_about_the_same_as(cause))
        };
        let stage = problems.first().and_then(|problem| Some(problem.symptom.as_ref()?.stage));
        blockers.retain(|blocker| !is_told(&problems, blocker));
        // While a pod is stuck, what would stop the next one is not the cause.
        if state == State::Stuck {
            remarks.retain(|remark| {
                !blockers.iter().any(|blocker| blocker.is_about_the_same_as(remark))
            });
            remarks.splice(..0, blockers);
        } else if !blockers.is_empty() {
            problems.insert(0, Problem { symptom: None, causes: blockers });
        }
        remarks.retain(|remark| !is_told(&problems, remark));
        let state = if has_errors { state.min(State::Unknown) } else { state };
        let summary = summary(state, stage, &health);
        Diagnosis {
            identity,
            state,
            summary,
            problems,
            also: remarks,
            notes: Vec::new(),
            errors: Vec::new(),
        }
    }
}

/// `stage` is that of the first symptom.
fn summary(state: State, stage: Option<Stage>, health: &Health) -> String {
    let words = match (state, stage) {
        (State::Stuck, Some(Stage::Creation)) => "cannot create its pods",
        (State::Stuck, Some(Stage::Crash | Stage::Ended)) => "keeps crashing",
        (State::Stuck, _) => "cannot start",
        (State::Doomed, None) => "has no trouble now, but would not start again on a fresh node",
        (State::Doomed, Some(Stage::Readiness)) => {
            "is not ready, and would not start again on a fresh node"
        }
        (State::Doomed, Some(_)) => "has failed, and would not start again",
        (State::Unready, _) => "runs, but is not ready",
        (State::Failed, _) => "has failed",
        (State::Stale, _) => "runs, but its token is dead",
        (State::Starting, _) => "is starting",
        (State::Unknown, _) => "shows no fault, but could not be checked in full",
        (State::Healthy, _) => "is healthy",
    };
    match (health.running(), health.live()) {
        (_, 0) if matches!(state, State::Failed | State::Unknown) => format!("{words}."),
        (_, 0) => format!("{words}: it has no pods now."),
        (running, 1) => format!("{words}: {running} of 1 pod runs."),
        (running, live) => format!("{words}: {running} of {live} pods run."),
    }
}
