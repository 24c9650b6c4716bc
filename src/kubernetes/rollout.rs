//! What a workload's status says of its pods.

use crate::json::Members;

/// False if no pod is ready, or if a rollout is under way and some pod is not ready. A workload
/// without pods is working, and so is one whose rollout is paused or partitioned with all ready.
pub fn is_working(kind: &str, status: &Members) -> bool {
    let fields = match kind {
        "DaemonSet" => ["currentNumberScheduled", "numberReady", "updatedNumberScheduled"],
        _ => ["replicas", "readyReplicas", "updatedReplicas"],
    };
    let [pods, ready, updated] = fields.map(|field| status.lazy(field).number().unwrap_or(0));
    let has_two_templates = 0 < updated && updated < pods;
    ready >= pods || (ready > 0 && !has_two_templates)
}
