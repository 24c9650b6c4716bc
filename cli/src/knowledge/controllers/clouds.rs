//! Controllers of cloud resources, which hand their addresses and keys over in a Secret.

use super::{ControllerInput, Effect, ExpectedSecret};
use crate::json::{entries, fields};

pub fn crossplane(object: &ControllerInput) -> Vec<ExpectedSecret> {
    object.referred_to(&object.json["spec"]["writeConnectionSecretToRef"]).into_iter().collect()
}

/// Azure Service Operator
pub fn azure(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let spec = &object.json["spec"]["operatorSpec"];
    let values = fields(&spec["secrets"]).map(|(_, destination)| destination);
    let destinations = values.chain(entries(&spec["secretExpressions"]));
    destinations.filter_map(|destination| object.referred_to(destination)).collect()
}

/// AWS Controllers for Kubernetes
pub fn field_export(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let target = object.at("/spec/to");
    let secret = object.referred_to(target).filter(|_| target["kind"] == "secret");
    secret.map(|secret| secret.with_effect(Effect::Fills)).into_iter().collect()
}

pub fn credentials_request(object: &ControllerInput) -> Vec<ExpectedSecret> {
    object.referred_to(object.at("/spec/secretRef")).into_iter().collect()
}
