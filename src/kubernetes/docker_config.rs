//! The content of a pull Secret, read by the rules of the kubelet and of Go's `encoding/json`.

use std::{borrow::Cow, cell::OnceCell, fmt, time::SystemTime};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{
    Deserialize, Deserializer,
    de::{Error, Visitor},
};
use serde_json::value::RawValue;

use super::registry_key::RegistryKey;
use crate::json::{self, Members, Pairs};

pub const CONFIG_JSON_TYPE: &str = "kubernetes.io/dockerconfigjson";
pub const CONFIG_JSON_KEY: &str = ".dockerconfigjson";

/// The types of Secret that the kubelet reads for credentials, each with the key of its config.
pub const CONFIG_KEYS: [(&str, &str); 2] =
    [(CONFIG_JSON_TYPE, CONFIG_JSON_KEY), ("kubernetes.io/dockercfg", ".dockercfg")];

/// Why a config cannot be parsed, in words that quote nothing from it.
pub type Unparsable = &'static str;

#[derive(Default)]
pub struct DockerConfig {
    pub entries: Vec<Entry>,
    /// The positions of the entries whose keys spell out a host and port.
    by_host: FxHashMap<String, Vec<usize>>,
    /// The positions of those with a `*` in their host.
    with_wildcard: Vec<usize>,
    /// The config leaves its passwords with `credsStore` or `credHelpers`, which the kubelet never
    /// runs.
    pub names_a_helper: bool,
    pub lacks_auths: bool,
}

#[derive(Default)]
pub struct Entry {
    pub key: Option<RegistryKey>,
    pub user: Vec<u8>,
    pub password: Vec<u8>,
    pub has_identity_token: bool,
    /// The kubelet knows of none. This keeps what others read from the password.
    pub expiry: OnceCell<Option<SystemTime>>,
}

impl Entry {
    /// An entry that lacks either half still matches, and containerd then pulls anonymously.
    pub fn is_credential(&self) -> bool {
        !self.user.is_empty() && !self.password.is_empty()
    }
}

impl DockerConfig {
    pub fn credentials(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_credential())
    }

    /// The positions of the entries whose keys could match an image on this host.
    pub fn candidates_for(&self, host: &str) -> [&[usize]; 2] {
        [self.by_host.get(host).map_or(&[], Vec::as_slice), &self.with_wildcard]
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let position = self.entries.len();
        match &entry.key {
            Some(key) if key.host.contains('*') => self.with_wildcard.push(position),
            Some(key) => self.by_host.entry(key.authority()).or_default().push(position),
            None => {}
        }
        self.entries.push(entry);
    }

    /// `wrapped` is for the newer type, whose registries stand under `auths`.
    pub fn parse(bytes: &[u8], wrapped: bool) -> Result<Self, Unparsable> {
        let mut config = DockerConfig { lacks_auths: wrapped, ..Default::default() };
        if bytes.is_empty() {
            return Ok(config);
        }
        let text = lossy(bytes);
        let Pairs(root): Members<GoString> =
            serde_json::from_str(&text).map_err(|_| why_it_is_no_object(&text))?;
        let mut entries = Vec::new();
        if wrapped {
            for (field, value) in root {
                match fold(field).as_str() {
                    "auths" if value.get() == "null" => entries.clear(),
                    "auths" => {
                        config.lacks_auths = false;
                        add_entries(
                            &mut entries,
                            members(value, "its registries are not a JSON object")?,
                        )?;
                    }
                    "httpheaders" => check_headers(value)?,
                    "credsstore" | "credhelpers" => config.names_a_helper = true,
                    _ => {}
                }
            }
        } else {
            add_entries(&mut entries, root)?;
        }
        last_of_each_key(entries).into_iter().for_each(|entry| config.push(entry));
        Ok(config)
    }
}

fn last_of_each_key(mut entries: Vec<(String, Entry)>) -> Vec<Entry> {
    if entries.len() > 1 {
        let mut seen = FxHashSet::default();
        entries.reverse();
        entries.retain_mut(|(key, _)| seen.insert(std::mem::take(key)));
        entries.reverse();
    }
    entries.into_iter().map(|(_, entry)| entry).collect()
}

