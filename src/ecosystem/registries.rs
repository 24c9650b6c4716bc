//! Registries: their tokens, their words, and those that anyone may pull from.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};

use crate::json::Members;

pub fn is_always_public(repository: &str) -> bool {
    [
        "registry.k8s.io/",
        "k8s.gcr.io/",
        "public.ecr.aws/",
        "mcr.microsoft.com/",
        "gcr.io/distroless/",
    ]
    .iter()
    .any(|prefix| repository.starts_with(prefix))
}

/// Anyone may pull Docker's official images, but credentials raise Docker Hub's rate limit.
pub fn is_official(repository: &str) -> bool {
    repository.starts_with("docker.io/library/")
}

/// When a password that is an Amazon ECR token or a JWT ends.
pub fn expiry(password: &[u8]) -> Option<SystemTime> {
    // Both begin with the base64 of `{`.
    if !password.starts_with(b"e") {
        return None;
    }
    let token = str::from_utf8(password.trim_ascii_end()).ok()?;
    let (json, field) = match token.splitn(4, '.').collect::<Vec<&str>>()[..] {
        [_, claims, _] => (BASE64_URL_SAFE_NO_PAD.decode(claims.trim_end_matches('=')), "exp"),
        [whole] => (BASE64_STANDARD.decode(whole), "expiration"),
        _ => return None,
    };
    let json = String::from_utf8(json.ok()?).ok()?;
    let seconds: f64 = serde_json::from_str::<Members>(&json).ok()?.lazy(field).read()?;
    // Some issuers write 0 for a token that never ends.
    UNIX_EPOCH.checked_add(Duration::from_secs(seconds as u64)).filter(|_| seconds > 0.0)
}

/// Whether a registry's message says that it has no such tag or repository.
pub fn says_absent(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    // Some say the same of what they will not show, which proves nothing.
    if says(&["denied", "unauthorized", "authentication", "may require", "permission"]) {
        return false;
    }
    says(&["manifest unknown", "name unknown", "not known to", "failed to fetch \""])
        || (says(&["not found", "does not exist"])
            && says(&["manifest", "image", "artifact", "repository", "tag"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_registry_has_its_own_words_for_an_absent_image() {
        for message in [
            "manifest unknown",
            "repository name not known to registry",
            "Requested image not found",
            "artifact a/b:1 not found",
            "repository p/a not found",
            "manifest tagged by \"v9\" is not found",
            "Failed to fetch \"v9\"",
            "Failed to fetch \"v9\" from request \"/v2/a/manifests/v9\".",
            "The repository with name 'a' does not exist in the registry with id '1'",
        ] {
            assert!(says_absent(message), "{message}");
        }
        for message in [
            "requested access to the resource is denied",
            "repository does not exist or may require 'docker login'",
            "too many requests",
            "user not found",
        ] {
            assert!(!says_absent(message), "{message}");
        }
    }
}
