//! The input is the value of a pod's pull Secret.

#![no_main]

use base64::{Engine, prelude::BASE64_STANDARD};
use libfuzzer_sys::fuzz_target;
use pod_credentials_fuzz::{
    Cluster, PASSWORD, account, assert_no_leak, checked_reply, pod_payload, pull_secret, secret,
};
use serde_json::{Value, json};

fuzz_target!(|config: &[u8]| {
    let spec = json!({
        "imagePullSecrets": [{"name": "regcred"}],
        "containers": [
            {"name": "app", "image": "registry.example.com/team/app:1"},
            {"name": "proxy", "image": "nginx:1"},
        ],
    });
    let settings = json!({"images": {"private": [{"match": "registry.example.com/*"}]}});
    let payload = pod_payload(spec, settings);
    for value in [config, &with_known_passwords(config)] {
        let older = secret("regcred", "kubernetes.io/dockercfg", ".dockercfg", value);
        for secret in [pull_secret("regcred", value), older] {
            let cluster = Cluster::with(vec![account("default", &[]), secret]);
            let reply = checked_reply(&payload, &cluster);
            assert_no_leak(&reply, config);
            // Whatever a Secret holds, the request itself can be read.
            assert_eq!(reply.code, None, "{reply:?}");
        }
    }
});

/// A reply may name a config's registries, so only its secret parts are marked for a leak to show.
fn with_known_passwords(config: &[u8]) -> Vec<u8> {
    let Ok(mut config) = serde_json::from_slice::<Value>(config) else {
        return [PASSWORD.as_bytes(), config].concat();
    };
    mark(&mut config);
    config.to_string().into_bytes()
}

fn mark(object: &mut Value) {
    for (key, value) in object.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("password" | "identitytoken", Value::String(text)) => text.insert_str(0, PASSWORD),
            ("auth", Value::String(text)) => match BASE64_STANDARD.decode(&text) {
                Ok(credential) => {
                    *text = BASE64_STANDARD.encode([&credential, PASSWORD.as_bytes()].concat())
                }
                Err(_) => text.insert_str(0, PASSWORD),
            },
            (_, inner) => mark(inner),
        }
    }
}
