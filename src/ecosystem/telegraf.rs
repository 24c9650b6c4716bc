//! The Telegraf operator, which makes a Secret for each pod, and deletes it with the pod.

use std::time::{Duration, SystemTime};

use crate::kubernetes::secret::Secret;

/// The operator creates a pod's Secret while that pod is being admitted.
const ADMISSION: Duration = Duration::from_secs(60);

/// Whether the Secret was made for a pod of this name, too long ago to be for this one.
pub fn is_for_an_earlier(pod: &str, secret: &Secret, now: &dyn Fn() -> SystemTime) -> bool {
    let age = || now().duration_since(humantime::parse_rfc3339(&secret.created).ok()?).ok();
    secret.labels.get("telegraf.influxdata.com/pod").is_some_and(|name| name == pod)
        && age().is_some_and(|age| age > ADMISSION)
}
