//! Why a volume is not mounted, or a variable not set.

use pod_credentials_policy::{CheckId, Kind, Reference, Subject};

use super::{Evidence, Explanation, absent_account, or_else};
use crate::{evaluate::cluster::Presence, inventory::Key};

const SECRET_CHECKS: [CheckId; 4] = [
    CheckId::SecretKeyMissing,
    CheckId::SecretMissing,
    CheckId::SecretTerminating,
    CheckId::TokenSecretInvalid,
];

pub fn explain(message: &str, evidence: &Evidence) -> Vec<Explanation> {
    if message.contains("failed to fetch token: serviceaccounts") {
        return absent_account(evidence);
    }
    let namespace = evidence.namespace;
    let mut references = evidence.pod.references.iter();
    let Some(said) =
        references.find_map(|reference| as_the_kubelet_says(message, namespace, reference))
    else {
        let store =
            "The secrets store's driver cannot fill the volume: see its SecretProviderClass.";
        return Vec::from_iter(
            message.contains("secrets store").then(|| Explanation::blame(store)),
        );
    };

    let name = said.subject.as_ref().map_or("", |subject| &subject.name);
    let mut findings = evidence.of_checks(&SECRET_CHECKS);
    findings.retain(|finding| finding.subject.as_ref().is_some_and(|subject| subject.name == name));
    let otherwise =
        match evidence.judge.cluster.state_of(Key { kind: Kind::Secret, namespace, name }) {
            Presence::Present(_) => Explanation::plain(format!(
                "Secret {name:?} is in order now, and the kubelet tries again by itself."
            )),
            _ => said,
        };
    or_else(findings, otherwise)
}

/// It serves whoever may not read Secrets. The words are those of `pkg/kubelet/kubelet_pods.go` and
/// `pkg/volume/secret`.
fn as_the_kubelet_says(
    message: &str,
    namespace: &str,
    reference: &Reference,
) -> Option<Explanation> {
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
    let subject = Subject::secret(name);
    let (check, subject, words) = if let Some(key) = keys.iter().find(is_lacking) {
        (
            Some(CheckId::SecretKeyMissing),
            subject.with_key(key),
            format!("has no key {key:?}: add it, or correct the reference"),
        )
    } else if names_it(" not found") {
        (Some(CheckId::SecretMissing), subject, "does not exist: create it".to_owned())
    } else if names_it("") {
        (None, subject, "cannot be read by the node".to_owned())
    } else {
        return None;
    };
    let said = Explanation::blame(format!("The kubelet says that Secret {name:?} {words}."));
    Some(Explanation { check, subject: Some(subject), ..said })
}
