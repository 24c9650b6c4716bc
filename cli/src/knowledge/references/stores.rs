//! The credentials of secret stores.

use serde_json::Value;

use super::{Place, Reference};
use crate::json::entries;

/// These providers take credentials or the whole Secret, so the key of their selector is no claim.
const KEY_IS_IGNORED: [&str; 3] =
    ["spec.provider.webhook.secrets", "spec.provider.passworddepot.", "spec.provider.device42."];

/// Vault Secrets Operator's methods, with the keys that each requires.
const VAULT_METHODS: [(&str, &[&str]); 4] = [
    ("appRole", &["id"]),
    ("jwt", &["jwt"]),
    ("aws", &[]),
    ("servicePrincipal", &["clientID", "clientSecret"]),
];

/// Only a ClusterSecretStore's selectors have a namespace that counts:
/// external-secrets/external-secrets, `runtime/esutils/resolvers/secret_ref.go`.
pub fn store(object: &Place) -> Vec<Reference> {
    of_provider(object, |_| &Value::Null)
}

pub fn cluster_store(object: &Place) -> Vec<Reference> {
    of_provider(object, |selector| &selector["namespace"])
}

/// external-secrets/external-secrets, `config/crds/bases/`. Selectors go by many names there, so
/// they are known by their schema.
fn of_provider(object: &Place, namespace: fn(&Value) -> &Value) -> Vec<Reference> {
    // `credConfig` selects from a ConfigMap, and `headers` may have any fields.
    object.at("spec.provider").search(&["credConfig", "headers"], &|place| {
        let is_secret = match place.name {
            "caProvider" => place.value["type"] == "Secret",
            _ => place.is_secret_ref() || place.value["key"].is_string(),
        };
        let ignores_key = KEY_IS_IGNORED.iter().any(|start| place.path.starts_with(start));
        let reference = if ignores_key { place.selector() } else { place.key_selector() };
        Some(reference.filter(|_| is_secret)?.in_namespace(namespace(place.value)))
    })
}

/// The Secret is read in the namespace of whatever uses the credentials. Others may use one that allows
/// them, or the default: hashicorp/vault-secrets-operator, `common/common.go`.
pub fn vault_auth(object: &Place) -> Vec<Reference> {
    let allows_others = entries(&object.value["spec"]["allowedNamespaces"]).next().is_some();
    if allows_others || object.value["metadata"]["name"] == "default" {
        vault_auth_global(object)
    } else {
        vault_credentials(object)
    }
}

pub fn vault_auth_global(object: &Place) -> Vec<Reference> {
    vault_credentials(object).into_iter().map(Reference::in_any_namespace).collect()
}

/// hashicorp/vault-secrets-operator, `credentials/`.
fn vault_credentials(object: &Place) -> Vec<Reference> {
    let spec = object.field("spec");
    let chosen = spec.value["method"].as_str();
    let methods = VAULT_METHODS.iter().filter(|(name, _)| chosen.is_none_or(|it| it == *name));
    let credentials = methods.filter_map(|(name, keys)| {
        Some(spec.field(name).field("secretRef").secret_name()?.with_keys(keys))
    });
    credentials.collect()
}

/// hashicorp/vault-secrets-operator, `vault/config.go`.
pub fn vault_connection(object: &Place) -> Vec<Reference> {
    let authority = object.at("spec.caCertSecretRef").secret_name();
    authority.map(|reference| reference.with_keys(&["ca.crt"])).into_iter().collect()
}
