//! Asking registries for a manifest as a node's runtime does: first without a login, and with one
//! only when challenged. Only HEAD is used, so nothing is downloaded or counted as a pull.
//!
//! `oci-client` would not do. It sends a login to a token service without TLS, keeps one login
//! for each host, hides a token service's refusal, and follows a failed HEAD with a GET.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use reqwest::{StatusCode, Url};

use super::{
    challenge::{self, Challenge, TokenService},
    client::{self, Client, Credential, Reply},
};
use crate::{
    threads::Memo,
    workloads::registries::{Login, Manifest, Registries, RegistryAnswer},
};

/// Each question is asked once, whichever threads have it.
pub struct RegistryClient {
    client: Client,
    openings: Memo<Manifest, Opening>,
    answers: Memo<(Manifest, Option<Login>), RegistryAnswer>,
    standings: Memo<(String, Login), Arc<Mutex<Standing>>>,
}

/// What comes of the first request, which has no credentials.
#[derive(Clone)]
enum Opening {
    Answered(RegistryAnswer),
    Challenged { at: Url, challenge: Box<Challenge>, is_own_host: bool },
}

/// What a host has made of a login so far.
#[derive(Clone, Copy, Default, PartialEq)]
enum Standing {
    #[default]
    Untried,
    Accepted,
    Refused,
}

impl Registries for RegistryClient {
    /// The caller vouches that the login's key matches the manifest's host.
    fn ask(&self, manifest: &Manifest, login: Option<&Login>) -> RegistryAnswer {
        self.answers.get(&(manifest.clone(), login.cloned()), || {
            match (self.openings.get(manifest, || self.open(manifest)), login) {
                (Opening::Answered(answer), _) => answer,
                (Opening::Challenged { at, challenge, is_own_host: true }, Some(login)) => {
                    self.with_login(manifest, &at, &challenge, login)
                }
                (Opening::Challenged { at, challenge, .. }, login) => {
                    match self.meet(manifest, &at, &challenge, None) {
                        RegistryAnswer::Denied if login.is_some() => client::withheld_from(&at),
                        answer => answer,
                    }
                }
            }
        })
    }
}

impl RegistryClient {
    pub fn new() -> Result<Self> {
        Ok(RegistryClient {
            client: Client::new()?,
            openings: Memo::default(),
            answers: Memo::default(),
            standings: Memo::default(),
        })
    }

    fn open(&self, manifest: &Manifest) -> Opening {
        let Manifest { host, path, reference } = manifest;
        let host = if host == "docker.io" { "registry-1.docker.io" } else { host };
        let Ok(url) = Url::parse(&format!("https://{host}/v2/{path}/manifests/{reference}")) else {
            return Opening::Answered(RegistryAnswer::Unknown(
                "that is no valid address".to_owned(),
            ));
        };
        match self.client.head(&url, Credential::None) {
            Ok(reply) if reply.status == StatusCode::UNAUTHORIZED => {
                match Challenge::among(&reply.challenges) {
                    Ok(challenge) => Opening::Challenged {
                        at: reply.url,
                        challenge: Box::new(challenge),
                        is_own_host: !reply.has_left,
                    },
                    Err(reason) => Opening::Answered(RegistryAnswer::Unknown(reason)),
                }
            }
            Ok(reply) => Opening::Answered(answer_of(&reply)),
            Err(reason) => Opening::Answered(RegistryAnswer::Unknown(reason)),
        }
    }

