//! OpenShift, whose default constraint `restricted-v2` gives every pod an `fsGroup`.

use crate::kubernetes::{account::Account, pod::Object};

/// OpenShift adds `*-dockercfg-?????` to an account before it creates and fills that Secret.
pub fn makes_pull_secret(name: &str) -> bool {
    name.get(..name.len().saturating_sub(5)).is_some_and(|start| start.ends_with("-dockercfg-"))
}

/// Whether the account shows that it is on OpenShift.
pub fn keeps(account: &Account) -> bool {
    account.annotations.contains_key("openshift.io/internal-registry-pull-secret-ref")
        || account.pull_secrets.iter().any(|name| makes_pull_secret(name))
}

/// Whether the pod is written for OpenShift.
pub fn is_meant_for_it(pod: &Object) -> bool {
    pod.metadata.annotations.0.iter().any(|(key, _)| key.starts_with("openshift.io/"))
        || pod.spec.own_containers().any(|container| {
            container.image.starts_with("image-registry.openshift-image-registry.svc:")
        })
}
