//! Globs and image patterns. They are parsed with the settings, so a malformed one cannot exist.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{Error, Visitor},
};
use wildmatch::WildMatch;

use crate::{
    kubernetes::image::{ImageName, names_a_host, split_port},
    words::Quoted,
};

/// Matching takes a step per character of the text, for each character of the glob at worst.
const LONGEST_GLOB: usize = 255;

/// `*` stands for any text, and `?` for one character.
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Glob(Option<WildMatch>);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > LONGEST_GLOB {
            return Err(format!("a pattern has at most {LONGEST_GLOB} characters"));
        }
        // Most patterns end in a lone `*`, which needs no matching.
        Ok(Glob((text != "*").then(|| WildMatch::new(&text))))
    }
}

impl Glob {
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|glob| glob.matches(text))
    }
}

/// The name of a Kubernetes object, where `*` stands for any text, and `?` for one character.
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct NameGlob(Glob);

impl TryFrom<String> for NameGlob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.is_empty()
            || !text
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'*' | b'?'))
        {
            return Err(format!(
                "{} can match no name: use lower-case letters, digits, \"-\", \".\", \"*\" and \
                 \"?\"",
                Quoted(&text)
            ));
        }
        text.try_into().map(NameGlob)
    }
}

pub fn any_name_matches(globs: &[NameGlob], name: &str) -> bool {
    globs.iter().any(|glob| glob.0.matches(name))
}

/// `*`, or `HOST/PATH` with a glob on each side, matched against the repository without its tag.
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct ImagePattern {
    host: Glob,
    path: Glob,
    pub matches_any_host: bool,
    /// Whoever can register a domain can make an image that it matches.
    pub has_open_host: bool,
}

impl TryFrom<String> for ImagePattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts = if text == "*" { Some(("*", "*")) } else { text.split_once('/') };
        let only = |part: &str, marks: &[u8]| {
            !part.is_empty()
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
        };
        let fault = match parts {
            None => {
                "write HOST/PATH, such as \"registry.example.com/*\" or \"docker.io/library/nginx\""
            }
            Some(_) if text.contains("://") => "leave out the scheme",
            Some((_, path)) if path.contains([':', '@']) => "leave out the tag or digest",
            Some((host, _)) if !only(host, b"-._:[]*?") => "its host is not a host name",
            Some((host, _)) if !names_a_host(host) && !host.contains(['*', '?']) => {
                "start with the host, which is \"docker.io\" for Docker Hub"
            }
            Some((_, path))
                if !path.split('/').all(|part| only(part, b"-._*?"))
                    || path.bytes().any(|byte| byte.is_ascii_uppercase()) =>
            {
                "its path must be lower-case names or globs between slashes, such as \"team/*\""
            }
            Some((host, path)) => {
                let matches_any_host = !host.bytes().any(|byte| byte.is_ascii_alphanumeric());
                return Ok(ImagePattern {
                    host: host.to_owned().try_into()?,
                    path: path.to_owned().try_into()?,
                    matches_any_host,
                    has_open_host: is_open(host),
                });
            }
        };
        Err(format!("{} is not an image pattern: {fault}", Quoted(&text)))
    }
}

/// Whether a wildcard reaches into the last two labels, as in `*o*`, `*.io` and `*example.com`.
fn is_open(host: &str) -> bool {
    let (name, _port) = split_port(host);
    name.rsplit_once(['*', '?']).is_some_and(|(_, fixed)| fixed.matches('.').count() < 2)
}

impl ImagePattern {
    pub fn matches(&self, image: &ImageName) -> bool {
        self.host.matches(image.host()) && self.path.matches(image.path())
    }
}

pub fn any_image_matches(patterns: &[ImagePattern], image: &ImageName) -> bool {
    patterns.iter().any(|pattern| pattern.matches(image))
}

/// Parses a string while serde_json still stands at it. With `#[serde(try_from)]`, an error would be
/// placed after the whole list.
struct Parsing<T>(fn(String) -> Result<T, String>);

impl<T> Visitor<'_> for Parsing<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text.to_owned()).map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for Glob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Parsing(Self::try_from))
    }
}

impl<'de> Deserialize<'de> for NameGlob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Parsing(Self::try_from))
    }
}

impl<'de> Deserialize<'de> for ImagePattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Parsing(Self::try_from))
    }
}