fn why_it_is_no_object(text: &str) -> Unparsable {
    let decoded = decode(text.to_owned()).unwrap_or_default();
    if decoded.trim_ascii_start().starts_with(b"{") {
        "it is encoded in base64 twice"
    } else if serde_json::from_str::<&RawValue>(text).is_ok() {
        "it is not a JSON object"
    } else {
        "it is not JSON"
    }
}

/// Checking is several times faster than converting.
fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

fn add_entries(
    entries: &mut Vec<(String, Entry)>,
    registries: Vec<(GoString, &RawValue)>,
) -> Result<(), Unparsable> {
    for (GoString(key), value) in registries {
        let entry = Entry { key: RegistryKey::parse(&key), ..parse_entry(value)? };
        entries.push((key, entry));
    }
    Ok(())
}

fn parse_entry(value: &RawValue) -> Result<Entry, Unparsable> {
    let mut entry = Entry::default();
    let [mut user, mut password, mut email, mut auth] = <[String; 4]>::default();
    for (field, value) in members(value, "a registry's entry is not a JSON object")? {
        let (slot, fault) = match fold(field).as_str() {
            "username" => (&mut user, "a \"username\" is not a string"),
            "password" => (&mut password, "a \"password\" is not a string"),
            "email" => (&mut email, "an \"email\" is not a string"),
            "auth" => (&mut auth, "an \"auth\" is not a string"),
            other => {
                entry.has_identity_token |= matches!(other, "identitytoken" | "registrytoken");
                continue;
            }
        };
        if let Some(GoString(text)) = json::read(value).or(Err(fault))? {
            *slot = text;
        }
    }
    (entry.user, entry.password) = if auth.is_empty() {
        (user.into_bytes(), password.into_bytes())
    } else {
        decode_auth(auth)?
    };
    Ok(entry)
}

/// The user and the password.
fn decode_auth(auth: String) -> Result<(Vec<u8>, Vec<u8>), Unparsable> {
    let mut decoded = decode(auth).ok_or("an \"auth\" is not base64")?;
    let Some(colon) = decoded.iter().position(|byte| *byte == b':') else {
        let again = String::from_utf8(decoded).ok().and_then(decode).unwrap_or_default();
        return Err(match str::from_utf8(&again) {
            Ok(credential) if credential.contains(':') => "an \"auth\" is encoded in base64 twice",
            _ => "an \"auth\" is not the base64 of USER:PASSWORD",
        });
    };
    let password = decoded.split_off(colon + 1);
    decoded.pop();
    Ok((decoded, password))
}

fn decode(mut text: String) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    static PADDED: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, LENIENT);
    static UNPADDED: GeneralPurpose = GeneralPurpose::new(
        &alphabet::STANDARD,
        LENIENT.with_decode_padding_mode(DecodePaddingMode::RequireNone),
    );

    text.retain(|character| !matches!(character, '\r' | '\n'));
    let engine = if text.ends_with('=') { &PADDED } else { &UNPADDED };
    engine.decode(&text).ok()
}

fn check_headers(headers: &RawValue) -> Result<(), Unparsable> {
    const FAULT: Unparsable = "\"HttpHeaders\" is not a map of strings";
    members(headers, FAULT)?
        .into_iter()
        .try_for_each(|(_, value)| json::read::<Option<GoString>>(value).map(drop).or(Err(FAULT)))
}

fn members(object: &RawValue, fault: Unparsable) -> Result<Vec<(GoString, &RawValue)>, Unparsable> {
    json::read(object).map(|Pairs(members)| members).or(Err(fault))
}

/// Go ignores the case of field names, by Unicode's folding.
fn fold(GoString(mut field): GoString) -> String {
    field.make_ascii_lowercase();
    if field.is_ascii() { field } else { field.replace('ſ', "s") }
}

/// A string in which a lone surrogate is replaced, where serde would refuse it.
struct GoString(String);

impl<'de> Deserialize<'de> for GoString {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;

