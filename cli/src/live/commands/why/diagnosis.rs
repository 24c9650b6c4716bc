//! The answer of `why`. Its JSON form is that of `-o json`, which the manual describes.

use serde::Serialize;

use super::object::Object;
use crate::{
    knowledge::{
        managers,
        status::{Standing, messages_of_failed_steps, status_of},
    },
    live::assess::{
        Assessment, Problem, State,
        health::{Health, Stage, Symptom},
        refusal_in,
    },
    report::{Cause, Identity},
};

const NOT_CHECKED_IN_FULL: &str = "shows no fault, but could not be checked in full";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    #[serde(flatten)]
    pub identity: Identity,
    pub state: State,
    /// The summary continues a sentence that begins with the object.
    pub summary: String,
    pub problems: Vec<Problem>,
    /// Findings that explain no problem.
    pub also: Vec<Cause>,
    pub managed_by: Option<Identity>,
    /// Of a manager: its workloads, and the managers below it that have failed. The gravest comes first.
    #[serde(rename = "manages")]
    pub parts: Vec<Diagnosis>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
    #[serde(skip)]
    pub has_a_status: bool,
}

impl Diagnosis {
    pub fn of_no_pods(identity: Identity) -> Self {
        Diagnosis {
            identity,
            state: State::Healthy,
            summary: "reports no fault, and has no pods now.".to_owned(),
            problems: Vec::new(),
            also: Vec::new(),
            managed_by: None,
            parts: Vec::new(),
            notes: Vec::new(),
            errors: Vec::new(),
            has_a_status: false,
        }
    }

    pub fn of(identity: Identity, assessment: Assessment) -> Self {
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
        let summary = summary(state, stage, &health);
        Diagnosis { state, summary, problems, also: remarks, ..Diagnosis::of_no_pods(identity) }
    }

    /// A pod that was refused leaves nothing but a message in the status of its owner.
    pub fn with_the_status_of(mut self, Object { identity, json, .. }: &Object) -> Self {
        self.managed_by = managers::manager_of(identity, json)
            .filter(|manager| manager != identity)
            .or(self.managed_by);
        let Some(status) = status_of(json) else { return self };
        self.has_a_status = true;
        let (state, summary) = match status.standing {
            Standing::Failed => (State::Failed, "has failed."),
            Standing::InProgress => (State::Starting, "is starting."),
            Standing::Well => return self,
        };
        if state < self.state {
            (self.state, self.summary) = (state, summary.to_owned());
        }
        if state == State::Failed {
            let mut messages = [status.message].into_iter().chain(messages_of_failed_steps(json));
            let message = messages.find(|one| refusal_in(one).is_some()).unwrap_or(status.message);
            let object = format!("{} {}", identity.kind, identity.name);
            let symptom = Some(Symptom::new(Stage::Creation, &object, status.reason, message));
            self.problems.push(Problem { symptom, causes: Vec::from_iter(refusal_in(message)) });
        }
        self
    }

    /// `workloads` is how many of the parts are such.
    pub fn with_parts(mut self, mut parts: Vec<Diagnosis>, workloads: usize) -> Self {
        parts.sort_by_key(|part| part.state);
        let healthy = parts.iter().filter(|part| part.state == State::Healthy).count();
        let state = parts.first().map_or(self.state, |gravest| gravest.state.min(self.state));
        let words = match state {
            State::Healthy => "is healthy",
            State::Starting => "is starting",
            State::Unknown => NOT_CHECKED_IN_FULL,
            _ if self.state == State::Failed => "has failed",
            _ => "is in trouble",
        };
        self.summary = match workloads {
            0 => format!("{words}: it has no workloads now."),
            1 => format!("{words}: {healthy} of 1 workload is healthy."),
            _ => format!("{words}: {healthy} of {workloads} workloads are healthy."),
        };
        Diagnosis { state, parts, ..self }
    }

    /// Nothing is called healthy unless all could be read.
    pub fn with_errors(mut self, errors: Vec<String>) -> Self {
        if !errors.is_empty() && self.state > State::Unknown {
            (self.state, self.summary) = (State::Unknown, format!("{NOT_CHECKED_IN_FULL}."));
        }
        Diagnosis { errors, ..self }
    }

    pub fn has_a_symptom(&self) -> bool {
        self.problems.iter().any(|problem| problem.symptom.is_some())
            || self.parts.iter().any(Diagnosis::has_a_symptom)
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
        (State::Unknown, _) => NOT_CHECKED_IN_FULL,
        (State::Healthy, _) => "is healthy",
    };
    match (health.running(), health.live()) {
        (_, 0) if matches!(state, State::Failed | State::Unknown) => format!("{words}."),
        (_, 0) => format!("{words}: it has no pods now."),
        (running, 1) => format!("{words}: {running} of 1 pod runs."),
        (running, live) => format!("{words}: {running} of {live} pods run."),
    }
}
