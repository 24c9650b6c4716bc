//! Controllers that fetch or decrypt the values.

use serde_json::Value;

use super::{ControllerInput, Effect, ExpectedSecret, Namespaces};
use crate::json::{annotation, entries, keys, text_at, texts};

pub fn external_secret(object: &ControllerInput) -> Vec<ExpectedSecret> {
    external_target(object, object.name, object.at("/spec"), object.at("/metadata"))
        .into_iter()
        .collect()
}

pub fn cluster_external_secret(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let spec = object.at("/spec");
    let selectors = entries(&spec["namespaceSelectors"]).chain(spec.get("namespaceSelector"));
    let named = Namespaces::Among(texts(&spec["namespaces"]).map(str::to_owned).collect());
    let selectors = selectors.filter(|selector| selector.is_object()).cloned();
    let namespaces =
        Namespaces::AnyOf(selectors.map(Namespaces::Selected).chain([named]).collect());
    let name = text_at(spec, "/externalSecretName").unwrap_or(object.name);
    let target =
        external_target(object, name, &spec["externalSecretSpec"], &spec["externalSecretMetadata"]);
    target.map(|target| target.in_namespaces(namespaces).changing_existing()).into_iter().collect()
}

fn external_target(
    object: &ControllerInput,
    own_name: &str,
    spec: &Value,
    metadata: &Value,
) -> Option<ExpectedSecret> {
    if text_at(spec, "/target/manifest/kind").is_some_and(|kind| kind != "Secret") {
        return None;
    }
    let effect = match text_at(spec, "/target/creationPolicy") {
        Some("None") => return None,
        Some("Merge") => Effect::Fills,
        Some("CreateOrMerge") => Effect::CreatesOrFills,
        _ => Effect::Creates,
    };
    let template = &spec["target"]["template"];
    let metadata = if template.is_null() { metadata } else { &template["metadata"] };
    let mut expected = object.secret(text_at(spec, "/target/name").unwrap_or(own_name));
    // `templateFrom` can write annotations too.
    if entries(&template["templateFrom"]).next().is_none() {
        expected = expected.annotated(&metadata["annotations"]);
    }
    let (secret_type, keys) = (text_at(template, "/type"), external_keys(spec));
    // Unless it states a type, it keeps that of a Secret that is there already.
    if secret_type.is_some() || (keys.is_some() && effect == Effect::Creates) {
        expected = expected.of_type(secret_type);
    }
    if let Some(keys) = keys {
        expected = expected.with_keys(keys);
    }
    Some(expected.with_effect(effect))
}

/// A template's keys replace the fetched ones, unless it says to merge them.
fn external_keys(spec: &Value) -> Option<Vec<&str>> {
    let template = &spec["target"]["template"];
    let mut all: Vec<&str> = keys(&template["data"]).collect();
    if entries(&template["templateFrom"]).next().is_some() {
        return None;
    }
    if all.is_empty() || template["mergePolicy"] == "Merge" {
        if entries(&spec["dataFrom"]).next().is_some() {
            return None;
        }
        all.extend(entries(&spec["data"]).filter_map(|entry| entry["secretKey"].as_str()));
    }
    // A key may be a template too.
    (!all.is_empty() && !all.iter().any(|key| key.contains("{{"))).then_some(all)
}

pub fn sealed_secret(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let sealed = object.at("/spec/encryptedData");
    // The oldest form seals the whole Secret.
    if !sealed.is_object() {
        return vec![object.namesake()];
    }
    let template = object.at("/spec/template");
    let expected = object.namesake().annotated(&template["metadata"]["annotations"]);
    let expected = expected.with_keys(keys(sealed).chain(keys(&template["data"])));
    // The controller reads this annotation on the Secret, which gets it from the template.
    if annotation(template, "sealedsecrets.bitnami.com/patch") == Some("true") {
        return vec![expected.with_effect(Effect::CreatesOrFills)];
    }
    vec![expected.of_type(text_at(template, "/type"))]
}

pub fn vault(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let destination = object.at("/spec/destination");
    let effect = if destination["create"] == true { Effect::Creates } else { Effect::Fills };
    let Some(name) = text_at(destination, "/name") else { return Vec::new() };
    vec![object.secret(name).of_type(text_at(destination, "/type")).with_effect(effect)]
}

/// Red Hat's vault-config-operator
pub fn vault_config(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let output = object.at("/spec/output");
    let expected = object.referred_to(output).map(|one| one.of_type(text_at(output, "/type")));
    expected.map(|one| one.with_keys(keys(&output["stringData"]))).into_iter().collect()
}

pub fn one_password_annotation(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let annotated = [object.json, &object.json["spec"]["template"]].into_iter();
    let names = annotated.filter_map(|one| annotation(one, "operator.1password.io/item-name"));
    names.map(|name| object.secret(name)).collect()
}

pub fn doppler(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let managed = object.at("/spec/managedSecret");
    let expected = object.referred_to(managed);
    expected.map(|expected| expected.of_type(text_at(managed, "/type"))).into_iter().collect()
}

pub fn infisical(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let managed = entries(object.at("/spec/managedKubeSecretReferences"))
        .chain([object.at("/spec/managedSecretReference")])
        .filter_map(|one| {
            Some(object.secret_in(text_at(one, "/secretNamespace"), text_at(one, "/secretName")?))
        });
    let targets = entries(object.at("/spec/targets")).filter(|target| target["kind"] == "Secret");
    managed.chain(targets.filter_map(|target| object.referred_to(target))).collect()
}

pub fn provider_class(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let synced = |secret: &Value| {
        let keys = entries(&secret["data"]).filter_map(|entry| entry["key"].as_str());
        let expected = object.secret(text_at(secret, "/secretName")?);
        let expected = expected.of_type(text_at(secret, "/type")).with_keys(keys);
        let expected = expected.annotated(&secret["annotations"]);
        Some(expected.with_effect(Effect::CreatesOnMount(object.name.to_owned())))
    };
    entries(object.at("/spec/secretObjects")).filter_map(synced).collect()
}

/// Why a SealedSecret will not open, if a build has moved it from what its `source` was sealed for.
/// The scopes are in bitnami-labs/sealed-secrets, `pkg/apis/sealedsecrets/v1alpha1/sealedsecret_expansion.go`.
pub fn sealed_for_another(built: &ControllerInput, source: &Value) -> Option<String> {
    let has_scope = |scope: &str| {
        annotation(built.json, &format!("sealedsecrets.bitnami.com/{scope}")) == Some("true")
    };
    let differs = |pointer: &str, own: &str| {
        text_at(source, pointer).filter(|sealed| *sealed != own).map(str::to_owned)
    };
    if has_scope("cluster-wide")
        || !built.at("/spec/encryptedData").is_object()
        || source["spec"]["encryptedData"] != *built.at("/spec/encryptedData")
    {
        return None;
    }
    let of_the_namespace = differs("/metadata/namespace", built.namespace)
        .map(|sealed| format!("the namespace {sealed:?}"));
    let of_the_name =
        differs("/metadata/name", built.name).filter(|_| !has_scope("namespace-wide"));
    of_the_namespace.or(of_the_name.map(|sealed| format!("the name {sealed:?}")))
}
