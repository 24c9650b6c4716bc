//! What the status of any kind says, by the conventions that controllers share.

use serde_json::Value;

use crate::json::{entries, fields, text_at};

/// Sealed Secrets and Crossplane have `Synced`.
const GOOD_IF_TRUE: [&str; 3] = ["Ready", "Synced", "Available"];
/// The type of each fault of an Argo CD Application ends in `Error`.
const BAD_IF_TRUE: [&str; 4] = ["Stalled", "Failed", "Degraded", "Error"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failed,
    InProgress,
    Well,
}

pub struct Status<'a> {
    pub standing: Standing,
    pub reason: &'a str,
    pub message: &'a str,
}

/// The gravest thing that it says, if it says any.
pub fn status_of(object: &Value) -> Option<Status<'_>> {
    let status = &object["status"];
    let phases =
        [(status, "/phase"), (&status["operationState"], "/phase"), (&status["health"], "/status")];
    let of_phases = phases.into_iter().filter_map(|(holder, pointer)| of_a_phase(holder, pointer));
    let all = entries(&status["conditions"]).filter_map(of_a_condition).chain(of_phases);
    all.min_by_key(|status| (status.standing, status.message.is_empty()))
}

/// The messages of an Argo Workflow's steps that have failed. Its own may only name a step.
pub fn messages_of_failed_steps(object: &Value) -> impl Iterator<Item = &str> {
    let steps =
        fields(&object["status"]["nodes"]).filter_map(|(_, step)| of_a_phase(step, "/phase"));
    steps.filter(|step| step.standing == Standing::Failed).map(|step| step.message)
}

fn of_a_condition(condition: &Value) -> Option<Status<'_>> {
    let kind = text_at(condition, "/type")?;
    let standing = match text_at(condition, "/status").unwrap_or("True") {
        "True" if GOOD_IF_TRUE.contains(&kind) => Standing::Well,
        "False" if GOOD_IF_TRUE.contains(&kind) => Standing::Failed,
        _ if GOOD_IF_TRUE.contains(&kind) => Standing::InProgress,
        "True" if BAD_IF_TRUE.iter().any(|end| kind.ends_with(end)) => Standing::Failed,
        _ => return None,
    };
    let reason = text_at(condition, "/reason").unwrap_or(kind);
    Some(Status { standing, reason, message: text_at(condition, "/message").unwrap_or_default() })
}

fn of_a_phase<'a>(holder: &'a Value, pointer: &str) -> Option<Status<'a>> {
    let reason = text_at(holder, pointer)?;
    let standing = match reason {
        "Error" | "Failed" | "Degraded" => Standing::Failed,
        "Pending" | "Progressing" => Standing::InProgress,
        "Running" | "Succeeded" | "Healthy" => Standing::Well,
        _ => return None,
    };
    Some(Status { standing, reason, message: text_at(holder, "/message").unwrap_or_default() })
}
