//! The requests for one manifest, and what their replies mean. They follow containerd's
//! `core/remotes/docker/resolver.go` and `authorizer.go`: the first has no credentials, and only a
//! 401 with a challenge brings any.

use reqwest::{StatusCode, Url};

use super::{
    challenge::{self, Challenge, TokenService},
    client::{Authorization, Call, Client, Reply},
};
use crate::evaluate::registries::{Manifest, RegistryAnswer, RegistryCredential};

/// What comes of asking without credentials.
pub enum Opening {
    /// No runtime would get to send credentials.
    Answered(RegistryAnswer),
    Challenged(Box<Challenged>),
}

pub struct Challenged {
    pub at: Url,
    pub repository: String,
    pub challenge: Challenge,
    pub is_own_host: bool,
    /// What anyone gets who meets the challenge without credentials.
    pub anonymous: RegistryAnswer,
    /// How the token service answered then, if there is one and it did.
    pub anonymous_grant: Option<StatusCode>,
}

pub fn open(client: &Client, manifest: &Manifest) -> Opening {
    try_to_open(client, manifest)
        .unwrap_or_else(|reason| Opening::Answered(RegistryAnswer::Unknown(reason)))
}

fn try_to_open(client: &Client, manifest: &Manifest) -> Result<Opening, String> {
    let Manifest { host, path, reference } = manifest;
    let host = if host == "docker.io" { "registry-1.docker.io" } else { host };
    let url = Url::parse(&format!("https://{host}/v2/{path}/manifests/{reference}"))
        .map_err(|_| "that is no valid address")?;
    let reply = resolve(client, &url, Authorization::None)?;
    if reply.status == StatusCode::FORBIDDEN && !reply.is_web_page() {
        return Err(format!("it answered {} without asking for credentials", reply.status));
    } else if reply.status != StatusCode::UNAUTHORIZED || reply.is_web_page() {
        return Ok(Opening::Answered(answer_of(&reply)));
    }

    let challenge = Challenge::among(&reply.challenges)?;
    let (anonymous, anonymous_grant) = match &challenge {
        Challenge::Basic { .. } => (RegistryAnswer::Denied, None),
        Challenge::Bearer(service) => {
            let grant = ask_for_token(client, service, Some(path), None);
            let status = grant.as_ref().ok().map(|grant| grant.status);
            (redeem(client, &reply.url, grant, None), status)
        }
    };
    Ok(Opening::Challenged(Box::new(Challenged {
        at: reply.url,
        repository: path.clone(),
        challenge,
        is_own_host: !reply.has_left,
        anonymous,
        anonymous_grant,
    })))
}

impl Challenged {
    /// `CredentialsRefused` means only that the credentials were turned away here. They may work elsewhere.
    pub fn meet(&self, client: &Client, credential: &RegistryCredential) -> RegistryAnswer {
        match &self.challenge {
            Challenge::Basic { .. } => present(client, &self.at, Authorization::Basic(credential)),
            Challenge::Bearer(service) => {
                let grant =
                    ask_for_token(client, service, Some(&self.repository), Some(credential));
                redeem(client, &self.at, grant, Some(credential))
            }
        }
    }
}

/// containerd posts credentials first, and falls back on GET (`authorizer.go`). It takes a 401 for a
/// reason to do so, which would send a wrong password twice. So the order is reversed here.
pub fn ask_for_token(
    client: &Client,
    service: &TokenService,
    repository: Option<&str>,
    credential: Option<&RegistryCredential>,
) -> Result<Reply, String> {
    let url = service.url(repository);
    let reply = client.call(
        Call::GetJson,
        &url,
        credential.map_or(Authorization::None, Authorization::Basic),
    )?;
    let may_want_a_form = !reply.has_left && matches!(reply.status.as_u16(), 400 | 404 | 405);
    match credential {
        Some(credential) if may_want_a_form => {
            client.call(Call::GetJson, &url, Authorization::Form(credential))
        }
        _ => Ok(reply),
    }
}

/// Asks for the manifest with the token in the token service's reply.
fn redeem(
    client: &Client,
    at: &Url,
    grant: Result<Reply, String>,
    credential: Option<&RegistryCredential>,
) -> RegistryAnswer {
    let unknown = |reason: &str| RegistryAnswer::Unknown(format!("at its token service, {reason}"));
    let grant = match grant {
        Ok(grant) if grant.has_left && credential.is_some() => return withheld_from(&grant.url),
        Ok(grant) => grant,
        Err(reason) => return unknown(&reason),
    };
    if let Some(token) = challenge::token_in(&grant.body).filter(|_| grant.status.is_success()) {
        return present(client, at, Authorization::Bearer(&token));
    }
    match answer_of(&grant) {
        RegistryAnswer::Denied if credential.is_some() => RegistryAnswer::CredentialsRefused,
        RegistryAnswer::Denied => RegistryAnswer::Denied,
        RegistryAnswer::Given => unknown("it gave no token"),
        RegistryAnswer::Unknown(reason) => unknown(&reason),
        _ => unknown(&format!("it answered {}", grant.status)),
    }
}

fn present(client: &Client, at: &Url, authorization: Authorization) -> RegistryAnswer {
    let reply = match resolve(client, at, authorization) {
        Ok(reply) => reply,
        Err(reason) => return RegistryAnswer::Unknown(reason),
    };
    match (answer_of(&reply), authorization) {
        (RegistryAnswer::Denied, _) if reply.has_left => withheld_from(&reply.url),
        (RegistryAnswer::Denied, Authorization::Basic(_))
            if reply.status == StatusCode::UNAUTHORIZED =>
        {
            RegistryAnswer::CredentialsRefused
        }
        (answer, _) => answer,
    }
}

/// As in `resolver.go`, GET stands in for a HEAD that is not allowed, and a digest that is no
/// manifest is looked for among the blobs.
fn resolve(client: &Client, url: &Url, authorization: Authorization) -> Result<Reply, String> {
    let mut reply = client.call(Call::HeadManifest, url, authorization)?;
    if reply.status == StatusCode::METHOD_NOT_ALLOWED {
        reply = client.call(Call::GetManifest, url, authorization)?;
    }
    if answer_of(&reply) != RegistryAnswer::NoSuchManifest {
        return Ok(reply);
    }
    let blob =
        blob_of(url).and_then(|url| client.call(Call::HeadManifest, &url, authorization).ok());
    Ok(blob.filter(|blob| answer_of(blob) == RegistryAnswer::Given).unwrap_or(reply))
}

fn blob_of(manifest: &Url) -> Option<Url> {
    let (repository, reference) = manifest.path().rsplit_once("/manifests/")?;
    let mut blob = manifest.clone();
    blob.set_path(&format!("{repository}/blobs/{reference}"));
    reference.contains(':').then_some(blob)
}

fn answer_of(reply: &Reply) -> RegistryAnswer {
    match reply.status {
        status if reply.is_web_page() => {
            RegistryAnswer::Unknown(format!("it answered {status} with a web page"))
        }
        status if status.is_success() => RegistryAnswer::Given,
        StatusCode::NOT_FOUND => RegistryAnswer::NoSuchManifest,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => RegistryAnswer::Denied,
        status => RegistryAnswer::Unknown(format!("it answered {status}")),
    }
}

/// Only a runtime could tell what that host would make of the credentials.
pub fn withheld_from(url: &Url) -> RegistryAnswer {
    let host = url.host_str().unwrap_or_default();
    RegistryAnswer::Unknown(format!("it redirects to {host}, to which no credentials are sent"))
}
