//! Consul's injector, whose containers log in with the pod's token if ACLs are on. The pod does not
//! show whether they are.

use crate::kubernetes::{is_true, pod::Metadata};

pub const SIDECAR: &str = "Consul's sidecar, if ACLs are on";

pub fn is_injected(pod: &Metadata) -> bool {
    pod.annotations.text("consul.hashicorp.com/connect-inject").is_some_and(|value| is_true(&value))
}
