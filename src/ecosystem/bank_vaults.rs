//! Bank-Vaults' webhook. It wraps a container whose variables refer to Vault, and by default the
//! wrapper logs in with the pod's token.

use crate::kubernetes::pod::{Object, Variable};

pub const WRAPPER: &str = "Bank-Vaults' wrapper";
const PREFIX: &str = "vault.security.banzaicloud.io/";

/// The webhook needs no annotation, but without one nothing shows that it is installed.
pub fn uses_the_automounted_token(pod: &Object) -> bool {
    let annotations = &pod.metadata.annotations;
    if !annotations.0.iter().any(|(key, _)| key.starts_with(PREFIX)) {
        return false;
    }
    let annotation = |name: &str| annotations.text(&format!("{PREFIX}{name}"));
    let containers = || pod.spec.own_containers();
    let reads_from_vault = annotation("vault-env-from-path").is_some()
        || containers().any(|container| container.env.iter().any(refers_to_vault));
    let logs_in_otherwise = annotation("token-auth-mount").is_some()
        || annotation("service-account-token-volume-name").is_some()
        || annotation("vault-auth-method")
            .is_some_and(|way| !matches!(&*way, "jwt" | "kubernetes"))
        || containers().flat_map(|container| container.env.iter()).any(is_a_token_of_its_own);
    reads_from_vault && !logs_in_otherwise && annotation("mutate").as_deref() != Some("skip")
}

/// A reference has a key after `#`, which tells it from an address such as `vault:8200`.
fn refers_to_vault(variable: &Variable) -> bool {
    let value = &*variable.value;
    let is_marked =
        value.trim_start_matches(">>").starts_with("vault:") || value.contains("${vault:");
    (is_marked && value.contains('#')) || value == LOG_IN
}

/// As the value of `VAULT_TOKEN`, it asks the wrapper for the token that it gets by logging in.
const LOG_IN: &str = "vault:login";

fn is_a_token_of_its_own(variable: &Variable) -> bool {
    matches!(&*variable.name, "VAULT_TOKEN" | "VAULT_TOKEN_FILE") && &*variable.value != LOG_IN
}
