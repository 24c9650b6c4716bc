//! What cert-manager reads. The fields follow cert-manager/cert-manager, `deploy/crds/`.

use super::{Place, Reference};

/// The keys follow `pkg/issuer/ca/setup.go` and `internal/vault/vault.go`.
pub fn issuer(object: &Place) -> Vec<Reference> {
    // cert-manager makes the ACME account's key itself.
    let skipped = ["privateKeySecretRef", "http01", "webhook"];
    let mut references = object.field("spec").search(&skipped, &built_in);
    for solver in object.at("spec.acme.solvers").entries() {
        references.extend(solver.at("dns01.webhook.config").search(&[], &of_webhook));
    }
    references
}

fn built_in(place: &Place) -> Option<Reference> {
    let default_key = match place.path.as_str() {
        "spec.ca.secretName" | "spec.vault.auth.clientCertificate.secretName" => {
            return Some(place.secret_name()?.with_keys(&["tls.crt", "tls.key"]));
        }
        "spec.venafi.tpp.credentialsRef" | "spec.venafi.ngts.credentialsRef" => {
            return place.selector();
        }
        "spec.vault.auth.tokenSecretRef" | "spec.vault.auth.kubernetes.secretRef" => "token",
        "spec.vault.caBundleSecretRef" => "ca.crt",
        _ => return place.key_selector().filter(|_| place.is_secret_ref()),
    };
    Some(place.selector()?.with_key_or(&place.value["key"], &[default_key]))
}

/// A webhook is another program, which may read from a namespace of its own.
fn of_webhook(place: &Place) -> Option<Reference> {
    let is_secret = place.is_secret_ref() || place.name == "secretKeyRef";
    let reference = place.key_selector().filter(|_| is_secret)?;
    Some(reference.in_any_namespace().in_namespace(&place.value["namespace"]))
}

/// Only a keystore that is made needs its password:
/// `pkg/controller/certificates/issuing/internal/secret.go`.
pub fn certificate(object: &Place) -> Vec<Reference> {
    let keystores = object.at("spec.keystores").fields();
    let made = keystores.iter().filter(|keystore| keystore.value["create"] == true);
    made.filter_map(|keystore| keystore.field("passwordSecretRef").key_selector()).collect()
}
