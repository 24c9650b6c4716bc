//! Credentials is blamed only for what the registry itself has refused it.

use std::{
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use serde_json::json;

use super::{Registry, WRONG, has_credentials};
use crate::live::{
    objects::pull_secret,
    servers::{
        http::{Request, Response, Server},
        registry::{self, HARBOR, LIMITED, basic_challenge, realm_of},
    },
};

fn page(status: u16) -> Response {
    Response::text(status, "<p>No.").with("Content-Type", "Text/HTML; charset=utf-8")
}

#[test]
fn a_401_for_one_repository_does_not_spread_whichever_comes_first() {
    for slow in ["team", "other"] {
        let strict = move |request: &Request, usual: fn(&Request) -> Response| {
            let asked = request.parameter("scope").unwrap_or(&request.path);
            if asked.contains(slow) {
                thread::sleep(Duration::from_millis(50));
            }
            if asked.contains("other") { basic_challenge() } else { usual(request) }
        };
        for registry in [
            Registry::new(move |request: &Request| strict(request, registry::basic)),
            Registry::bearer(move |request: &Request| strict(request, registry::token_service)).0,
        ] {
            let pods = [("a", "other/app:1"), ("b", "team/b:1"), ("c", "team/c:1")];
            let run = registry.check(&pods.map(|(name, it)| registry.pod(name, it, &["limited"])));
            assert_eq!(
                run.verdicts_by_name(),
                ["a: rejected pull-denied", "b: accepted", "c: accepted"]
            );
            run.says("does not let the credentials");
        }
    }
}

#[test]
fn a_refusal_of_all_that_names_no_repository_is_not_held_against_credentials() {
    let other_realm = Response::empty(401).with("WWW-Authenticate", "Basic realm=\"admin\"");
    let roots = [400, 401, 403, 404].map(Response::empty).into_iter().chain([other_realm]);
    let basic = roots.map(|root| {
        Registry::new(move |request: &Request| match request.path.as_str() {
            "/v2/" => root.clone(),
            _ => registry::basic(request),
        })
    });
    let bearer = [400, 401, 403].map(|code| Registry::bearer(registry::wanting_a_scope(code)).0);
    for registry in basic.chain(bearer) {
        assert_eq!(registry.verdict("app:1", &["puller"]), "accepted");
        assert_eq!(registry.verdict("app:1", &["wrong"]), "rejected pull-denied");
    }
}

#[test]
fn credentials_that_were_never_asked_for_is_not_blamed() {
    for answer in [Response::empty(403), page(401), page(403), page(404)] {
        let registry = Registry::new(move |_: &Request| answer.clone());
        assert_eq!(registry.verdict("app:1", &["puller"]), "warned lookup-failed");
        assert_eq!(registry.server.count(has_credentials), 0);
    }
}

#[test]
fn a_web_page_is_no_answer_to_credentials() {
    for status in [200, 401, 403, 404] {
        let basic = Registry::new(move |request: &Request| match has_credentials(request) {
            true => page(status),
            false => basic_challenge(),
        });
        let unlabelled = move |_: &Request| Response::text(status, "\n<!DOCTYPE html>");
        for registry in [basic, Registry::bearer(unlabelled).0] {
            let run = registry.check(&[registry.pod("p", "app:1", &["puller"])]);
            assert_eq!(
                run.exits(2).says("a web page").verdicts_by_name(),
                ["p: warned lookup-failed"]
            );
        }
    }
}

#[test]
fn a_challenge_counts_though_a_proxy_puts_a_page_under_it() {
    let registry = Registry::new(|request: &Request| match registry::basic(request) {
        challenge @ Response::Whole { code: 401, .. } => {
            challenge.with("Content-Type", "text/html")
        }
        answer => answer,
    });
    assert_eq!(registry.verdict("app:1", &["puller"]), "accepted");
    assert_eq!(registry.verdict("app:1", &["wrong"]), "rejected pull-denied");
}

#[test]
fn wrong_credentials_pull_a_public_project_where_it_is_taken_for_none() {
    for service in [HARBOR, "another"] {
        let tokens = Server::tls(registry::harbor_token_service);
        let registry = Registry::new(registry::bearer_of(service, realm_of(&tokens)));
        assert_eq!(registry.verdict("public/app:1", &["wrong"]), "accepted");
        assert_eq!(registry.verdict("public/app:2", &["wrong"]), "rejected image-not-found");
        assert_eq!(registry.verdict("app:1", &["wrong"]), "rejected pull-denied");
    }
}

#[test]
fn a_refusal_only_warns_where_the_node_has_credentials() {
    let registry = Registry::new(registry::basic);
    let settings = json!({"images": {"public": [format!("{}/*", registry.host)]}});
    for secret in ["wrong", "limited"] {
        let run = registry.check_with(settings.clone(), &[registry.pod("p", "app:1", &[secret])]);
        assert_eq!(
            run.exits(0).says("node's own credentials").verdicts_by_name(),
            ["p: warned pull-denied"]
        );
    }
}

#[test]
fn an_expired_token_that_gets_403_does_not_lack_rights() {
    let registry = Registry::new(|request: &Request| match has_credentials(request) {
        true => Response::empty(403),
        false => basic_challenge(),
    });
    let user = LIMITED.split_once(':').unwrap().0;
    for (end, said, unsaid) in
        [(1_u64, "has expired", "does not let"), (1 << 36, "does not let", "has expired")]
    {
        let claims = BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": end}).to_string());
        let secret = pull_secret("token", &[(&registry.host, &format!("{user}:e30.{claims}.x"))]);
        let run = registry.check(&[secret, registry.pod("p", "app:1", &["token"])]);
        run.exits(1).says(said).lacks(unsaid);
    }
}

#[test]
fn an_old_password_does_not_get_the_new_one_locked_out() {
    for secrets in [["wrong", "puller"], ["puller", "wrong"]] {
        let refused_at: Mutex<Option<Instant>> = Mutex::default();
        let tokens = Server::tls(move |request: &Request| {
            let mut refused_at = refused_at.lock().unwrap();
            let is_locked =
                refused_at.is_some_and(|time| time.elapsed() < Duration::from_millis(1500));
            if request.credential().as_deref() == Some(WRONG) {
                *refused_at = Some(Instant::now());
            }
            let authorization = request.authorization.clone().filter(|_| !is_locked);
            registry::harbor_token_service(&Request { authorization, ..request.clone() })
        });
        let harbor = Registry::new(registry::bearer_of(registry::HARBOR, realm_of(&tokens)));
        let mut verdicts = harbor
            .check(&secrets.map(|name| harbor.pod(name, "app:1", &[name])))
            .verdicts_by_name();
        verdicts.sort();
        assert_eq!(verdicts, ["puller: accepted", "wrong: rejected pull-denied"]);
    }
}
