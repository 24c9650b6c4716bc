//! The Prometheus operator's kinds. The fields follow prometheus-operator/prometheus-operator,
//! `example/prometheus-operator-crd-full/`.

use super::{Place, Reference};

/// The schema alone would not do: a `configMap` has it too, and so may a map of labels.
const SELECTORS: [&str; 27] = [
    "accessKey",
    "apiKey",
    "apiSecret",
    "apiURL",
    "applicationCredentialSecret",
    "applicationSecret",
    "authPassword",
    "authSecret",
    "bearerTokenSecret",
    "botToken",
    "clientSecret",
    "consumerKey",
    "credentials",
    "keySecret",
    "password",
    "routingKey",
    "secret",
    "secretKey",
    "serviceKey",
    "token",
    "tokenID",
    "tokenRef",
    "urlSecret",
    "userKey",
    "username",
    "webhookURL",
    "webhookUrl",
];

pub fn selectors(object: &Place) -> Vec<Reference> {
    // The `fields` of a Jira issue may hold any JSON.
    object.field("spec").search(&["fields"], &|place| {
        let reference = place.key_selector()?;
        let is_proxy_header = place.path.contains(".proxyConnectHeader");
        (SELECTORS.contains(&place.name) || is_proxy_header).then_some(reference)
    })
}
