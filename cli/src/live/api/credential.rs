//! Where a token or a plugin's certificate comes from, and how long it lasts.
//!
//! Left to itself, kube keeps a token file's line break, runs a plugin three times, and panics at a
//! token that no header can hold.

use std::fs;

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, ExecConfig};
use secrecy::ExposeSecret;

use super::{exec_plugin, oidc};

/// client-go reads a token file as often, which is in time for the kubelet's rotation.
const TOKEN_FILE_PERIOD: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Default, PartialEq)]
pub struct Credential {
    pub token: Option<String>,
    /// The certificate and its key, in PEM.
    pub certificate: Option<(String, String)>,
}

pub enum Source {
    Fixed(Option<String>),
    /// The last token serves while the file cannot be read.
    File {
        path: String,
        last_token: Option<String>,
    },
    Plugin(Box<ExecConfig>),
    Oidc {
        id_token: String,
    },
}

impl Source {
    /// Leaves in `user` only what kube may handle.
    pub fn take_from(user: &mut AuthInfo) -> Self {
        let token = user.token.take().map(|token| token.expose_secret().to_owned());
        let token = take_gcp_token(user).or(token);
        let has_credential = token.is_some()
            || user.username.is_some()
            || user.client_certificate.is_some()
            || user.client_certificate_data.is_some();
        let oidc = user.auth_provider.take_if(|provider| provider.name == "oidc");
        match (oidc, user.token_file.take(), user.exec.take()) {
            (Some(mut provider), _, _) => {
                Source::Oidc { id_token: provider.config.remove("id-token").unwrap_or_default() }
            }
            (None, Some(path), _) => Source::File { path, last_token: token },
            (None, None, Some(plugin)) if !has_credential => Source::Plugin(Box::new(plugin)),
            (None, None, _) => Source::Fixed(token),
        }
    }

    /// Also gives the time at which to fetch again.
    pub async fn fetch(&mut self, now: Timestamp) -> Result<(Credential, Option<Timestamp>)> {
        let of_token = |token: Option<String>| Credential { token, certificate: None };
        Ok(match self {
            Source::Fixed(token) => (of_token(token.clone()), None),
            Source::File { path, last_token } => {
                let read = read_token(path).or_else(|error| last_token.clone().ok_or(error))?;
                *last_token = Some(read);
                (of_token(last_token.clone()), now.checked_add(TOKEN_FILE_PERIOD).ok())
            }
            Source::Plugin(plugin) => {
                let status = exec_plugin::run(plugin, exec_plugin::DEADLINE).await?;
                let certificate = status.client_certificate_data.zip(status.client_key_data);
                // If it has expired already, a clock is wrong. The server is then left to judge,
                // or the plugin would run for every request.
                let expiry = status.expiration_timestamp.map(|time| time.0);
                (Credential { token: status.token, certificate }, expiry.filter(|at| now < *at))
            }
            Source::Oidc { id_token } => {
                (of_token(Some(id_token.clone())), Some(oidc::valid_until(id_token, now)?))
            }
        })
    }
}

impl Credential {
    pub fn put_into(&self, user: &mut AuthInfo) -> Result<()> {
        if let Some(token) = self.token.as_deref().map(str::trim) {
            ensure!(!token.contains(char::is_control), "the token holds a line break or the like");
            user.token = Some(token.into());
        }
        if let Some((certificate, key)) = &self.certificate {
            user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            user.client_key_data = Some(BASE64_STANDARD.encode(key).into());
        }
        Ok(())
    }
}

/// kube runs the command of `auth-provider: gcp`, but checks only a token that has an expiry. So
/// the keys get client-go's defaults, and an id-token, which has no expiry, is taken from it.
fn take_gcp_token(user: &mut AuthInfo) -> Option<String> {
    let config = &mut user.auth_provider.as_mut().filter(|one| one.name == "gcp")?.config;
    for (key, default) in [("token-key", "{.access_token}"), ("expiry-key", "{.token_expiry}")] {
        config.entry(key.to_owned()).or_insert(default.to_owned());
    }
    let token = config.remove("id-token")?;
    user.auth_provider = None;
    Some(token)
}

fn read_token(path: &str) -> Result<String> {
    let token =
        fs::read_to_string(path).with_context(|| format!("cannot read the token file {path}"))?;
    ensure!(!token.trim().is_empty(), "the token file {path} is empty");
    Ok(token)
}
