//! What the host's errors mean. Their text is never repeated, since it may quote an object.

use super::Query;

pub const PROMISED: &str = "the object is promised";

/// Why something is unknown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Rbac,
    KindNotGranted,
    CapabilityNotGranted,
    RegistryLogin,
    TooMany,
    TooSlow,
    TooManyWildcards,
    Other,
}

pub enum Error {
    Missing,
    Promised,
    Failed(Cause),
}

pub fn not_found_words(query: &Query) -> String {
    format!("Cannot find v1/{} named '{}'", query.kind.name(), query.name)
}

pub fn of_object(query: &Query, text: &str) -> Error {
    if text.contains(&not_found_words(query)) {
        Error::Missing
    } else if text.ends_with(PROMISED) {
        Error::Promised
    } else if text.contains(" is forbidden") {
        Error::Failed(Cause::Rbac)
    } else if text.contains("has not been granted access to Kubernetes") {
        Error::Failed(Cause::KindNotGranted)
    } else {
        of_any_call(text)
    }
}

pub fn of_manifest(text: &str) -> Error {
    // Kubewarden drops the error's code, and each registry has its own words for it.
    let words = text
        .split_once("OCI API error:")
        .and_then(|(_, rest)| rest.lines().next())
        .unwrap_or_default()
        .to_ascii_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    if says(&["manifest unknown", "not known to"])
        || (says(&["not found"]) && says(&["manifest", "image", "artifact"]))
    {
        Error::Missing
    } else if text.contains("Not authorized") {
        Error::Failed(Cause::RegistryLogin)
    } else {
        of_any_call(text)
    }
}

fn of_any_call(text: &str) -> Error {
    Error::Failed(if text.contains("host capability") {
        Cause::CapabilityNotGranted
    } else {
        Cause::Other
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_registry_can_call_a_manifest_missing() {
        let is_missing = |words: &str| {
            matches!(
                of_manifest(&format!(
                    "Registry error: url u, envelope: OCI API errors: [OCI API error: {words}]"
                )),
                Error::Missing
            )
        };
        for words in [
            "manifest unknown",
            "repository name not known to registry",
            "Requested image not found",
            "artifact a/b:1 not found",
        ] {
            assert!(is_missing(words), "{words}");
        }
        for words in
            ["requested access to the resource is denied", "too many requests", "user not found"]
        {
            assert!(!is_missing(words), "{words}");
        }
        assert!(!matches!(
            of_manifest("error sending request: image host not found"),
            Error::Missing
        ));
    }
}
