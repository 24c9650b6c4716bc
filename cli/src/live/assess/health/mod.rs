//! The third stage: how a workload is doing now, by what the kubelet and the controllers say of it.

mod controller;
mod events;
mod pod;
mod symptom;

pub use events::Events;
use k8s_openapi::{
    api::batch::v1::CronJobStatus, apimachinery::pkg::apis::meta::v1::ObjectMeta, jiff::Timestamp,
};
pub use pod::PodState;
use serde::de::DeserializeOwned;
pub use symptom::{Stage, Symptom};

use crate::inventory::{ObjectText, OwnerTree, Workload};

/// A symptom comes with the position of the member that shows it.
pub struct Health {
    /// The oldest pod comes first.
    pub pods: Vec<PodHealth>,
    /// Why a controller cannot create a pod.
    creation: Option<(usize, Symptom)>,
    /// Why the newest Job that has ended gave up, if it did.
    failed_job: Option<(usize, Symptom)>,
}

pub struct PodHealth {
    /// The pod's position among the workloads.
    pub member: usize,
    pub state: PodState,
}

struct Head {
    kind: String,
    metadata: ObjectMeta,
}

impl Health {
    /// What cannot be parsed shows no symptom.
    pub fn of(tree: &OwnerTree, workloads: &[Workload], events: &Events) -> Self {
        let (json, now) = (|member: usize| &workloads[member].json, Timestamp::now());
        let head = |member: &usize| {
            let metadata = serde_json::from_str(json(*member).at("/metadata")?).ok()?;
            Some((*member, Head { kind: workloads[*member].identity().kind.clone(), metadata }))
        };
        let mut heads: Vec<(usize, Head)> = tree.members.iter().filter_map(head).collect();
        heads.sort_by_key(|(_, head)| head.created());
        let (pods, controllers): (Vec<_>, Vec<_>) =
            heads.iter().partition(|(_, head)| head.kind == "Pod");

        let newest_pod = pods.last().and_then(|(_, head)| head.created());
        let last_job = controllers
            .iter()
            .rfind(|(member, head)| head.kind == "Job" && workloads[*member].is_past);
        let pod = |(member, head): &&(usize, Head)| {
            let state = pod::state(&head.metadata, json(*member), events, now)?;
            Some(PodHealth { member: *member, state })
        };
        // A CronJob may keep its failed Jobs, and none that succeeded.
        let has_succeeded_since = |job: &Head| {
            let cron_job = controllers.iter().find(|(_, head)| head.kind == "CronJob");
            cron_job
                .and_then(|(member, _)| {
                    status::<CronJobStatus>(json(*member))?.last_successful_time
                })
                .is_some_and(|time| Some(time.0) > job.created())
        };
        Health {
            pods: pods.iter().filter_map(pod).collect(),
            creation: controllers.iter().find_map(|(member, head)| {
                Some((*member, controller::cannot_create(head, json(*member), newest_pod, events)?))
            }),
            failed_job: last_job.filter(|(_, head)| !has_succeeded_since(head)).and_then(
                |(member, head)| Some((*member, controller::gave_up(head, json(*member), events)?)),
            ),
        }
    }

    /// What keeps pods from being created or started, the newest pod first.
    pub fn obstacles(&self) -> impl Iterator<Item = (usize, &Symptom)> {
        let stuck = self.pods.iter().rev().filter_map(|pod| match &pod.state {
            PodState::Stuck(symptom) => Some((pod.member, symptom)),
            _ => None,
        });
        self.creation.iter().map(|(member, symptom)| (*member, symptom)).chain(stuck)
    }

    /// Replicas fail alike, and a Deployment repeats what its ReplicaSet says.
    pub fn distinct_obstacles(&self) -> Vec<(usize, &Symptom)> {
        one_of_each(self.obstacles())
    }

    pub fn distinct_unreadiness(&self) -> Vec<(usize, &Symptom)> {
        one_of_each(self.pods.iter().filter_map(|pod| match &pod.state {
            PodState::Unready(symptom) => Some((pod.member, symptom)),
            _ => None,
        }))
    }

    /// How the last pod or Job failed, if nothing has taken its place.
    pub fn last_failure(&self) -> Option<(usize, &Symptom)> {
        if self.live() > 0 { None } else { self.last_failed_run() }
    }

    /// The same, even while another pod is starting, since that has shown nothing yet.
    pub fn last_failed_run(&self) -> Option<(usize, &Symptom)> {
        match self.pods.iter().rfind(|pod| pod.state.has_finished()) {
            _ if self.running() > 0 => None,
            Some(PodHealth { member, state: PodState::Failed(symptom) }) => {
                Some((*member, symptom))
            }
            _ => self.failed_job.as_ref().map(|(member, symptom)| (*member, symptom)),
        }
    }

    pub fn running(&self) -> usize {
        self.pods.iter().filter(|pod| pod.state.runs()).count()
    }

    /// Counts the pods that have not finished.
    pub fn live(&self) -> usize {
        self.pods.iter().filter(|pod| !pod.state.has_finished()).count()
    }
}

fn one_of_each<'a>(
    symptoms: impl Iterator<Item = (usize, &'a Symptom)>,
) -> Vec<(usize, &'a Symptom)> {
    let mut distinct: Vec<(usize, &Symptom)> = Vec::new();
    for (member, new) in symptoms {
        if distinct
            .iter()
            .all(|(_, old)| (old.stage, &old.container) != (new.stage, &new.container))
        {
            distinct.push((member, new));
        }
    }
    distinct
}

impl Head {
    fn created(&self) -> Option<Timestamp> {
        self.metadata.creation_timestamp.as_ref().map(|time| time.0)
    }

    fn title(&self) -> String {
        format!("{} {}", self.kind, self.metadata.name.as_deref().unwrap_or_default())
    }
}

fn spec<T: DeserializeOwned>(json: &ObjectText) -> Option<T> {
    serde_json::from_str(json.at("/spec")?).ok()
}

/// An object that nobody has reported on yet has an empty status.
fn status<T: DeserializeOwned + Default>(json: &ObjectText) -> Option<T> {
    json.at("/status").map_or(Some(T::default()), |text| serde_json::from_str(text).ok())
}

fn text(field: &Option<String>) -> &str {
    field.as_deref().unwrap_or_default()
}
