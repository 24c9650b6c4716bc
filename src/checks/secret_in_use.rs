use crate::{
    advice::some_of,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::secret_change::SecretChange,
    impact::Impact,
    subject::Subject,
};

pub const CHECK: Check = Check {
    topic: Topic::SecretRequests,
    summary: "Deleting or changing a Secret would leave a live pod or a CronJob unable to start \
        again.",
    symptom: "Pods run on, and fail weeks later at their next restart, or a new pod hangs in \
        `FailedMount`.",
    cause: "The Secret is deleted, or an update takes away a key or credentials that a pod needs. \
        Optional references do not count, nor pods that are finished or being deleted, nor \
        suspended CronJobs.",
    fix: "Change the workloads first. To go ahead under `reject`, annotate the Secret with \
        `pod-credentials/allow=secret-in-use`.",
    find: Find::InSecretChange(find),
    ..Check::new(CheckId::SecretInUse, Impact::BlocksStart)
};

fn find(change: &SecretChange) -> Vec<Defect> {
    let losses = change.losses();
    if losses.workloads.is_empty() {
        return Vec::new();
    }
    let secret = Subject::secret(change.name);
    let loss = if change.new.is_none() {
        secret.to_string()
    } else if losses.keys.is_empty() {
        format!("the credentials for {} in {secret}", some_of(&losses.credentials))
    } else {
        format!("key {} of {secret}", some_of(&losses.keys))
    };
    let problem = format!("Without {loss}, {} cannot start again.", some_of(&losses.workloads));
    let defect = Defect::new(secret, problem, "Keep it, or put it back, until no pod needs it.");
    // The node may have credentials of its own.
    vec![Defect { impact: (!losses.stops_a_container).then_some(Impact::MayBlockPull), ..defect }]
}
