//! The keys of a docker config, and the images that each stands for.

use std::net::Ipv6Addr;

use percent_encoding::percent_decode_str;

use super::image::{DOCKER_HUB_INDEX, ImageName, LONGEST_HOST, split_port};

/// A key without its scheme, user, query and fragment.
pub struct RegistryKey {
    /// May hold `*`, which stays within one label.
    pub host: String,
    pub port: String,
    /// A plain prefix of an image's path, not a folder.
    pub path: String,
    /// The key that `docker login` writes for Docker Hub, to which the kubelet falls back.
    pub is_hub_fallback: bool,
    /// If the host has a `*`: for each of its labels, the parts between them.
    labels: Vec<Vec<String>>,
}

impl RegistryKey {
    /// `None` is a key that the kubelet skips.
    pub fn parse(key: &str) -> Option<Self> {
        let url =
            key.strip_prefix("https://").or_else(|| key.strip_prefix("http://")).unwrap_or(key);
        let (authority, path) = parse_url(url)?;
        let path =
            if path.starts_with("/v1/") || path.starts_with("/v2/") { &path[3..] } else { &path };
        // The kubelet parses the key when it stores it, and that result again when it matches it.
        let twice_parsed = if path.is_empty() { String::new() } else { parse_url(path)?.1 };
        let (host, port) = split_port(authority);
        let parts = |label: &str| label.split('*').map(str::to_owned).collect();
        Some(RegistryKey {
            is_hub_fallback: authority == DOCKER_HUB_INDEX && matches!(path, "" | "/"),
            labels: if host.contains('*') {
                host.split('.').map(parts).collect()
            } else {
                Vec::new()
            },
            host: host.to_owned(),
            port: port.to_owned(),
            path: twice_parsed.strip_prefix('/').unwrap_or_default().to_owned(),
        })
    }

    pub fn matches(&self, image: &ImageName) -> bool {
        let (host, port) = image.host_and_port();
        port == self.port && image.path().starts_with(&self.path) && self.matches_host(host)
    }

    pub fn matches_host(&self, host: &str) -> bool {
        if self.labels.is_empty() {
            // Brackets that no port follows are left on, and read as a character class.
            return host == self.host && !(self.port.is_empty() && host.starts_with('['));
        }
        let mut labels = host.split('.');
        let matches_the_next =
            |parts: &Vec<String>| labels.next().is_some_and(|label| label_matches(parts, label));
        host.len() <= LONGEST_HOST
            && self.labels.iter().all(matches_the_next)
            && labels.next().is_none()
    }

    /// As the kubelet stores it, and sorts by it.
    pub fn normalised(&self) -> String {
        let slash = if self.path.is_empty() { "" } else { "/" };
        format!("{}{slash}{}", self.authority(), self.path)
    }

    pub fn authority(&self) -> String {
        if self.port.is_empty() {
            self.host.clone()
        } else {
            format!("{}:{}", self.host, self.port)
        }
    }
}

/// Go's `filepath.Match`, for the parts of a pattern in which only `*` is special.
fn label_matches(parts: &[String], label: &str) -> bool {
    let [start, middle @ .., end] = parts else { return parts == [label] };
    let between = label.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let after = |rest, part| Some(str::split_once(rest, String::as_str(part))?.1);
    between.is_some_and(|rest| middle.iter().try_fold(rest, after).is_some())
}

/// The host with its port, and the decoded path, that Go's `url.Parse` finds after the scheme.
fn parse_url(url: &str) -> Option<(&str, String)> {
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (before_query, _) = url.split_once('?').unwrap_or((url, ""));
    let (authority, path) =
        before_query.split_at(before_query.find('/').unwrap_or(before_query.len()));
    let (user, authority) = authority.rsplit_once('@').unwrap_or(("", authority));
    let valid = !url.bytes().any(|byte| byte.is_ascii_control())
        && user
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%@".contains(&byte))
        && [user, path, fragment].into_iter().all(has_whole_escapes)
        && is_authority(authority);
    valid.then(|| (authority, percent_decode_str(path).decode_utf8_lossy().into_owned()))
}

/// Stricter than Go only about hosts that no image could have.
fn is_authority(authority: &str) -> bool {
    let (host, port) = split_port(authority);
    let is_name = || {
        host.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'*'))
    };
    let address = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    port.bytes().all(|byte| byte.is_ascii_digit())
        && address.map_or_else(is_name, |address| address.parse::<Ipv6Addr>().is_ok())
}

fn has_whole_escapes(text: &str) -> bool {
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    text.is_empty()
        || text.split('%').skip(1).all(|rest| rest.as_bytes().get(..2).is_some_and(is_hex))
}
