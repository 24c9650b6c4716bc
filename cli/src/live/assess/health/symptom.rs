//! What is wrong, in Kubernetes' own words.

use k8s_openapi::jiff::Timestamp;
use serde::Serialize;

use super::events::Warning;
use crate::live::api::shorten;

const LONGEST_QUOTE: usize = 600;
/// After these, runc quotes the variable with its value, which may be a Secret's.
const BEFORE_A_VALUE: [&str; 2] = ["invalid environment variable", "environment variable value"];

/// How far a pod got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Creation,
    Scheduling,
    /// The kubelet sets up its volumes and sandbox.
    SetUp,
    Pull,
    /// The kubelet works out the container's variables.
    Config,
    Start,
    /// The container started, and ended.
    Crash,
    Readiness,
    /// The pod was ended from outside, as by an eviction or a deadline.
    Ended,
}

impl Stage {
    /// Whether the fault is that of a program which the kubelet did start.
    pub fn has_run(self) -> bool {
        matches!(self, Stage::Crash | Stage::Readiness)
    }
}

#[derive(Clone, Serialize)]
pub struct Symptom {
    #[serde(skip)]
    pub stage: Stage,
    /// Such as `Pod web-0`.
    pub object: String,
    pub container: Option<String>,
    pub reason: String,
    pub message: String,
    /// When an event last said it, which may be before a fix.
    #[serde(skip)]
    pub last_seen: Option<Timestamp>,
    /// The pod is gone, so the kubelet will not try it again.
    #[serde(skip)]
    pub is_of_a_gone_pod: bool,
    /// Of a failed pull: the names of those that the kubelet could not get.
    #[serde(skip)]
    pub absent_pull_secrets: Option<String>,
}

impl Symptom {
    pub fn new(stage: Stage, object: &str, reason: &str, message: &str) -> Self {
        let (reason, message) = (quotable(reason), quotable(message));
        let (container, last_seen, absent_pull_secrets) = Default::default();
        Symptom {
            stage,
            object: object.to_owned(),
            container,
            reason,
            message,
            last_seen,
            is_of_a_gone_pod: false,
            absent_pull_secrets,
        }
    }

    /// `None` unless the event says why a pod cannot be scheduled, or a container not be started.
    pub(super) fn of_an_event(object: &str, event: &Warning) -> Option<Self> {
        let Warning { reason, message, last_seen, .. } = event;
        let stage = match reason.as_str() {
            "FailedMount" if !event.is_a_mount_timeout() => Stage::SetUp,
            "FailedScheduling" => Stage::Scheduling,
            "Failed" if message.starts_with("Failed to pull image") => Stage::Pull,
            // These only repeat the waiting reason.
            "Failed"
                if ["Error: ErrImagePull", "Error: ImagePullBackOff"]
                    .contains(&message.as_str()) =>
            {
                return None;
            }
            "Failed" => Stage::Config,
            _ => return None,
        };
        Some(Symptom { last_seen: *last_seen, ..Symptom::new(stage, object, reason, message) })
    }

    pub(super) fn in_container(self, name: &str) -> Self {
        Symptom { container: Some(name.to_owned()), ..self }
    }

    /// Such as `Pod web-0, container "app"`.
    pub fn place(&self) -> String {
        match &self.container {
            Some(container) => format!("{}, container {container:?}", self.object),
            None => self.object.clone(),
        }
    }

    pub fn quote(&self) -> String {
        match self.message.as_str() {
            "" => self.reason.clone(),
            message => format!("{}: {message}", self.reason),
        }
    }
}

/// Makes one line of it, without values and queries, in which the kubelet may repeat a credential.
fn quotable(message: &str) -> String {
    let ends = BEFORE_A_VALUE.iter().filter_map(|words| Some(message.find(words)? + words.len()));
    let message = ends.min().map_or(message.to_owned(), |end| format!("{} …", &message[..end]));
    let without_query = |word: &str| match word.split_once('?') {
        Some((address, _)) if address.contains("://") => format!("{address}?…"),
        _ => word.to_owned(),
    };
    let words: Vec<String> = message.split_whitespace().map(without_query).collect();
    shorten(&words.join(" "), LONGEST_QUOTE)
}
