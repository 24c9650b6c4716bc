use pod_credentials_policy::{Check, CheckId, Defect, Impact, Subject, Topic};

use crate::{report::Identity, words::command};

pub const CHECK: Check = Check {
    topic: Topic::CommandLine,
    summary: "A workload's pods cannot start.",
    symptom: "Pods stay in `ImagePullBackOff`, `CreateContainerConfigError`, `FailedMount` or \
        `CrashLoopBackOff`.",
    cause: "The message gives the kubelet's reason, which need not be about credentials. Only \
        `podcreds scan` finds this.",
    fix: "Run `podcreds why` on the workload.",
    ..Check::new(CheckId::PodStuck, Impact::BlocksStart)
};

/// `place` is the pod or container, and `words` are what the kubelet says of it.
pub fn defect(workload: &Identity, place: &str, words: &str) -> Defect {
    let Identity { kind, namespace, name } = workload;
    let target = format!("{}/{name}", kind.to_lowercase());
    let call = command(["podcreds", "why", &target, "-n", namespace]);
    let problem = format!("{place}: {}.", words.trim_end_matches('.'));
    Defect::new(Subject::pod(), problem, format!("Run: {call}"))
}
