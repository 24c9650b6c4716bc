//! The credentials of `auth-provider: oidc`.
//!
//! Its refresh token is never used. An issuer may take each one only once, so whoever uses it must
//! store the next in the kubeconfig, or kubectl is logged out.

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;

const FIX: &str = "to renew it, run any kubectl command that reaches this cluster, such as \
                    `kubectl get --raw /version`";

/// Fails if the id-token is of no use any more.
pub fn valid_until(id_token: &str, now: Timestamp) -> Result<Timestamp> {
    ensure!(!id_token.is_empty(), "the OIDC credentials have no id-token: {FIX}");
    let expiry = expiry(id_token)
        .context("the OIDC id-token is no JWT with an expiry: log in to its issuer again")?;
    ensure!(now < expiry, "the OIDC id-token has expired: {FIX}");
    Ok(expiry)
}

fn expiry(id_token: &str) -> Option<Timestamp> {
    #[derive(Deserialize)]
    struct Claims {
        exp: f64,
    }

    let payload = BASE64_URL_SAFE_NO_PAD.decode(id_token.split('.').nth(1)?).ok()?;
    let claims: Claims = serde_json::from_slice(&payload).ok()?;
    Timestamp::from_second(claims.exp as i64).ok()
}
