//! The input is Kubewarden's whole payload: the request and the settings.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pod_credentials_fuzz::{
    Cluster, PASSWORD, account, assert_no_leak, checked_reply, credential, pull_secret, secret,
};
use serde_json::json;

fuzz_target!(|payload: &[u8]| {
    assert_no_leak(&checked_reply(payload, &cluster()), payload);
});

fn cluster() -> Cluster {
    let container = json!({
        "name": "app",
        "image": "registry.example.com/app:1",
        "envFrom": [{"secretRef": {"name": "db"}}],
    });
    let spec = json!({"imagePullSecrets": [{"name": "regcred"}], "containers": [container]});
    Cluster::with(vec![
        account("default", &[]),
        account("puller", &["regcred", "absent"]),
        credential("regcred", "registry.example.com"),
        pull_secret("broken", PASSWORD.as_bytes()),
        secret("db", "Opaque", "password", format!("{PASSWORD}\n").as_bytes()),
        secret("binary", "Opaque", "key", format!("{PASSWORD}\0").as_bytes()),
        secret("token", "kubernetes.io/service-account-token", "token", PASSWORD.as_bytes()),
        json!({"kind": "Pod", "metadata": {"name": "web"}, "spec": spec}),
    ])
}
