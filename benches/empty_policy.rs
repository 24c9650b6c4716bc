//! A waPC module that accepts everything unread: what a policy costs before it does anything.
//! Given the settings `{"lookUp": true}`, it gets one Secret first, and leaves that unread too.
#![cfg(target_family = "wasm")]

use kubewarden_policy_sdk::wapc_guest::{CallResult, host_call, register_function};

const QUERY: &[u8] = br#"{"api_version": "v1", "kind": "Secret", "namespace": "shop", "name": "regcred", "disable_cache": false}"#;

#[expect(unsafe_code, reason = "waPC calls this function by its name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", |_| Ok(br#"{"valid": true}"#.to_vec()));
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}

fn validate(payload: &[u8]) -> CallResult {
    if payload.ends_with(br#""settings":{"lookUp":true}}"#) {
        host_call("kubewarden", "kubernetes", "get_resource", QUERY)?;
    }
    Ok(br#"{"accepted": true}"#.to_vec())
}