        impl Visitor<'_> for Lossy {
            type Value = GoString;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<GoString, E> {
                Ok(GoString(lossy(bytes).into_owned()))
            }
        }

        deserializer.deserialize_bytes(Lossy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The password of each credential.
    fn credentials(config: &[u8]) -> Result<Vec<String>, Unparsable> {
        let entries = DockerConfig::parse(config, true)?.entries.into_iter();
        Ok(entries
            .filter(Entry::is_credential)
            .map(|entry| String::from_utf8_lossy(&entry.password).into_owned())
            .collect())
    }

    fn with_auth(auth: &str) -> Result<Vec<String>, Unparsable> {
        credentials(
            serde_json::json!({"auths": {"r": {"username": "u", "password": "p", "auth": auth}}})
                .to_string()
                .as_bytes(),
        )
    }

    #[test]
    fn auth_is_decoded_as_go_does() {
        for auth in
            ["Zm9vOmJhcg==", "Zm9vOmJhcg", "Zm9vOm\nJhcg==\n", "Zm9vOmJhcg=\r\n=", "Zm9vOmJhch=="]
        {
            assert_eq!(with_auth(auth), Ok(vec!["bar".into()]), "{auth:?}");
        }
        for auth in [
            "Zm9vOmJhcg== ",
            "Zm9vOmJhcg=",
            "Zm9vOmJhcg===",
            "Zm9v OmJhcg",
            "Zm9vOj8_",
            "cGFudHM=",
            "pants",
            "\n",
        ] {
            assert!(with_auth(auth).is_err(), "{auth:?}");
        }
        assert_eq!(with_auth(""), Ok(vec!["p".into()]));
        assert_eq!(with_auth("OmJhcg=="), Ok(vec![]), "no user name");
        assert_eq!(with_auth("Zm9vOg=="), Ok(vec![]), "no password");
    }

    #[test]
    fn json_is_read_as_go_does() {
        for (config, passwords) in [
            (r#"{"AUTHſ": {"r": {"UserName": "u", "PASSWORD": "p"}}}"#, &["p"][..]),
            (
                r#"{"auths": {"r": {"username": "u", "password": "a", "password": "b", "password": null}}}"#,
                &["b"],
            ),
            (r#"{"auths": {"r": {"auth": "%", "auth": "dTpw"}}}"#, &["p"]),
            (r#"{"auths": {"r": {"auth": "dTpw"}, "r": null}}"#, &[]),
            (
                r#"{"auths": {"a": {"auth": "dTpw"}}, "auths": {"b": {"auth": "dTpx"}}}"#,
                &["p", "q"],
            ),
            (r#"{"auths": {"a": {"auth": "dTpw"}}, "auths": null}"#, &[]),
            (
                r#"{"auths": {"\ud800": {"username": "\udc00", "password": "p"}}, "x": [1e999]}"#,
                &["p"],
            ),
            (r#"{"HttpHeaders": {"a": null}}"#, &[]),
            ("null", &[]),
        ] {
            assert_eq!(credentials(config.as_bytes()).unwrap(), passwords, "{config}");
        }
        assert_eq!(
            credentials(b"{\"auths\": {\"r\": {\"username\": \"\xff\", \"password\": \"p\"}}}")
                .unwrap(),
            ["p"]
        );
    }

    #[test]
    fn a_known_field_of_the_wrong_type_fails_even_if_it_is_repeated() {
        for config in [
            r#"{"auths": []}"#,
            r#"{"auths": {"r": "x"}}"#,
            r#"{"auths": {"r": {"email": 1}}}"#,
            r#"{"auths": {"r": {"password": [112]}}}"#,
            r#"{"auths": {"r": {"password": 1, "password": "p"}}}"#,
            r#"{"auths": {"r": {"auth": "%"}, "r": {}}}"#,
            r#"{"HttpHeaders": {"a": 1}}"#,
            "{} x",
        ] {
            assert!(credentials(config.as_bytes()).is_err(), "{config}");
        }
        assert!(DockerConfig::parse(br#"{"auths": {}, "credsStore": "x"}"#, false).is_err());
    }
}
