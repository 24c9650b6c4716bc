//! What a workload's status says of its pods.

use super::pod::{Object, has_a_condition};
use crate::json::Members;

/// False if its controller cannot create pods, if no pod is ready, or if a rollout is under way and
/// some pod is not ready. A workload that wants no pods is working, and so is one whose rollout is
/// paused or partitioned with all ready.
pub fn is_working(kind: &str, workload: &Object) -> bool {
    let status = workload.status.members();
    let fields = match kind {
        "DaemonSet" => ["currentNumberScheduled", "numberReady", "updatedNumberScheduled"],
        _ => ["replicas", "readyReplicas", "updatedReplicas"],
    };
    let [pods, ready, updated] = fields.map(|field| count(&status, field));
    let has_two_templates = 0 < updated && updated < pods;
    // Only some controllers report a failure to create pods. The others are left short of pods.
    let cannot_create_pods = match kind {
        "DaemonSet" => pods < count(&status, "desiredNumberScheduled"),
        "StatefulSet" => {
            count(&status, "observedGeneration") > 0
                && workload.spec.replicas.integer().is_some_and(|wanted| pods < wanted)
        }
        _ => has_a_condition(&status, &["ReplicaFailure"]),
    };
    !cannot_create_pods && (ready >= pods || (ready > 0 && !has_two_templates))
}

fn count(status: &Members, field: &str) -> i64 {
    status.lazy(field).number().unwrap_or(0)
}
