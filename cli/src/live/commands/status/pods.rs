//! A policy server's pods. Kubewarden updates the webhooks only while every one is ready and current.

use pod_credentials_policy::is_object_name;
use serde_json::Value;

use super::{Cause, condition};
use crate::json::{entries, name_of, text_at};

/// On the Deployment and its pods, it has the `resourceVersion` of the ConfigMap.
pub const CONFIG_VERSION: &str = "kubewarden/config-version";

/// What keeps a pod from being ready and current, the most telling first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trouble<'a> {
    Crashes,
    HasFailed,
    /// The pod cannot start, for this reason of the kubelet's, such as `ImagePullBackOff`.
    CannotStart(&'a str),
    /// The pod has no node. The text is the scheduler's message.
    HasNoNode(&'a str),
    IsNotReady,
    IsOld,
}

/// `version` is that of the server's current ConfigMap.
pub fn gravest_cause(pods: &[Value], version: Option<&str>) -> Option<Cause> {
    let troubles = pods.iter().filter_map(|pod| Some((trouble_of(pod, version)?, pod)));
    let (trouble, pod) = troubles.min_by(|(one, _), (other, _)| one.cmp(other))?;
    let plain = |text| if is_object_name(text) { text } else { "NAME" };
    let namespace = plain(text_at(pod, "/metadata/namespace").unwrap_or_default());
    let (kubectl, name) = (format!("kubectl -n {namespace}"), plain(name_of(pod)));
    let pod = format!("The server's pod {name}");
    Some(match trouble {
        Trouble::Crashes => Cause::lasting(format!(
            "{pod} crashes. Older pods will too when they restart, so fix the last change, or roll \
             it back. Run: {kubectl} logs {name}"
        )),
        Trouble::HasFailed => Cause::lasting(format!(
            "{pod} has failed, and Kubewarden updates no webhook until it is gone. Run: {kubectl} \
             delete pod {name}"
        )),
        Trouble::CannotStart(reason) => Cause::passing(format!(
            "{pod} cannot start: {}. Run: {kubectl} describe pod {name}",
            reason.escape_debug()
        )),
        Trouble::HasNoNode(message) => Cause::passing(format!("{pod} has no node: {message:?}.")),
        Trouble::IsNotReady => Cause::passing(format!(
            "{pod} is not ready. If it hangs, nothing restarts it. Run: {kubectl} logs {name}"
        )),
        Trouble::IsOld => {
            Cause::passing(format!("{pod} is yet to end, and may answer with the old settings."))
        }
    })
}

fn trouble_of<'a>(pod: &'a Value, version: Option<&str>) -> Option<Trouble<'a>> {
    let is_current = pod["metadata"]["labels"][CONFIG_VERSION].as_str() == version;
    let mut containers = entries(&pod["status"]["containerStatuses"]);
    let waits_for = containers.find_map(|container| text_at(container, "/state/waiting/reason"));
    Some(match waits_for {
        _ if text_at(pod, "/metadata/deletionTimestamp").is_some() => Trouble::IsOld,
        // No controller removes such a pod, whatever its version.
        _ if matches!(text_at(pod, "/status/phase"), Some("Failed" | "Succeeded")) => {
            Trouble::HasFailed
        }
        _ if !is_current => Trouble::IsOld,
        Some("CrashLoopBackOff") => Trouble::Crashes,
        Some("ContainerCreating" | "PodInitializing") => Trouble::IsNotReady,
        Some(reason) => Trouble::CannotStart(reason),
        None if condition(pod, "Ready", "True").is_some() => return None,
        None => match condition(pod, "PodScheduled", "False") {
            Some(unscheduled) => {
                Trouble::HasNoNode(text_at(unscheduled, "/message").unwrap_or_default())
            }
            None => Trouble::IsNotReady,
        },
    })
}
