//! `lateSecrets`: those in use that a controller makes, and may make after the pod.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::{api::core::v1::Secret, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use pod_credentials_policy::Kind;

use super::{profile::WorkloadProfile, proposed::Proposal};
use crate::{
    evaluate::cluster::{Cluster, Presence},
    inventory::Key,
    threads,
};

pub fn of(cluster: &Cluster, profiles: &[WorkloadProfile]) -> Vec<Proposal> {
    let mut in_use: BTreeSet<(&str, &str)> = BTreeSet::new();
    for profile in profiles {
        let namespace = profile.identity.namespace.as_str();
        in_use.extend(profile.secrets().into_iter().map(|name| (namespace, name)));
    }
    let made = threads::map_with_progress(
        "Reading Secrets",
        &Vec::from_iter(in_use),
        |&(namespace, name)| {
            let Presence::Present(json) =
                cluster.state_of(Key { kind: Kind::Secret, namespace, name })
            else {
                return None;
            };
            let secret: Secret = serde_json::from_str(&json).ok()?;
            let (kind, creator) = creator_of(&secret.metadata)?;
            let pattern = if kind == "Pod" { for_any_pod(name, creator) } else { name.to_owned() };
            Some((pattern, format!("made for {kind} {namespace}/{creator}")))
        },
    );
    let by_pattern: BTreeMap<String, String> = made.into_iter().flatten().collect();
    by_pattern.into_iter().map(|(pattern, reason)| Proposal::new(pattern, reason)).collect()
}

/// Gives the controller's kind and name. cert-manager sets no owner unless it is told to.
fn creator_of(secret: &ObjectMeta) -> Option<(&str, &str)> {
    match secret.owner_references.iter().flatten().next() {
        // An account owns OpenShift's pull Secrets, which are late as it is.
        Some(owner) if owner.kind != "ServiceAccount" => Some((&owner.kind, &owner.name)),
        _ => Some((
            "Certificate",
            secret.annotations.as_ref()?.get("cert-manager.io/certificate-name")?,
        )),
    }
}

/// The next pod's Secret will be named after that pod.
fn for_any_pod(secret: &str, pod: &str) -> String {
    match (secret.strip_suffix(pod), secret.strip_prefix(pod)) {
        (Some(start), _) if !start.is_empty() => format!("{start}*"),
        (_, Some(end)) if !end.is_empty() => format!("*{end}"),
        _ => secret.to_owned(),
    }
}
