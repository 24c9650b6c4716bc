//! Controllers that cannot make their pods.

use k8s_openapi::{
    api::{
        apps::v1::{
            DaemonSetStatus, ReplicaSetCondition, ReplicaSetStatus, StatefulSetSpec,
            StatefulSetStatus,
        },
        batch::v1::{CronJobSpec, CronJobStatus, JobCondition, JobSpec, JobStatus},
    },
    jiff::Timestamp,
};

use super::{Events, Head, Stage, Symptom, spec, status, text};
use crate::inventory::ObjectText;

pub fn cannot_create(
    head: &Head,
    json: &ObjectText,
    newest_pod: Option<Timestamp>,
    events: &Events,
) -> Option<Symptom> {
    if head.metadata.deletion_timestamp.is_some() {
        return None;
    }
    let symptom =
        |reason: &str, message: &str| Symptom::new(Stage::Creation, &head.title(), reason, message);
    if let Some(condition) = replica_failure(json) {
        return Some(symptom(text(&condition.reason), text(&condition.message)));
    }

    // The other kinds say it only in an event, which outlives its cause.
    if !lacks_pods(&head.kind, json)? {
        return None;
    }
    let last_job =
        status::<CronJobStatus>(json).and_then(|status| Some(status.last_schedule_time?.0));
    let event = events.newest(&head.metadata, |event| {
        event.reason == "FailedCreate"
            && event.last_seen >= newest_pod
            && event.last_seen > last_job
    })?;
    Some(symptom(&event.reason, &event.message))
}

/// What its pods last waited for says more than the Job's own condition.
pub fn gave_up(head: &Head, job: &ObjectText, events: &Events) -> Option<Symptom> {
    let status: JobStatus = status(job)?;
    let JobCondition { reason, message, .. } = holding(&status, "Failed")?;
    let of_its_pods = events.of_its_pods(&head.metadata).into_iter().filter_map(|event| {
        let symptom = Symptom::of_an_event(&format!("Pod {} (gone)", event.name), &event)?;
        Some(Symptom { is_of_a_gone_pod: true, ..symptom })
    });
    let own = || Symptom::new(Stage::Ended, &head.title(), text(reason), text(message));
    Some(of_its_pods.max_by_key(|symptom| symptom.last_seen).unwrap_or_else(own))
}

/// The conditions of a Deployment and of a ReplicationController have a ReplicaSet's fields.
fn replica_failure(json: &ObjectText) -> Option<ReplicaSetCondition> {
    status::<ReplicaSetStatus>(json)?.conditions?.into_iter().find(|one| match text(&one.reason) {
        "FailedCreate" => one.type_ == "ReplicaFailure" && one.status == "True",
        reason => reason == "ReplicaSetCreateError",
    })
}

fn lacks_pods(kind: &str, json: &ObjectText) -> Option<bool> {
    Some(match kind {
        "StatefulSet" => {
            status::<StatefulSetStatus>(json)?.replicas
                < spec::<StatefulSetSpec>(json)?.replicas.unwrap_or(1)
        }
        "DaemonSet" => {
            let status: DaemonSetStatus = status(json)?;
            status.current_number_scheduled < status.desired_number_scheduled
        }
        "Job" => {
            let (spec, status): (JobSpec, JobStatus) = (spec(json)?, status(json)?);
            let has_ended = holding(&status, "Complete").or(holding(&status, "Failed")).is_some();
            spec.suspend != Some(true) && !has_ended && status.active.unwrap_or(0) == 0
        }
        "CronJob" => spec::<CronJobSpec>(json)?.suspend != Some(true),
        _ => false,
    })
}

fn holding<'a>(job: &'a JobStatus, name: &str) -> Option<&'a JobCondition> {
    job.conditions.iter().flatten().find(|one| one.type_ == name && one.status == "True")
}
