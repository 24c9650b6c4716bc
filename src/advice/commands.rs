//! Commands that can be pasted once their capitalised placeholders are filled in. Only text that
//! means nothing to a shell goes into one.

use crate::kubernetes::{
    image::{DOCKER_HUB, ImageName, LONGEST_HOST},
    is_object_name,
};

/// For a Secret that must not replace the faulty one, since others may rely on that as it is.
pub const NEW_NAME: &str = "NEW_NAME";
const MOST_KEYS: usize = 10;

/// `None` if `name` is no valid name.
pub fn kubectl(namespace: &str, verb: &str, name: &str, rest: &str) -> Option<String> {
    (name == NEW_NAME || is_object_name(name))
        .then(|| format!("kubectl -n {namespace} {verb} {name}{rest}"))
}

pub fn create_credential(namespace: &str, name: &str, image: Option<&ImageName>) -> Option<String> {
    let server = match image.map(ImageName::host) {
        Some(DOCKER_HUB) => "https://index.docker.io/v1/",
        // An IPv6 address has brackets.
        Some(host) if host.len() <= LONGEST_HOST && !host.starts_with('[') => host,
        _ => "HOST",
    };
    let flags =
        format!(" --docker-server={server} --docker-username=USER --docker-password=PASSWORD");
    kubectl(namespace, "create secret docker-registry", name, &flags)
}

/// `None` too if there are more keys than one command should hold.
pub fn create_secret<'a>(
    namespace: &str,
    name: &str,
    keys: impl Iterator<Item = &'a str>,
) -> Option<String> {
    if !is_object_name(name) {
        return None;
    }
    let mut distinct: Vec<&str> = Vec::new();
    for key in keys {
        let key = if is_key(key) { key } else { "KEY" };
        if !distinct.contains(&key) {
            distinct.push(key);
        }
        if distinct.len() > MOST_KEYS {
            return None;
        }
    }
    if distinct.is_empty() {
        distinct.push("KEY");
    }
    let flags: String = distinct.iter().map(|key| format!(" --from-literal={key}=VALUE")).collect();
    kubectl(namespace, "create secret generic", name, &flags)
}

fn is_key(key: &str) -> bool {
    (1..=253).contains(&key.len())
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}
