//! Registries. Each repository has only the tag `1`, and those under `public/` are for anyone.

use serde_json::json;

use super::http::{Handler, Request, Response, Server};

pub const PULLER: &str = "puller:s3cret-of-puller";
/// It may pull only what is under `team/`.
pub const LIMITED: &str = "limited:s3cret-of-limited";
pub const TOKEN_PREFIX: &str = "s3cret-token-for-";
pub const HARBOR: &str = "harbor-registry";

fn may_pull(credential: Option<&str>, repository: &str) -> bool {
    repository.starts_with("public/")
        || credential == Some(PULLER)
        || (credential == Some(LIMITED) && repository.starts_with("team/"))
}

fn has_account(request: &Request) -> bool {
    matches!(request.credential().as_deref(), Some(PULLER | LIMITED))
}

/// The repository, and the answer for whoever may pull it.
fn manifest(request: &Request) -> (&str, Response) {
    let path = &request.path["/v2/".len()..];
    let (repository, tag) = path.split_once("/manifests/").or(path.split_once("/blobs/")).unwrap();
    (repository, Response::empty(if tag == "1" { 200 } else { 404 }))
}

pub fn basic_challenge() -> Response {
    Response::empty(401).with("WWW-Authenticate", "Basic realm=\"test\"")
}

pub fn basic(request: &Request) -> Response {
    if request.path == "/v2/" {
        return if has_account(request) { Response::empty(200) } else { basic_challenge() };
    }
    let (repository, found) = manifest(request);
    match request.credential().as_deref() {
        credential if may_pull(credential, repository) => found,
        Some(LIMITED) => Response::empty(403),
        _ => basic_challenge(),
    }
}

/// Like Docker Hub, it wants a token even for what is public.
pub fn bearer(realm: String) -> impl Handler {
    bearer_of("test", realm)
}

pub fn bearer_of(service: &'static str, realm: String) -> impl Handler {
    move |request: &Request| {
        let (repository, found) = manifest(request);
        if request.authorization == Some(format!("Bearer {TOKEN_PREFIX}{repository}")) {
            return found;
        }
        let challenge = format!(
            r#"Bearer realm="{realm}",service="{service}",scope="repository:{repository}:pull""#
        );
        Response::empty(401).with("WWW-Authenticate", &challenge)
    }
}

pub fn token_service(request: &Request) -> Response {
    let credential = request.credential();
    if credential.as_deref().is_some_and(|credential| ![PULLER, LIMITED].contains(&credential)) {
        return Response::text(401, &format!("no such credentials: {credential:?}"));
    }
    let repository = request.parameter("scope").and_then(|scope| scope.split(':').nth(1));
    let granted = repository.filter(|repository| may_pull(credential.as_deref(), repository));
    Response::json(
        200,
        &json!({"token": format!("{TOKEN_PREFIX}{}", granted.unwrap_or("nothing"))}),
    )
}

/// It takes wrong credentials for none, and wants an account only where no scope is asked for.
pub fn harbor_token_service(request: &Request) -> Response {
    match (has_account(request), request.parameter("scope")) {
        (true, _) => token_service(request),
        (false, Some(_)) => token_service(&Request { authorization: None, ..request.clone() }),
        (false, None) => Response::empty(401),
    }
}

/// A token service that gives this status to every request without a scope.
pub fn wanting_a_scope(status: u16) -> impl Handler {
    move |request: &Request| match request.parameter("scope") {
        Some(_) => token_service(request),
        None => Response::empty(status),
    }
}

pub fn realm_of(tokens: &Server) -> String {
    format!("https://{}/token", tokens.address)
}
