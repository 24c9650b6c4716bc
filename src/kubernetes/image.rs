//! Image names, by the grammar and defaults of `distribution/reference` 0.6.

pub const DOCKER_HUB: &str = "docker.io";
pub const DOCKER_HUB_INDEX: &str = "index.docker.io";
/// The grammar allows a longer host, but DNS does not.
pub const LONGEST_HOST: usize = 253;

pub struct ImageName<'a> {
    /// `HOST/PATH`, with Docker Hub's defaults filled in. Credentials and patterns match against this.
    pub repository: String,
    host_length: usize,
    /// The length of the host without its port.
    name_length: usize,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> ImageName<'a> {
    /// The error says why the kubelet would report `InvalidImageName`.
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        Self::parse_strictly(text).map_err(|reason| match text {
            "" => "it is empty",
            _ if text.contains("://") => "it must not start with a scheme such as https://",
            _ if text.contains(['$', '{']) => "it holds a variable that was never filled in",
            _ if text.contains(char::is_whitespace) => "it holds white space",
            _ => reason,
        })
    }

    fn parse_strictly(text: &'a str) -> Result<Self, &'static str> {
        if is_hex(text, 64) {
            return Err("it is an image ID, not a name");
        }
        let (host, rest) = match text.split_once('/') {
            Some((DOCKER_HUB_INDEX, rest)) => (DOCKER_HUB, rest),
            Some((first, rest)) if names_a_host(first) => (first, rest),
            _ => (DOCKER_HUB, text),
        };
        let library = if host == DOCKER_HUB && !rest.contains('/') { "library/" } else { "" };
        let (rest, digest) = split_off(rest, '@');
        let (path, tag) = split_off(rest, ':');
        let repository = format!("{host}/{library}{path}");

        // What is no host may still be the first part of a path, as `my_registry.example.com` is.
        let path_length = match is_host(host) {
            true => library.len() + path.len(),
            false if is_path_part(host) => repository.len(),
            false => return Err("its registry is not a host name with an optional port"),
        };
        if path.bytes().any(|byte| byte.is_ascii_uppercase()) {
            Err("its path must be in lower case")
        } else if !path.split('/').all(is_path_part) {
            Err("each part of its path must be letters and digits, joined by \".\", \"_\" or \"-\"")
        } else if path_length > 255 {
            Err("its path is longer than 255 characters")
        } else if !tag.is_none_or(is_tag) {
            Err("its tag must be 1 to 128 letters, digits, \"_\", \".\" or \"-\", the last two \
                 not first")
        } else if !digest.is_none_or(is_digest) {
            Err("its digest must be \"sha256:\" and 64 lower-case hexadecimal digits")
        } else {
            let (host_length, name_length) = (host.len(), split_port(host).0.len());
            Ok(ImageName { repository, host_length, name_length, tag, digest })
        }
    }

    /// With its port, if it has one.
    pub fn host(&self) -> &str {
        &self.repository[..self.host_length]
    }

    /// The port is empty if there is none.
    pub fn host_and_port(&self) -> (&str, &str) {
        let (host, port) = self.host().split_at(self.name_length);
        (host, port.strip_prefix(':').unwrap_or(port))
    }

    pub fn path(&self) -> &str {
        &self.repository[self.host_length + 1..]
    }

    /// What the registry is asked for. A digest makes the tag irrelevant.
    pub fn manifest(&self) -> String {
        match self.digest {
            Some(digest) => format!("{}@{digest}", self.repository),
            None => format!("{}:{}", self.repository, self.tag.unwrap_or("latest")),
        }
    }
}

/// Whether the first component of a name is its registry, and not an account on Docker Hub.
pub fn names_a_host(first: &str) -> bool {
    first == "localhost" || first.bytes().any(|byte| matches!(byte, b'.' | b':' | b'A'..=b'Z'))
}

pub fn split_port(authority: &str) -> (&str, &str) {
    authority.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((authority, ""))
}

fn split_off(text: &str, separator: char) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)))
}

