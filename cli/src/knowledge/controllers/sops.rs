//! Files that SOPS has encrypted. It leaves keys readable, and as many values as it is told to.
//! The form of an encrypted value is in getsops/sops, aes/cipher.go.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use super::{ControllerInput, ExpectedSecret, Namespaces};
use crate::json::{any_field, entries, fields, keys, text_at};

pub fn is_encrypted(text: &str) -> bool {
    text.starts_with("ENC[")
}

/// SOPS puts its own block into each document of a file, even one of which it encrypts nothing.
pub fn hides_something(object: &Value) -> bool {
    let is_hidden = |_: &str, value: &Value| value.as_str().is_some_and(is_encrypted);
    object.get("sops").is_some()
        && fields(object).any(|(key, value)| {
            key != "sops" && (is_hidden(key, value) || any_field(value, &is_hidden))
        })
}

/// Whether a generator has put an encrypted file into the Secret, which Flux or KSOPS would decrypt first.
pub fn has_an_encrypted_file(secret: &Value) -> bool {
    let is_ciphertext = |encoded: &str| {
        let bytes = BASE64_STANDARD.decode(encoded.replace('\n', "")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains("ENC[AES256_GCM,")
    };
    fields(&secret["data"]).filter_map(|(_, value)| value.as_str()).any(is_ciphertext)
}

/// An encrypted Secret, as it will be once it is decrypted.
pub fn secret(object: &ControllerInput) -> ExpectedSecret {
    let expected = decrypted(object, object.name, object.json);
    if is_encrypted(object.namespace) { expected.in_namespaces(Namespaces::Any) } else { expected }
}

pub fn operator(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let templates = entries(object.at("/spec/secretTemplates"));
    let secret = |template: &Value| {
        let expected = decrypted(object, text_at(template, "/name")?, template);
        Some(expected.annotated(&template["annotations"]))
    };
    templates.filter_map(secret).collect()
}

fn decrypted(object: &ControllerInput, name: &str, secret: &Value) -> ExpectedSecret {
    // It may be any Secret, so its keys say nothing about a given one.
    if is_encrypted(name) {
        return object.secret("*");
    }
    let expected = object.secret(name);
    let expected = expected.with_keys(keys(&secret["data"]).chain(keys(&secret["stringData"])));
    typed(expected, secret)
}

/// The expected Secret has the Secret's type, unless that is encrypted.
pub fn typed(expected: ExpectedSecret, secret: &Value) -> ExpectedSecret {
    match text_at(secret, "/type") {
        Some(hidden) if is_encrypted(hidden) => expected,
        secret_type => expected.of_type(secret_type),
    }
}
