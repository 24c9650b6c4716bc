//! Controllers that create TLS Secrets.

use serde_json::Value;

use super::{ControllerInput, ExpectedSecret, Namespaces, Parent};
use crate::json::{annotation, entries, fields, text_at};

const TLS: Option<&str> = Some("kubernetes.io/tls");
const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];

pub fn certificate(object: &ControllerInput) -> Vec<ExpectedSecret> {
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
    vec![
        issued(object.secret(name), &keys).annotated(object.at("/spec/secretTemplate/annotations")),
    ]
}

/// An ACME issuer generates the key of its account.
pub fn issuer(object: &ControllerInput) -> Vec<ExpectedSecret> {
    object.named_at("/spec/acme/privateKeySecretRef/name")
}

/// The Secret's namespace is a setting of cert-manager.
pub fn cluster_issuer(object: &ControllerInput) -> Vec<ExpectedSecret> {
    issuer(object).into_iter().map(|key| key.in_namespaces(Namespaces::Any)).collect()
}

pub fn ingress(object: &ControllerInput) -> Vec<ExpectedSecret> {
    if !asks_for_certificates(object) {
        return Vec::new();
    }
    let names = entries(object.at("/spec/tls")).filter_map(|tls| text_at(tls, "/secretName"));
    issued_for(object, names.map(|name| object.secret(name)))
}

pub fn gateway(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let mut expected_secrets =
        if asks_for_certificates(object) { of_listeners(object) } else { Vec::new() };
    let gateway = Parent::Gateway { namespace: object.namespace.into(), name: object.name.into() };
    expected_secrets
        .push(ExpectedSecret::of_parent(gateway, names_an_issuer(object).then_some("")));
    expected_secrets
}

/// A ListenerSet inherits the issuer of its Gateway.
pub fn listener_set(object: &ControllerInput) -> Vec<ExpectedSecret> {
    if asks_for_certificates(object) {
        return of_listeners(object);
    }
    let Some(name) = object.text("/spec/parentRef/name") else { return Vec::new() };
    let namespace = object.text("/spec/parentRef/namespace").unwrap_or(object.namespace);
    let gateway = Parent::Gateway { namespace: namespace.into(), name: name.into() };
    of_listeners(object).into_iter().map(|one| one.governed_by(gateway.clone())).collect()
}

fn of_listeners(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let listeners = entries(object.at("/spec/listeners"));
    let references = listeners.flat_map(|listener| entries(&listener["tls"]["certificateRefs"]));
    issued_for(object, references.filter_map(|one| object.referred_to(one)))
}

/// The Secrets of the Certificates that cert-manager writes for an annotated object.
fn issued_for(
    object: &ControllerInput,
    secrets: impl Iterator<Item = ExpectedSecret>,
) -> Vec<ExpectedSecret> {
    let template = annotation(object.json, "cert-manager.io/secret-template").unwrap_or_default();
    let template: Value = serde_json::from_str(template).unwrap_or_default();
    secrets.map(|secret| issued(secret, &[]).annotated(&template["annotations"])).collect()
}

/// trust-manager
pub fn bundle(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let target = object.at("/spec/target");
    let Some(key) = text_at(target, "/secret/key") else { return Vec::new() };
    let formats = fields(&target["additionalFormats"]).filter_map(|(_, one)| one["key"].as_str());
    let namespaces = Namespaces::Selected(Value::clone(&target["namespaceSelector"]));
    vec![ExpectedSecret::new(object.name, namespaces).with_keys(formats.chain([key]))]
}

pub fn openshift_serving(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let keys = [
        "service.beta.openshift.io/serving-cert-secret-name",
        "service.alpha.openshift.io/serving-cert-secret-name",
    ];
    let names = keys.into_iter().filter_map(|key| annotation(object.json, key));
    names.map(|name| object.secret(name).of_type(TLS).with_keys(["tls.crt", "tls.key"])).collect()
}

fn asks_for_certificates(object: &ControllerInput) -> bool {
    let acme = annotation(object.json, "kubernetes.io/tls-acme");
    names_an_issuer(object) || matches!(acme, Some("1" | "t" | "T" | "true" | "True" | "TRUE"))
}

fn names_an_issuer(object: &ControllerInput) -> bool {
    ISSUER_ANNOTATIONS.iter().any(|key| annotation(object.json, key).is_some())
}

/// See cert-manager/cert-manager, pkg/controller/certificates/issuing/internal/secret.go.
fn issued(expected: ExpectedSecret, more_keys: &[&str]) -> ExpectedSecret {
    expected
        .of_type(TLS)
        .with_keys(["tls.crt", "tls.key", "ca.crt"].iter().chain(more_keys).copied())
}
