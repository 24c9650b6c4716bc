//! One pod's state, from its status and events.

use k8s_openapi::{
    api::core::v1::{ContainerStateTerminated, ContainerStatus, PodCondition, PodStatus},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
    jiff::{SignedDuration, Timestamp},
};

use super::{Events, Stage, Symptom, status, text};
use crate::inventory::ObjectText;

/// A pod that nobody complains of may take this long to get its volumes and sandbox.
const PATIENCE: SignedDuration = SignedDuration::from_mins(5);
/// A container that crashes again and again is seen running now and then, for about this long.
const BETWEEN_CRASHES: SignedDuration = SignedDuration::from_secs(10);
const PULL_REASONS: [&str; 7] = [
    "ErrImageNeverPull",
    "ErrImagePull",
    "ImageInspectError",
    "ImagePullBackOff",
    "InvalidImageName",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];
const SET_UP_REASONS: [&str; 5] = [
    "FailedAttachVolume",
    "FailedCreatePodSandBox",
    "FailedMapVolume",
    "FailedMount",
    "NetworkNotReady",
];

pub enum PodState {
    Starting,
    Stuck(Symptom),
    Unready(Symptom),
    Ready,
    Succeeded,
    Failed(Symptom),
}

impl PodState {
    pub fn runs(&self) -> bool {
        matches!(self, PodState::Ready | PodState::Unready(_))
    }

    pub fn has_finished(&self) -> bool {
        matches!(self, PodState::Succeeded | PodState::Failed(_))
    }
}

struct Pod<'a> {
    metadata: &'a ObjectMeta,
    title: String,
    status: PodStatus,
    events: &'a Events<'a>,
    now: Timestamp,
}

/// `None` for a pod that is being deleted.
pub fn state(
    metadata: &ObjectMeta,
    json: &ObjectText,
    events: &Events,
    now: Timestamp,
) -> Option<PodState> {
    let status = status(json)?;
    let title = format!("Pod {}", text(&metadata.name));
    let pod = Pod { metadata, title, status, events, now };
    metadata.deletion_timestamp.is_none().then(|| pod.state())
}

