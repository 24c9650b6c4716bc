//! A waPC module that accepts everything unread: what a policy costs before it does anything.
#![cfg(target_family = "wasm")]

use kubewarden_policy_sdk::{
    accept_request, protocol_version_guest, wapc_guest::register_function,
};

#[expect(unsafe_code, reason = "waPC calls this function by its name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |_| accept_request());
    register_function("validate_settings", |_| Ok(br#"{"valid": true}"#.to_vec()));
    register_function("protocol_version", protocol_version_guest);
}
