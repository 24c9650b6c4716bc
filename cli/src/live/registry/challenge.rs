//! How a registry asks for credentials.

use http_auth::{ChallengeParser, ChallengeRef};
use reqwest::Url;
use serde::Deserialize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Challenge {
    Basic { realm: Option<String> },
    Bearer(TokenService),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TokenService {
    realm: Url,
    service: Option<String>,
    scope: Option<String>,
}

impl Challenge {
    /// The one that a runtime would meet, of those in the `WWW-Authenticate` headers.
    pub fn among(headers: &[String]) -> Result<Self, String> {
        let parsed = headers.iter().flat_map(|header| ChallengeParser::new(header));
        let offered: Vec<ChallengeRef> = parsed.filter_map(Result::ok).collect();
        let named = |name: &str| offered.iter().find(|one| one.scheme.eq_ignore_ascii_case(name));
        match (named("bearer"), named("basic")) {
            (Some(bearer), _) => TokenService::of(bearer).map(Challenge::Bearer),
            (None, Some(basic)) => Ok(Challenge::Basic { realm: parameter(basic, "realm") }),
            (None, None) => {
                Err("it wants credentials, but offers neither Basic nor Bearer".to_owned())
            }
        }
    }

    /// What is left is the same for all the repositories that one set of accounts guards.
    pub fn without_scope(&self) -> Self {
        match self {
            Challenge::Basic { .. } => self.clone(),
            Challenge::Bearer(service) => {
                Challenge::Bearer(TokenService { scope: None, ..service.clone() })
            }
        }
    }
}

fn parameter(challenge: &ChallengeRef, name: &str) -> Option<String> {
    let found = challenge.params.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.to_unescaped())
}

impl TokenService {
    fn of(challenge: &ChallengeRef) -> Result<Self, String> {
        let parameter = |name: &str| parameter(challenge, name);
        let realm = parameter("realm").and_then(|realm| Url::parse(&realm).ok());
        match realm.ok_or("it names no token service")? {
            realm if realm.scheme() != "https" => Err("its token service has no TLS".to_owned()),
            realm => {
                Ok(TokenService { realm, service: parameter("service"), scope: parameter("scope") })
            }
        }
    }

    /// Harbor takes wrong credentials for none, and refuses them only where no scope is asked for
    /// (`src/core/service/token/creator.go`).
    pub fn is_harbor(&self) -> bool {
        self.service.as_deref() == Some("harbor-registry")
    }

    /// Where to get a token that pulls this repository, or one that only proves credentials.
    pub fn url(&self, repository: Option<&str>) -> Url {
        let mut url = self.realm.clone();
        let mut query = url.query_pairs_mut();
        query.extend_pairs(self.service.iter().map(|service| ("service", service)));
        if let Some(repository) = repository {
            let pull = format!("repository:{repository}:pull");
            // A mirror knows the repository by another name, which its challenge gives.
            let named = self.scope.iter().flat_map(|scopes| scopes.split(' '));
            let others = named.filter(|scope| scope.ends_with(":pull") && *scope != pull);
            query.extend_pairs(others.chain([pull.as_str()]).map(|scope| ("scope", scope)));
        }
        drop(query);
        url
    }
}

pub fn token_in(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Grant {
        token: Option<String>,
        access_token: Option<String>,
    }

    let Grant { token, access_token } = serde_json::from_slice(body).ok()?;
    [access_token, token].into_iter().flatten().find(|token| !token.is_empty())
}