impl Pod<'_> {
    fn state(&self) -> PodState {
        let in_container = || self.containers().find_map(|container| self.obstacle_of(container));
        match text(&self.status.phase) {
            "Succeeded" => PodState::Succeeded,
            "Failed" => PodState::Failed(match (&self.status.reason, in_container()) {
                (None, Some(symptom)) => symptom,
                (reason, _) => {
                    let reason = reason.as_deref().unwrap_or("Failed");
                    self.symptom(Stage::Ended, reason, text(&self.status.message))
                }
            }),
            "Running" => match (in_container(), self.unmet("Ready")) {
                (Some(symptom), _) => PodState::Stuck(symptom),
                (None, Some(condition)) => PodState::Unready(self.unready(condition)),
                (None, None) => PodState::Ready,
            },
            _ => in_container().or_else(|| self.wait()).map_or(PodState::Starting, PodState::Stuck),
        }
    }

    fn obstacle_of(&self, container: &ContainerStatus) -> Option<Symptom> {
        let state = container.state.as_ref()?;
        let last_end = container.last_state.as_ref().and_then(|last| last.terminated.as_ref());
        let symptom = if let Some(symptom) = self.failed_restart(container) {
            symptom
        } else if let Some(waiting) = &state.waiting {
            let (reason, message) = (text(&waiting.reason), text(&waiting.message));
            match (reason, last_end) {
                ("" | "ContainerCreating" | "PodInitializing", _) => return None,
                ("CrashLoopBackOff", Some(end)) => self.crash(reason, container, end),
                ("CrashLoopBackOff", None) => self.symptom(Stage::Crash, reason, ""),
                ("CreateContainerConfigError", _) => Symptom {
                    last_seen: self
                        .events
                        .newest(self.metadata, |event| event.message.ends_with(message))
                        .and_then(|event| event.last_seen),
                    ..self.symptom(Stage::Config, reason, message)
                },
                _ if PULL_REASONS.contains(&reason) => self.pull(reason, message, container),
                // Since 1.33, the error of a pull Secret that cannot be parsed is the reason.
                _ if reason.contains(' ') => self.symptom(Stage::Pull, "ErrImagePull", reason),
                _ => self.symptom(Stage::Start, reason, message),
            }
        } else if let Some(end) = state.terminated.as_ref().filter(|end| end.exit_code != 0) {
            self.crash(text(&end.reason), container, end)
        } else {
            let started = state.running.as_ref()?.started_at.as_ref()?.0;
            let is_between_crashes =
                container.restart_count > 1 && self.now.duration_since(started) < BETWEEN_CRASHES;
            let end = last_end.filter(|end| end.exit_code != 0 && is_between_crashes)?;
            self.crash(text(&end.reason), container, end)
        };
        Some(symptom.in_container(&container.name))
    }

    /// The status of a container that has ended still tells of that end while the kubelet fails to
    /// start it again. Only an event says why it fails.
    fn failed_restart(&self, container: &ContainerStatus) -> Option<Symptom> {
        let state = container.state.as_ref()?;
        let end = match state.waiting.as_ref().map(|waiting| text(&waiting.reason)) {
            None => state.terminated.as_ref()?,
            Some("CrashLoopBackOff" | "ContainerCreating" | "PodInitializing") => {
                container.last_state.as_ref()?.terminated.as_ref()?
            }
            Some(_) => return None,
        };
        if self.unmet("Ready").is_none()
            || has_never_run(end)
            || text(&self.status.phase) == "Failed"
        {
            return None;
        }
        let last_start = end.started_at.as_ref().map(|time| time.0);
        // The kubelet also complains of a volume that is mounted already, which holds nothing up.
        let needs_its_volumes = self.unmet("PodReadyToStartContainers").is_some();
        let event = self.events.newest(self.metadata, |event| {
            let stage = Symptom::of_an_event(&self.title, event).map(|symptom| symptom.stage);
            let holds_it_up = matches!(stage, Some(Stage::Pull | Stage::Config))
                || (stage == Some(Stage::SetUp) && needs_its_volumes);
            holds_it_up && event.is_about(&container.name) && event.last_seen > last_start
        })?;
        Symptom::of_an_event(&self.title, &event)
    }

    fn crash(
        &self,
        reason: &str,
        container: &ContainerStatus,
        end: &ContainerStateTerminated,
    ) -> Symptom {
        let (code, restarts) = (end.exit_code, container.restart_count);
        match text(&end.reason) {
            _ if has_never_run(end) => self.symptom(Stage::Start, reason, text(&end.message)),
            "OOMKilled" => {
                self.symptom(Stage::Ended, "OOMKilled", &format!("restarts: {restarts}"))
            }
            // Here the message is the container's own, and may hold a Secret's value.
            _ => {
                let message = if text(&end.message).is_empty() {
                    ""
                } else {
                    ", and it left a termination message, which kubectl describe pod shows"
                };
                self.symptom(
                    Stage::Crash,
                    reason,
                    &format!("exit code {code}, restarts: {restarts}{message}"),
                )
            }
        }
    }

    fn pull(&self, reason: &str, message: &str, container: &ContainerStatus) -> Symptom {
        let image = &container.image;
        let back_off = format!("Back-off pulling image {image:?}");
        let failure = format!("Failed to pull image {image:?}");
        let event = self.events.newest(self.metadata, |event| event.message.starts_with(&failure));
        let last_seen = event.as_ref().and_then(|event| event.last_seen);
        // An older kubelet says only in an event why it backs off.
        let message = match event {
            Some(event) if message == back_off => event.message,
            _ => message.to_owned(),
        };
        // Each layer of the runtime repeats the image's name.
        let message = message
            .trim_start_matches(&format!("{back_off}: ErrImagePull: "))
            .replace(&format!("failed to pull and unpack image {image:?}: failed to"), "failed to");
        let event = self
            .events
            .newest(self.metadata, |event| event.reason == "FailedToRetrieveImagePullSecret");
        let names = event.as_ref().and_then(|event| event.message.split(['(', ')']).nth(1));
        Symptom {
            last_seen,
            absent_pull_secrets: names.map(str::to_owned),
            ..self.symptom(Stage::Pull, reason, &message)
        }
    }

    fn unready(&self, condition: &PodCondition) -> Symptom {
        match self.events.newest(self.metadata, |event| event.reason == "Unhealthy") {
            // What follows is the probe's output, which is the container's own.
            Some(event) => {
                let (probe, output) = event.message.split_once(':').unwrap_or((&event.message, ""));
                let output = if output.trim().is_empty() {
                    ""
                } else {
                    ", with output that kubectl describe pod shows"
                };
                self.symptom(Stage::Readiness, &event.reason, &format!("{probe}{output}"))
            }
            None => {
                let reason = condition.reason.as_deref().unwrap_or("NotReady");
                self.symptom(Stage::Readiness, reason, text(&condition.message))
            }
        }
    }

    /// Why no container has been tried yet, if that is a fault.
    fn wait(&self) -> Option<Symptom> {
        if let Some(condition) = self.unmet("PodScheduled") {
            let (reason, message) = (text(&condition.reason), text(&condition.message));
            // A gate holds the pod on purpose, as a queue of jobs does.
            let is_fault = reason != "SchedulingGated";
            return is_fault.then(|| self.symptom(Stage::Scheduling, reason, message));
        }
        let has_begun = |container: &ContainerStatus| {
            container.state.as_ref().is_some_and(|state| state.waiting.is_none())
        };
        let has_sandbox =
            self.condition("PodReadyToStartContainers").is_some_and(|one| one.status == "True");
        let has_no_kubelet = self.containers().next().is_none();
        if has_no_kubelet || has_sandbox || self.containers().any(has_begun) {
            return None;
        }
        let event = self.events.newest(self.metadata, |event| {
            SET_UP_REASONS.contains(&event.reason.as_str()) && !event.is_a_mount_timeout()
        });
        if let Some(event) = event {
            let symptom = self.symptom(Stage::SetUp, &event.reason, &event.message);
            return Some(Symptom { last_seen: event.last_seen, ..symptom });
        }
        let since = self.status.start_time.as_ref()?.0;
        let message = format!("no container has been created since {since}");
        (self.now.duration_since(since) > PATIENCE)
            .then(|| self.symptom(Stage::SetUp, "Pending", &message))
    }

    fn containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        let lists = [&self.status.init_container_statuses, &self.status.container_statuses];
        lists.into_iter().flatten().flatten()
    }

    fn condition(&self, name: &str) -> Option<&PodCondition> {
        self.status.conditions.iter().flatten().find(|condition| condition.type_ == name)
    }

    fn unmet(&self, name: &str) -> Option<&PodCondition> {
        self.condition(name).filter(|condition| condition.status == "False")
    }

    fn symptom(&self, stage: Stage, reason: &str, message: &str) -> Symptom {
        Symptom::new(stage, &self.title, reason, message)
    }
}

/// The runtime could not start its program, and says why in the message.
fn has_never_run(end: &ContainerStateTerminated) -> bool {
    matches!(text(&end.reason), "StartError" | "ContainerCannotRun")
}
