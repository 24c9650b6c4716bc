//! Makers of TLS Secrets.

use serde_json::Value;

use super::{MakerObject, Namespaces, Promise};
use crate::json::{annotation, entries, fields, text_at};

const TLS: Option<&str> = Some("kubernetes.io/tls");
const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];

pub fn certificate(object: &MakerObject) -> Vec<Promise> {
    let Some(name) = object.text("/spec/secretName") else { return Vec::new() };
    let mut keys = Vec::new();
    if object.at("/spec/keystores/jks/create") == true {
        keys.extend(["keystore.jks", "truststore.jks"]);
    }
    if object.at("/spec/keystores/pkcs12/create") == true {
        keys.extend(["keystore.p12", "truststore.p12"]);
    }
    for format in entries(object.at("/spec/additionalOutputFormats")) {
        keys.push(if format["type"] == "DER" { "key.der" } else { "tls-combined.pem" });
    }
    vec![issued(object.secret(name), &keys)]
}

pub fn ingress(object: &MakerObject) -> Vec<Promise> {
    if !names_an_issuer(object) && annotation(object.json, "kubernetes.io/tls-acme") != Some("true")
    {
        return Vec::new();
    }
    let names = entries(object.at("/spec/tls")).filter_map(|tls| text_at(tls, "/secretName"));
    names.map(|name| issued(object.secret(name), &[])).collect()
}

pub fn gateway(object: &MakerObject) -> Vec<Promise> {
    let listeners = entries(object.at("/spec/listeners")).filter(|_| names_an_issuer(object));
    let references = listeners.flat_map(|listener| entries(&listener["tls"]["certificateRefs"]));
    references.filter_map(|one| Some(issued(object.referred_to(one)?, &[]))).collect()
}

/// trust-manager
pub fn bundle(object: &MakerObject) -> Vec<Promise> {
    let target = object.at("/spec/target");
    let Some(key) = text_at(target, "/secret/key") else { return Vec::new() };
    let formats = fields(&target["additionalFormats"]).filter_map(|(_, one)| one["key"].as_str());
    let namespaces = Namespaces::Selected(Value::clone(&target["namespaceSelector"]));
    vec![Promise::new(object.name, namespaces).with_keys(formats.chain([key]))]
}

pub fn openshift_serving(object: &MakerObject) -> Vec<Promise> {
    let keys = [
        "service.beta.openshift.io/serving-cert-secret-name",
        "service.alpha.openshift.io/serving-cert-secret-name",
    ];
    let names = keys.into_iter().filter_map(|key| annotation(object.json, key));
    names.map(|name| object.secret(name).of_type(TLS).with_keys(["tls.crt", "tls.key"])).collect()
}

fn names_an_issuer(object: &MakerObject) -> bool {
    ISSUER_ANNOTATIONS.iter().any(|key| annotation(object.json, key).is_some())
}

/// This follows what cert-manager writes.
fn issued(promise: Promise, more_keys: &[&str]) -> Promise {
    promise
        .of_type(TLS)
        .with_keys(["tls.crt", "tls.key", "ca.crt"].iter().chain(more_keys).copied())
}
