//! The user's login, settled before the first request.

use std::fs;

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use kube::config::AuthInfo;
use secrecy::ExposeSecret;

use super::exec_plugin;

/// Replaces a token file or an exec plugin with what it gives. Left to itself, kube keeps the
/// file's line break, runs the plugin three times, and panics at a token that no header can hold.
pub fn settle(user: &mut AuthInfo) -> Result<()> {
    let mut token = user.token.take().map(|token| token.expose_secret().to_owned());
    token.take_if(|token| token.is_empty());
    if let Some(path) = user.token_file.take() {
        let read = fs::read_to_string(&path).or_else(|error| token.ok_or(error));
        token = Some(read.with_context(|| format!("cannot read the token file {path}"))?);
    }

    let has_login = token.is_some()
        || user.username.is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some();
    if let Some(plugin) = user.exec.take().filter(|_| !has_login) {
        let credential = exec_plugin::run(&plugin)?;
        let encode = |pem: String| BASE64_STANDARD.encode(pem);
        token = credential.token;
        user.client_certificate_data = credential.client_certificate_data.map(encode);
        user.client_key_data = credential.client_key_data.map(|pem| encode(pem).into());
    }

    if let Some(token) = token.as_deref().map(str::trim) {
        ensure!(!token.contains(char::is_control), "the token holds a line break or the like");
        user.token = Some(token.into());
    }
    Ok(())
}
