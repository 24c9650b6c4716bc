//! The input is the image of a pod's only container.

#![no_main]

use libfuzzer_sys::fuzz_target;
use pod_credentials_fuzz::{
    Cluster, account, assert_no_leak, checked_reply, credential, pod_payload,
};
use serde_json::json;

fuzz_target!(|image: &str| {
    let cluster =
        Cluster::with(vec![account("default", &[]), credential("regcred", "*.example.com/team")]);
    let spec = json!({
        "imagePullSecrets": [{"name": "regcred"}],
        "containers": [{"name": "app", "image": image}],
    });
    let settings = json!({"images": {
        "public": ["docker.io/library/*"],
        "private": [{"match": "registry.example.com/*"}],
        "verify": ["public.example.com/*"],
    }});
    let reply = checked_reply(&pod_payload(spec, settings), &cluster);
    assert_no_leak(&reply, image.as_bytes());
    assert_eq!(reply.code, None, "{reply:?}");

    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-+:/@[]".contains(&byte);
    if !image.bytes().all(is_allowed) && !image.trim().is_empty() {
        assert!(reply.lines().any(|line| line.check == "image-invalid"), "{reply:?}");
    }
    // A pod must not be able to choose the host that the policy server calls.
    for asked in cluster.asked_images.borrow().iter() {
        assert!(asked.to_ascii_lowercase().starts_with("public.example.com/"), "{asked:?}");
    }
});
