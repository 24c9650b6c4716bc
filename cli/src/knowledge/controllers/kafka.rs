//! Strimzi's clusters and users.

use super::{ControllerInput, ExpectedSecret, Parent};
use crate::json::text_at;

pub fn cluster(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let mut expected_secrets = object.suffixed(&[
        "-cluster-ca",
        "-cluster-ca-cert",
        "-clients-ca",
        "-clients-ca-cert",
        "-cluster-operator-certs",
        "-entity-topic-operator-certs",
        "-entity-user-operator-certs",
        "-kafka-jmx",
        "-trustbundle",
    ]);
    // Without this, a User Operator that runs on its own may serve the users, with any prefix.
    let operator = object.at("/spec/entityOperator/userOperator");
    if operator.is_object() {
        let namespace = text_at(operator, "/watchedNamespace").unwrap_or(object.namespace);
        let kafka = Parent::Kafka { namespace: namespace.into(), name: object.name.into() };
        let prefix = text_at(operator, "/secretPrefix").unwrap_or_default();
        expected_secrets.push(ExpectedSecret::of_parent(kafka, Some(prefix)));
    }
    expected_secrets
}

pub fn user(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let keys: &[&str] = match object.text("/spec/authentication/type") {
        Some("tls") => &["ca.crt", "user.crt", "user.key", "user.p12", "user.password"],
        Some("scram-sha-512") => &["password", "sasl.jaas.config"],
        _ => return Vec::new(),
    };
    let cluster = object.text("/metadata/labels/strimzi.io~1cluster").unwrap_or_default();
    let kafka = Parent::Kafka { namespace: object.namespace.into(), name: cluster.into() };
    let expected = object.namesake().of_type(None).with_keys(keys.iter().copied());
    vec![
        expected
            .annotated(object.at("/spec/template/secret/metadata/annotations"))
            .governed_by(kafka),
    ]
}
