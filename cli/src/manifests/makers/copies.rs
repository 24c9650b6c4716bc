//! Makers that copy a Secret to other namespaces, or fill one that is annotated for them.

use pod_credentials_policy::FILLER_MARKS;
use serde_json::Value;

use super::{Effect, MakerObject, Namespaces, Promise, sops};
use crate::json::{annotation, entries, is_stored, keys, text_at, texts};

/// Where makers have the annotations that they put on their Secret.
const SECRET_ANNOTATIONS: [&str; 5] = [
    "/metadata/annotations",
    "/spec/secretTemplate/annotations",
    "/spec/target/template/metadata/annotations",
    "/spec/template/metadata/annotations",
    "/spec/destination/annotations",
];

pub fn annotated_secret(object: &MakerObject) -> Vec<Promise> {
    let is_stub = FILLER_MARKS.iter().any(|key| annotation(object.json, key).is_some());
    if is_stub && !is_stored(object.json) {
        return vec![object.namesake().with_effect(Effect::Fills)];
    }
    let copy = copied_to(object.at("/metadata/annotations")).map(|namespaces| {
        let keys = keys(object.at("/data")).chain(keys(object.at("/stringData")));
        sops::typed(Promise::new(object.name, namespaces).with_keys(keys), object.json)
    });
    copy.into_iter().collect()
}

pub fn of_made_secrets(object: &MakerObject, made: &[Promise]) -> Vec<Promise> {
    let copy = |promise: &Promise| {
        let namespaces = SECRET_ANNOTATIONS.iter().find_map(|at| copied_to(object.at(at)))?;
        Some(promise.clone().in_namespaces(namespaces).with_effect(Effect::Creates))
    };
    made.iter().filter_map(copy).collect()
}

/// Reflector or kubernetes-replicator makes these copies.
fn copied_to(annotations: &Value) -> Option<Namespaces> {
    let list = |text: &str| Namespaces::matching(text.split(','));
    let reflector = |key: &str| {
        let value = &annotations[format!("reflector.v1.k8s.emberstack.com/reflection-{key}")];
        value.as_str().filter(|text| !text.is_empty())
    };
    let is_on = |key| reflector(key).is_some_and(|value| value.eq_ignore_ascii_case("true"));
    if is_on("allowed") && is_on("auto-enabled") {
        let listed =
            |key: &str| reflector(key).filter(|_| reflector(&format!("{key}-selector")).is_none());
        let listed = listed("auto-namespaces").or(listed("allowed-namespaces"));
        Some(listed.map_or(Namespaces::Any, list))
    } else if annotations.get("replicator.v1.mittwald.de/replicate-to-matching").is_some() {
        Some(Namespaces::Any)
    } else {
        annotations["replicator.v1.mittwald.de/replicate-to"].as_str().map(list)
    }
}

pub fn cluster_secret(object: &MakerObject) -> Vec<Promise> {
    let namespaces = match object.at("/matchNamespace") {
        Value::Null => Namespaces::Any,
        patterns => Namespaces::matching(texts(patterns)),
    };
    vec![Promise::new(object.name, namespaces)]
}

/// What a Kyverno variable stands for is known only when the rule fires.
pub fn kyverno(object: &MakerObject) -> Vec<Promise> {
    let is_literal = |text: &&str| !text.contains("{{");
    let generated = entries(object.at("/spec/rules")).map(|rule| &rule["generate"]);
    let secrets = generated.filter(|generated| generated["kind"] == "Secret");
    let promise = |secret: &Value| {
        let name = text_at(secret, "/name").filter(is_literal)?;
        let namespace = text_at(secret, "/namespace").filter(is_literal).map(str::to_owned);
        Some(Promise::new(name, namespace.map_or(Namespaces::Any, Namespaces::Named)))
    };
    secrets.filter_map(promise).collect()
}
