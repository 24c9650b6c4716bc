use pod_credentials_policy::{Action, Check, CheckId, Defect, Impact, Subject, Topic};

use super::Manifest;

pub const CHECK: Check = Check {
    default: Action::Ignore,
    topic: Topic::CommandLine,
    summary: "A pod gets a token, and no binding in the input names its ServiceAccount.",
    symptom: "None, until someone breaks into the pod.",
    cause: "Kubernetes mounts a token unless it is told not to. Half of all chart workloads are \
        like this, so the check is off by default.",
    fix: "Set `automountServiceAccountToken: false`, unless something logs in elsewhere with the \
        token.",
    ..Check::new(CheckId::TokenUnused, Impact::None)
};

pub fn check(Manifest { namespace, pod, context, .. }: &Manifest) -> Vec<Defect> {
    let builds = context.judge.cluster.inventories();
    let mut bindings = builds.flat_map(|build| build.rbac.bindings_of(namespace, &pod.account));
    if !pod.has_automounted_token || pod.shows_a_need_for_the_api || bindings.next().is_some() {
        return Vec::new();
    }
    let subject = Subject::account(&pod.account);
    let problem =
        format!("The pod gets a token of {subject}, which no binding in the input names.");
    let fix = "If it does not call the API, set automountServiceAccountToken: false.";
    vec![Defect::new(subject, problem, fix)]
}
