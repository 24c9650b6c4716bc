//! Kubewarden's errors are sentences. This is the one place where they are read. Their text goes no
//! further, since it may quote an object.

use super::answer::{Answer, Cause};
use crate::ecosystem::registries;

/// Kubewarden never says this. With it, `podcreds --module` says that an object is yet to come.
pub const EXPECTED: &str = "the object is yet to be created";

pub fn of_object(error: &str, kind: &str, name: &str) -> Answer {
    if error.contains(&format!("Cannot find v1/{kind} named '{name}'")) {
        Answer::Missing
    } else if error.ends_with(EXPECTED) {
        Answer::Expected { r#type: None, keys: None }
    } else {
        Answer::Failed(cause_in(error))
    }
}

pub fn of_manifest(error: &str) -> Answer {
    // Kubewarden drops the error's code, and passes on the registry's own words.
    let of_registry = error.split_once("OCI API error:").and_then(|(_, rest)| rest.lines().next());
    if of_registry.is_some_and(registries::says_absent) {
        Answer::Missing
    } else if error.contains("Not authorized") {
        Answer::Failed(Cause::RegistryWantsCredential)
    } else if cause_in(error) == Cause::CapabilityNotGranted {
        Answer::Failed(Cause::CapabilityNotGranted)
    } else {
        Answer::Failed(Cause::Other)
    }
}

pub fn cause_in(error: &str) -> Cause {
    if error.contains(" is forbidden") {
        Cause::Forbidden
    } else if error.contains("has not been granted access to Kubernetes") {
        Cause::KindNotGranted
    } else if error.contains("host capability") {
        Cause::CapabilityNotGranted
    } else {
        Cause::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_registry_can_call_a_manifest_missing() {
        let is_missing = |error| matches!(of_manifest(error), Answer::Missing);
        assert!(is_missing("url u, envelope: OCI API errors: [OCI API error: manifest unknown]"));
        assert!(!is_missing("error sending request: image host not found"));
    }
}
