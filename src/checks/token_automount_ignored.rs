use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    repair::Repair,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Tokens,
    summary: "The pod turns automount off, and still has the injected token.",
    symptom: "A token in a pod that says `automountServiceAccountToken: false`.",
    cause: "A webhook set the field after the API server had injected the volume, or the pod was \
        copied from a running one.",
    fix: "Remove the `kube-api-access-*` volume and its mounts too.",
    repair_summary: "Removes the volume and its mounts, unless the pod needs the API or wants a \
        token.",
    repair: Some(Repair::RemoveIgnoredToken),
    find: Find::InPod(find),
    ..Check::new(CheckId::TokenAutomountIgnored, Impact::None)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let Some(volume) = facts.ignored_automount() else { return Vec::new() };
    let problem = format!(
        "The pod sets automountServiceAccountToken: false, but still has the injected token \
         volume {}.",
        Quoted(&volume.name)
    );
    let fix = "Remove that volume and its mounts, or set the field before the pod is admitted.";
    // Not the volume, whose name differs from pod to pod.
    vec![Defect::new(Subject::pod(), problem, fix)]
}
