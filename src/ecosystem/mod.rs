//! What other projects do to pods and Secrets. Each file holds all that is known of one.

pub mod api_clients;
pub mod argo;
pub mod bank_vaults;
pub mod clients;
pub mod clouds;
pub mod consul;
pub mod image_builders;
pub mod istio;
pub mod marks;
pub mod openshift;
pub mod path_variables;
pub mod registries;
pub mod secrets_store;
pub mod spark;
pub mod telegraf;
pub mod vault;

use crate::kubernetes::pod::Object;

/// The part of a pod that logs in with the automounted token, as its labels or annotations show.
pub fn token_user(pod: &Object) -> Option<&'static str> {
    if spark::uses_the_token(pod) {
        Some(spark::DRIVER)
    } else if vault::uses_the_automounted_token(&pod.metadata) {
        Some(vault::AGENT)
    } else if bank_vaults::uses_the_automounted_token(pod) {
        Some(bank_vaults::WRAPPER)
    } else if consul::is_injected(&pod.metadata) {
        Some(consul::SIDECAR)
    } else {
        None
    }
}
