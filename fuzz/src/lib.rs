//! What the fuzz targets share: their objects, and the rules that every reply must keep.

mod host;

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
pub use host::Cluster;
use pod_credentials_policy::{Reply, evaluate};
use serde_json::{Value, json, value::RawValue};

/// It stands for a Secret's value.
pub const PASSWORD: &str = "zq7xk2vw9jh4ty6b";

/// The API server cuts warnings that have more characters.
const WARNING_LENGTH: usize = 256;
const ALL_WARNINGS_LENGTH: usize = 4096;

/// Evaluates the payload, and asserts what holds for every reply.
pub fn checked_reply(payload: &[u8], cluster: &Cluster) -> Reply {
    let reply = evaluate(payload, cluster);
    serde_json::from_str::<Reply>(&serde_json::to_string(&reply).unwrap()).unwrap();
    assert_eq!(reply.accepted, reply.message.is_none(), "{reply:?}");

    let lengths = || reply.warnings.iter().map(|warning| warning.chars().count());
    assert!(lengths().all(|length| length <= WARNING_LENGTH), "{reply:?}");
    assert!(lengths().sum::<usize>() <= ALL_WARNINGS_LENGTH, "{reply:?}");
    let rejections = reply.message.iter().flat_map(|message| message.split('\n'));
    for line in rejections.chain(reply.warnings.iter().map(String::as_str)) {
        assert!(!line.contains(char::is_control), "{line:?}");
    }

    if let Some(pod) = &reply.mutated_object {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(pod.get()).unwrap();
        assert!(reply.accepted && fields.contains_key("spec"), "{reply:?}");
    }
    reply
}

/// Asserts that the reply does not show [`PASSWORD`], unless the fuzzer has put it in its `input`.
pub fn assert_no_leak(reply: &Reply, input: &[u8]) {
    let (reply, input) = (serde_json::to_string(reply).unwrap(), String::from_utf8_lossy(input));
    // The last characters of base64 depend on what follows, so only whole triples are encoded.
    for form in [PASSWORD, &BASE64_STANDARD.encode(&PASSWORD[..15])] {
        assert!(input.contains(form) || !reply.contains(form), "{reply}");
    }
}

pub fn pod_payload(spec: Value, settings: Value) -> Vec<u8> {
    let request = json!({
        "kind": {"group": "", "version": "v1", "kind": "Pod"},
        "operation": "CREATE",
        "namespace": "shop",
        "userInfo": {"username": "admin"},
        "object": {"metadata": {"name": "web"}, "spec": spec},
    });
    json!({"request": request, "settings": settings}).to_string().into_bytes()
}

pub fn account(name: &str, pull_secrets: &[&str]) -> Value {
    let entries: Value = pull_secrets.iter().map(|name| json!({"name": name})).collect();
    json!({"kind": "ServiceAccount", "metadata": {"name": name}, "imagePullSecrets": entries})
}

pub fn secret(name: &str, r#type: &str, key: &str, value: &[u8]) -> Value {
    let data = json!({key: BASE64_STANDARD.encode(value)});
    json!({"kind": "Secret", "metadata": {"name": name}, "type": r#type, "data": data})
}

pub fn pull_secret(name: &str, config: &[u8]) -> Value {
    secret(name, "kubernetes.io/dockerconfigjson", ".dockerconfigjson", config)
}

/// A pull Secret with [`PASSWORD`] for the registry `key`.
pub fn credential(name: &str, key: &str) -> Value {
    let config = json!({"auths": {key: {"username": "puller", "password": PASSWORD}}});
    pull_secret(name, config.to_string().as_bytes())
}