fn is_host(host: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let name =
        host.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(host, |(name, _)| name);
    match name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => {
            !address.is_empty()
                && address.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':')
        }
        None => name.as_bytes().split(|byte| *byte == b'.').all(is_host_label),
    }
}

/// Letters, digits and inner hyphens.
fn is_host_label(label: &[u8]) -> bool {
    !matches!(label, [] | [b'-', ..] | [.., b'-'])
        && label.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
}

fn is_path_part(part: &str) -> bool {
    let is_plain = |byte: &u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9');
    let is_separator =
        |run: &[u8]| matches!(run, b"." | b"_" | b"__") || run.iter().all(|byte| *byte == b'-');
    let bytes = part.as_bytes();
    bytes.first().is_some_and(is_plain)
        && bytes.last().is_some_and(is_plain)
        && (bytes.iter().all(is_plain) || bytes.split(is_plain).all(is_separator))
}

fn is_tag(tag: &str) -> bool {
    (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-'))
}

fn is_digest(digest: &str) -> bool {
    match digest.split_once(':') {
        Some(("sha256", hex)) => is_hex(hex, 64),
        Some(("sha384", hex)) => is_hex(hex, 96),
        Some(("sha512", hex)) => is_hex(hex, 128),
        _ => false,
    }
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn valid_names_are_normalised() {
        let digest = format!("sha256:{}", "a".repeat(64));
        for (text, manifest) in [
            ("nginx", "docker.io/library/nginx:latest"),
            ("docker.io/nginx:1", "docker.io/library/nginx:1"),
            ("index.docker.io/a/b:V_1.0-x", "docker.io/a/b:V_1.0-x"),
            ("acme/a", "docker.io/acme/a:latest"),
            ("localhost/a", "localhost/a:latest"),
            ("localhost:5000", "docker.io/library/localhost:5000"),
            ("Foo/bar", "Foo/bar:latest"),
            ("REG.Example.com/a", "REG.Example.com/a:latest"),
            ("a__b", "docker.io/library/a__b:latest"),
            ("a---b", "docker.io/library/a---b:latest"),
            ("[::1]:5000/a", "[::1]:5000/a:latest"),
            ("[::1]/a", "[::1]/a:latest"),
            ("r.example.com:99999/a", "r.example.com:99999/a:latest"),
            ("my_reg.example.com/a", "my_reg.example.com/a:latest"),
            (&format!("r.io/a:1@{digest}"), &format!("r.io/a@{digest}")),
        ] {
            assert_eq!(ImageName::parse(text).map(|name| name.manifest()).as_deref(), Ok(manifest));
        }
    }

    #[test]
    fn invalid_names_get_their_reason() {
        for (text, reason) in [
            ("", "empty"),
            ("Nginx", "lower case"),
            ("r.example.com/A", "lower case"),
            ("a b", "white space"),
            ("https://r.example.com/a", "scheme"),
            ("${IMG}", "variable"),
            ("r.io//a", "each part"),
            ("r.io/a/", "each part"),
            ("a___b", "each part"),
            ("a..b", "each part"),
            ("a_-b", "each part"),
            ("-a", "each part"),
            ("a:", "tag"),
            ("a:.1", "tag"),
            ("a:1+build", "tag"),
            (&format!("a:{}", "1".repeat(129)), "tag"),
            ("a@", "digest"),
            ("a@sha256:abc", "digest"),
            (&format!("a@sha256:{}", "A".repeat(64)), "digest"),
            (&format!("a@md5:{}", "a".repeat(32)), "digest"),
            ("my_reg.example.com:5000/a", "registry"),
            ("r.example.com./a", "registry"),
            (&"a".repeat(64), "image ID"),
        ] {
            let error = ImageName::parse(text).err();
            assert!(error.is_some_and(|error| error.contains(reason)), "{text}: {error:?}");
        }
    }

    #[test]
    fn the_length_limit_is_on_the_path_and_counts_library() {
        let valid =
            |host: &str, length| ImageName::parse(&format!("{host}{}", "z".repeat(length))).is_ok();
        assert!(valid("r.io/", 255) && !valid("r.io/", 256));
        assert!(valid("", 247) && !valid("", 248));
    }
}
