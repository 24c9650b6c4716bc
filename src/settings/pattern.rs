//! Globs and image patterns.
//!
//! Kubewarden sends the settings with every request, so these stay text until they are matched.
//! Their `check` is run once, when the settings are validated.

use serde::Deserialize;
use wildmatch::WildMatch;

use crate::{
    kubernetes::image::{ImageName, names_a_host, split_port},
    words::Quoted,
};

/// Matching takes a step per character of the text, for each character of the glob at worst.
const LONGEST_GLOB: usize = 255;

/// `*` stands for any text, and `?` for one character.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Glob(String);

/// The name of a Kubernetes object, where `*` stands for any text, and `?` for one character.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NameGlob(String);

/// `*`, or `HOST/PATH` with a glob on each side, matched against the repository without its tag.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ImagePattern(String);

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        matches(&self.0, text)
    }

    pub(super) fn check(&self) -> Result<(), String> {
        check_length(&self.0)
    }
}

impl NameGlob {
    pub(super) fn check(&self) -> Result<(), String> {
        let is_allowed =
            |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'*' | b'?');
        if self.0.is_empty() || !self.0.bytes().all(is_allowed) {
            return Err(format!(
                "{} can match no name: use lower-case letters, digits, \"-\", \".\", \"*\" and \
                 \"?\"",
                Quoted(&self.0)
            ));
        }
        check_length(&self.0)
    }
}

impl ImagePattern {
    pub fn matches(&self, image: &ImageName) -> bool {
        let (host, path) = self.host_and_path();
        matches(host, image.host()) && matches(path, image.path())
    }

    /// Whoever can register a domain can make an image that it matches. A wildcard then reaches
    /// into the last two labels, as in `*o*`, `*.io` and `*example.com`.
    pub fn has_open_host(&self) -> bool {
        let (name, _port) = split_port(self.host_and_path().0);
        name.rsplit_once(['*', '?']).is_some_and(|(_, fixed)| fixed.matches('.').count() < 2)
    }

    pub(super) fn matches_any_host(&self) -> bool {
        !self.host_and_path().0.bytes().any(|byte| byte.is_ascii_alphanumeric())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        let (text, (host, path)) = (&self.0, self.host_and_path());
        let only = |part: &str, marks: &[u8]| {
            !part.is_empty()
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
        };
        let fault = if text != "*" && !text.contains('/') {
            "write HOST/PATH, such as \"registry.example.com/*\" or \"docker.io/library/nginx\""
        } else if text.contains("://") {
            "leave out the scheme"
        } else if path.contains([':', '@']) {
            "leave out the tag or digest"
        } else if !only(host, b"-._:[]*?") {
            "its host is not a host name"
        } else if !names_a_host(host) && !host.contains(['*', '?']) {
            "start with the host, which is \"docker.io\" for Docker Hub"
        } else if !path.split('/').all(|part| only(part, b"-._*?"))
            || path.contains(char::is_uppercase)
        {
            "its path must be lower-case names or globs between slashes, such as \"team/*\""
        } else {
            return check_length(host).and(check_length(path));
        };
        Err(format!("{} is not an image pattern: {fault}", Quoted(text)))
    }

    fn host_and_path(&self) -> (&str, &str) {
        self.0.split_once('/').unwrap_or((&self.0, "*"))
    }
}

pub fn any_name_matches(globs: &[NameGlob], name: &str) -> bool {
    globs.iter().any(|glob| matches(&glob.0, name))
}

pub fn any_image_matches(patterns: &[ImagePattern], image: &ImageName) -> bool {
    patterns.iter().any(|pattern| pattern.matches(image))
}

/// Most globs differ from the text before their first wildcard, and are never compiled.
fn matches(glob: &str, text: &str) -> bool {
    let same =
        glob.bytes().zip(text.bytes()).take_while(|(one, other)| one == other && *one != b'*');
    match glob.as_bytes()[same.count()..] {
        [] => glob.len() == text.len(),
        [b'*'] => true,
        [b'*' | b'?', ..] => WildMatch::new(glob).matches(text),
        _ => false,
    }
}

fn check_length(glob: &str) -> Result<(), String> {
    if glob.len() > LONGEST_GLOB {
        return Err(format!("a pattern has at most {LONGEST_GLOB} characters"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_agrees_with_the_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || -> String {
            (0..random.usize(..5))
                .map(|_| ['a', 'b', 'é', 'è', '*', '?'][random.usize(..6)])
                .collect()
        };
        for _ in 0..20_000 {
            let (glob, text) = (word(), word());
            assert_eq!(
                matches(&glob, &text),
                WildMatch::new(&glob).matches(&text),
                "{glob} {text}"
            );
        }
    }
}
