//! Why a volume is not mounted, or a variable not set.

use k8s_openapi::jiff::SignedDuration;
use pod_credentials_policy::{CheckId, Impact, Reference, Subject, SubjectKind};

use super::evidence::{Evidence, or_else};
use crate::{
    evaluate::cluster::Presence,
    inventory::Key,
    live::assess::{
        changes::{is_immutable, last_change},
        health::Symptom,
    },
    report::{Cause, Finding},
};

/// A kubelet that polls for Secrets, and does not watch them, has a new copy within this time.
const LONGEST_LAG: SignedDuration = SignedDuration::from_mins(2);

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Cause> {
    let message = &symptom.message;
    if message.contains("failed to fetch token: serviceaccounts") {
        return evidence.absent_account();
    }
    let mut references = evidence.facts.needs.references.iter();
    let Some(said) =
        references.find_map(|one| as_the_kubelet_says(message, evidence.namespace(), one))
    else {
        let store =
            "The secrets store's driver cannot fill the volume: see its SecretProviderClass.";
        return Vec::from_iter(message.contains("secrets store").then(|| Cause::blame(store)));
    };

    let is_about_it = |finding: &Finding| {
        finding.about(SubjectKind::Secret) == said.secret.as_deref()
            && matches!(finding.impact, Impact::BlocksStart | Impact::Unknown)
            && !finding.is_about_pull_credentials()
    };
    or_else(evidence.causes(is_about_it), without_a_finding(said, symptom, evidence))
}

/// The kubelet's word stands, unless the Secret is in order now and the node will soon see that.
fn without_a_finding(said: Cause, symptom: &Symptom, evidence: &Evidence) -> Cause {
    let (cluster, name) = (evidence.cluster(), said.secret.clone().unwrap_or_default());
    let secret = Key::secret(evidence.namespace(), &name);
    if !matches!(cluster.state_of(secret), Presence::Present(_)) {
        return said;
    }
    let times = symptom.last_seen.zip(last_change(cluster, secret, &[]));
    let has_failed_since =
        times.is_some_and(|(seen, changed)| seen.duration_since(changed) > LONGEST_LAG);
    let problem = format!("{} It has that key now, so the node holds an older copy.", said.problem);
    match said.check {
        Some(CheckId::SecretKeyMissing) if is_immutable(cluster, secret) => Cause { problem, ..said }.with_fix(""),
        Some(CheckId::SecretKeyMissing) if has_failed_since => Cause { problem, ..said }.with_fix(
            "A node keeps its copy of a Secret that was once immutable. Use a Secret with a new name.",
        ),
        _ => Cause::plain(format!("Secret {name:?} is in order now, and the kubelet tries again by itself.")),
    }
}

/// This serves whoever may not read Secrets. The words are those of `pkg/kubelet/kubelet_pods.go`
/// and `pkg/volume/secret`.
fn as_the_kubelet_says(message: &str, namespace: &str, reference: &Reference) -> Option<Cause> {
    let Reference { secret: name, named_by, keys, .. } = reference;
    // For a volume's absent key, the kubelet names only the volume.
    let is_lacking = |key: &&String| {
        message.ends_with(&format!("couldn't find key {key} in Secret {namespace}/{name}"))
            || (message.contains(&format!("volume {:?}", named_by.name))
                && message.ends_with(&format!("non-existent secret key: {key}")))
    };
    let names_it = |after: &str| {
        ["secret", "secrets"]
            .iter()
            .any(|kind| message.contains(&format!("{kind} {name:?}{after}")))
    };
    let said =
        |words: &str| Cause::blame(format!("The kubelet says that Secret {name:?} {words}."));
    let subject = Subject::secret(name);
    if let Some(key) = keys.iter().find(is_lacking) {
        let cause =
            said(&format!("has no key {key:?}")).with_fix("Add it, or correct the reference.");
        Some(cause.about(Some(CheckId::SecretKeyMissing), subject.with_key(key)))
    } else if names_it(" not found") {
        Some(
            said("does not exist")
                .with_fix("Create it.")
                .about(Some(CheckId::SecretMissing), subject),
        )
    } else if names_it("") {
        Some(said("cannot be read by the node").about(None, subject))
    } else {
        None
    }
}
