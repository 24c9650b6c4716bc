//! What the API server and the kubelet do, with no policy in it.

pub mod account;
pub mod api_server;
pub mod docker_config;
pub mod environment;
pub mod files;
pub mod image;
pub mod keyring;
pub mod pod;
pub mod registry_key;
pub mod rollout;
pub mod secret;
pub mod secret_ref;
pub mod secret_use;
pub mod stored;
pub mod token;
pub mod user;
pub mod value;
pub mod volume;

/// Whether a Secret or ServiceAccount could have this name: a DNS subdomain.
pub fn is_object_name(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.len() <= 253
        && bytes.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
        && bytes
            .split(|byte| *byte == b'.')
            .all(|label| !matches!(label, [] | [b'-', ..] | [.., b'-']))
}

/// Go's `strconv.ParseBool`, by which annotations are read.
pub fn is_true(text: &str) -> bool {
    matches!(text, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

#[cfg(test)]
mod view_tests;