    /// Until a login has been accepted it is sent by one thread at a time, and once refused it is
    /// not sent again: a few wrong passwords in a row can lock an account.
    fn with_login(
        &self,
        manifest: &Manifest,
        at: &Url,
        challenge: &Challenge,
        login: &Login,
    ) -> RegistryAnswer {
        let key = (at.origin().ascii_serialization(), login.clone());
        let standing = self.standings.get(&key, Arc::default);
        let mut standing = standing.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Standing::Untried, Challenge::Bearer(service)) = (*standing, challenge) {
            *standing = self.log_in(service, login);
        }
        match *standing {
            Standing::Refused => RegistryAnswer::LoginRefused,
            Standing::Accepted => {
                drop(standing);
                match self.meet(manifest, at, challenge, Some(login)) {
                    RegistryAnswer::LoginRefused => RegistryAnswer::Denied,
                    answer => answer,
                }
            }
            Standing::Untried => {
                let answer = self.meet(manifest, at, challenge, Some(login));
                *standing = match answer {
                    RegistryAnswer::LoginRefused => Standing::Refused,
                    RegistryAnswer::Unknown(_) => Standing::Untried,
                    _ => Standing::Accepted,
                };
                answer
            }
        }
    }

    /// As `docker login` does. Asked for a repository, some services refuse a wrong password and a
    /// lack of rights in the same words.
    fn log_in(&self, service: &TokenService, login: &Login) -> Standing {
        match self.client.get(&service.url(None), Credential::Basic(login)) {
            Ok(Reply { has_left: false, status, .. }) => match status {
                StatusCode::OK => Standing::Accepted,
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Standing::Refused,
                _ => Standing::Untried,
            },
            _ => Standing::Untried,
        }
    }

    fn meet(
        &self,
        manifest: &Manifest,
        at: &Url,
        challenge: &Challenge,
        login: Option<&Login>,
    ) -> RegistryAnswer {
        let token;
        let credential = match (challenge, login) {
            (Challenge::Basic, None) => return RegistryAnswer::Denied,
            (Challenge::Basic, Some(login)) => Credential::Basic(login),
            (Challenge::Bearer(service), _) => {
                token = match self.token(service, manifest, login) {
                    Ok(token) => token,
                    Err(answer) => return answer,
                };
                Credential::Bearer(&token)
            }
        };
        match self.client.head(at, credential) {
            Ok(reply) => match (answer_of(&reply), challenge) {
                (RegistryAnswer::Denied, _) if reply.has_left => client::withheld_from(&reply.url),
                (_, Challenge::Basic) if reply.status == StatusCode::UNAUTHORIZED => {
                    RegistryAnswer::LoginRefused
                }
                (answer, _) => answer,
            },
            Err(reason) => RegistryAnswer::Unknown(reason),
        }
    }

    /// The error is the answer that the lack of a token amounts to.
    fn token(
        &self,
        service: &TokenService,
        manifest: &Manifest,
        login: Option<&Login>,
    ) -> Result<String, RegistryAnswer> {
        let unknown =
            |reason: &str| RegistryAnswer::Unknown(format!("at its token service, {reason}"));
        let credential = login.map_or(Credential::None, Credential::Basic);
        let url = service.url(Some(&manifest.path));
        let reply = self.client.get(&url, credential).map_err(|reason| unknown(&reason))?;
        match reply.status {
            _ if reply.has_left && login.is_some() => Err(client::withheld_from(&reply.url)),
            StatusCode::OK => challenge::token_in(&reply.body).ok_or(unknown("it gave no token")),
            StatusCode::UNAUTHORIZED if login.is_some() => Err(RegistryAnswer::LoginRefused),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(RegistryAnswer::Denied),
            status => Err(unknown(&format!("it answered {status}"))),
        }
    }
}

fn answer_of(reply: &Reply) -> RegistryAnswer {
    match reply.status {
        // A web site, or a portal in the way, answers so to any path.
        StatusCode::OK if reply.is_html => {
            RegistryAnswer::Unknown("it answered with a web page".to_owned())
        }
        StatusCode::OK => RegistryAnswer::Given,
        StatusCode::NOT_FOUND => RegistryAnswer::NoSuchManifest,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => RegistryAnswer::Denied,
        status => RegistryAnswer::Unknown(format!("it answered {status}")),
    }
}
