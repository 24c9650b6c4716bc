//! `--pull`. Every image here is on the loopback interface, or behind a proxy that is.

mod blame;
mod runtime;

use std::{
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    live::{
        kubeconfig::tunnel_to,
        machine::{Home, podcreds, stream},
        objects::{Edit, account, object, pod, pull_secret, workload},
        servers::{
            http::{Handler, Request, Response, Server},
            registry::{self, LIMITED, PULLER, realm_of},
        },
    },
    run::Run,
};

const WRONG: &str = "puller:s3cret-but-wrong";

struct Registry {
    server: Server,
    host: String,
}

impl Registry {
    fn new(handler: impl Handler) -> Self {
        let server = Server::tls(handler);
        Registry { host: server.address.to_string(), server }
    }

    /// And its token service.
    fn bearer(token_service: impl Handler) -> (Self, Server) {
        let tokens = Server::tls(token_service);
        (Self::new(registry::bearer(realm_of(&tokens))), tokens)
    }

    fn pod(&self, name: &str, image: &str, secrets: &[&str]) -> Value {
        pod(name, &format!("{}/{image}", self.host), secrets)
    }

    /// With the Secrets `puller`, `limited` and `wrong`.
    fn input(&self, objects: &[Value]) -> Vec<Value> {
        let secrets = [("puller", PULLER), ("limited", LIMITED), ("wrong", WRONG)];
        let secrets =
            secrets.map(|(name, credential)| pull_secret(name, &[(&self.host, credential)]));
        [&secrets, objects].concat()
    }

    fn check(&self, objects: &[Value]) -> Run {
        self.check_with(json!({}), objects)
    }

    fn check_with(&self, settings: Value, objects: &[Value]) -> Run {
        let home = Home::new();
        home.write("settings", settings);
        home.run_on("check --pull -ojson -s settings -", &self.input(objects))
    }

    #[track_caller]
    fn verdict(&self, image: &str, secrets: &[&str]) -> String {
        self.check(&[self.pod("p", image, secrets)]).verdicts_by_name()[0]["p: ".len()..].to_owned()
    }
}

fn has_credentials(request: &Request) -> bool {
    request.authorization.is_some()
}

fn redirect_to(base: String) -> impl Handler {
    move |request: &Request| {
        Response::empty(307).with("Location", &format!("{base}{}", request.path))
    }
}

#[test]
fn nothing_is_contacted_without_the_flag() {
    let registry = Registry::new(registry::basic);
    let input = registry.input(&[registry.pod("web", "app:1", &["wrong"])]);
    Home::new().run_on("check -", &input).exits(0);
    assert!(registry.server.requests().is_empty());
}

#[test]
fn each_answer_of_a_registry_has_its_verdict() {
    for registry in [Registry::new(registry::basic), Registry::bearer(registry::token_service).0] {
        for (image, secrets, verdict) in [
            ("app:1", &["puller"][..], "accepted"),
            ("app:1", &["wrong", "limited", "puller"], "accepted"),
            ("team/app:1", &["limited"], "accepted"),
            ("public/app:1", &[], "accepted"),
            ("public/app:1", &["absent"], "repaired pull-secret-missing"),
            ("app:1", &["wrong"], "rejected pull-denied"),
            ("app:1", &["limited"], "rejected pull-denied"),
            ("app:1", &[], "warned pull-denied"),
            ("app:1", &["absent"], "warned pull-secret-missing pull-denied"),
            ("app:2", &["puller"], "rejected image-not-found"),
            ("app:2", &["wrong", "puller"], "rejected image-not-found"),
            ("public/app", &[], "rejected image-not-found"),
            (&format!("app:1@sha256:{}", "a".repeat(64)), &["puller"], "rejected image-not-found"),
        ] {
            assert_eq!(registry.verdict(image, secrets), verdict, "{image} {secrets:?}");
        }
        assert_eq!(registry.server.count(|one| one.method != "HEAD" && one.path != "/v2/"), 0);
    }
}

#[test]
fn a_refusal_names_the_secret_and_tells_a_wrong_password_from_a_lack_of_rights() {
    let strict = |request: &Request| match request.parameter("scope") {
        Some(_) if request.credential().as_deref() == Some(LIMITED) => Response::empty(401),
        _ => registry::token_service(request),
    };
    for registry in [Registry::new(registry::basic), Registry::bearer(strict).0] {
        let message = |secret: &str| {
            let run = registry.check(&[registry.pod("web", "app:1", &[secret])]);
            run.exits(1).json()["objects"][0]["findings"][0]["message"].as_str().unwrap().to_owned()
        };
        let refusal = format!("{} refuses the credentials of Secret \"wrong\"", registry.host);
        assert!(message("wrong").starts_with(&refusal), "{}", message("wrong"));
        assert!(
            message("limited").contains("does not let the credentials of Secret \"limited\" pull")
        );
    }
}

#[test]
fn wrong_credentials_break_a_public_image_only_where_it_is_asked_for() {
    assert_eq!(Registry::new(registry::basic).verdict("public/app:1", &["wrong"]), "accepted");
    let (registry, _) = Registry::bearer(registry::token_service);
    let run = registry.check(&[registry.pod("web", "public/app:1", &["wrong", "absent"])]);
    assert!(
        run.verdicts_by_name()[0].starts_with("web: rejected")
            && run.verdicts_by_name()[0].ends_with("pull-denied")
    );
    run.says("Anyone may pull it");
}

#[test]
fn the_settings_decide_what_a_refusal_means() {
    let registry = Registry::new(registry::basic);
    let all = format!("{}/*", registry.host);
    let appends =
        |secret: &str| json!({"images": {"private": [{"match": all, "pullSecret": secret}]}});
    let private = json!({
        "images": {"private": [{"match": all}]},
        "checks": {"pull-secret-required": "ignore"},
    });
    for (settings, secrets, verdict) in [
        (private, &[][..], "rejected pull-denied"),
        (json!({"images": {"public": [all]}}), &[], "accepted"),
        (appends("puller"), &[], "repaired pull-secret-required"),
        (appends("wrong"), &[], "rejected pull-secret-required pull-denied"),
        (json!({"checks": {"pull-denied": "warn"}}), &["wrong"], "warned pull-denied"),
        (json!({"checks": {"pull-denied": "ignore"}}), &["wrong"], "accepted"),
        (json!({"warnOnly": true}), &["wrong"], "warned pull-denied"),
        (
            json!({"lateSecrets": ["late"]}),
            &["wrong", "late"],
            "warned pull-secret-missing pull-denied",
        ),
    ] {
        let pod = registry.pod("p", "app:1", secrets);
        let run = registry.check_with(settings.clone(), &[workload("Deployment", &pod), pod]);
        assert_eq!(
            run.verdicts_by_name(),
            [format!("p: {verdict}"), format!("p: {verdict}")],
            "{settings}"
        );
    }
}

#[test]
fn the_credentials_are_those_that_the_kubelet_would_have() {
    let registry = Registry::new(registry::basic);
    let inheriting = account("default").with("imagePullSecrets", json!([{"name": "wrong"}]));
    let never = registry
        .pod("never", "never:2", &[])
        .with("spec/containers/0/imagePullPolicy", json!("Never"));
    let expected = object("bitnami.com/v1alpha1", "SealedSecret", "sealed");
    let run = registry.check(&[
        inheriting,
        expected,
        workload("Deployment", &registry.pod("heir", "app:1", &[])),
        never,
        registry.pod("sealed", "app:1", &["sealed"]),
    ]);
    assert_eq!(
        run.verdicts_by_name(),
        ["heir: rejected pull-denied", "never: accepted", "sealed: accepted"]
    );
    run.says("were not tried");
    assert_eq!(registry.server.count(|request| request.path.contains("never")), 0);
}

#[test]
fn the_longer_key_goes_first_and_a_key_for_elsewhere_is_never_sent() {
    let registry = Registry::new(registry::basic);
    let team = format!("{}/team", registry.host);
    let credentials = [(&*registry.host, WRONG), (&team, LIMITED), ("127.0.0.1:1", PULLER)];
    let run = registry
        .check(&[pull_secret("all", &credentials), registry.pod("web", "team/app:1", &["all"])]);
    run.exits(0);
    let sent: Vec<String> =
        registry.server.requests().iter().filter_map(Request::credential).collect();
    assert_eq!(sent, [LIMITED, LIMITED]);
}

#[test]
fn each_question_is_asked_once_a_few_at_a_time_and_refused_credentials_are_sent_once() {
    let slow = Registry::new(|request: &Request| {
        thread::sleep(Duration::from_millis(50));
        registry::basic(request)
    });
    let (bearer, tokens) = Registry::bearer(registry::token_service);
    for (registry, credentials_go_to) in [(&slow, &slow.server), (&bearer, &tokens)] {
        let pod =
            |number| registry.pod("p", &format!("app{}:1", number % 40), &["wrong", "puller"]);
        registry.check(&(0..120).map(pod).collect::<Vec<_>>()).exits(0);
        assert_eq!(
            credentials_go_to.count(|request| request.credential().as_deref() == Some(WRONG)),
            1
        );
        let is_pullers =
            |one: &Request| has_credentials(one) && one.credential().as_deref() != Some(WRONG);
        let is_opening = |one: &Request| !has_credentials(one) && one.path != "/v2/";
        assert_eq!(registry.server.count(is_opening), 40);
        assert!((40..=80).contains(&registry.server.count(is_pullers)));
    }
    assert_eq!(slow.server.count(|request| request.credential().as_deref() == Some(PULLER)), 41);
    assert_eq!(bearer.server.count(|request| request.credential().is_some()), 0);
    assert!((2..=8).contains(&slow.server.most_in_flight()), "{}", slow.server.most_in_flight());
}

#[test]
fn a_registry_that_limits_or_fails_leaves_the_image_unknown() {
    let no_token = Registry::bearer(|_: &Request| Response::text(200, "s3cret")).0;
    let answering = |response: Response| Registry::new(move |_: &Request| response.clone());
    for (registry, words) in [
        (answering(Response::empty(429)), "limits requests"),
        (answering(Response::empty(503)), "answered 503"),
        (answering(Response::HangUp), "out of reach"),
        (answering(Response::empty(401)), "neither Basic nor Bearer"),
        (answering(Response::empty(200).with("Content-Type", "text/html")), "a web page"),
        (answering(Response::empty(302).with("Location", "1")), "redirects without end"),
        (Registry::bearer(|_: &Request| Response::empty(500)).0, "at its token service"),
        (no_token, "gave no token"),
    ] {
        let run = registry.check(&[registry.pod("web", "app:1", &["puller"])]);
        assert_eq!(run.exits(2).says(words).verdicts_by_name(), ["web: warned lookup-failed"]);
    }
}

#[test]
fn a_fault_that_passes_is_not_noticed_and_a_limit_is_respected() {
    let count = AtomicUsize::new(0);
    let shaky = Registry::new(move |request: &Request| match count.fetch_add(1, SeqCst) {
        0 => Response::empty(502),
        _ => registry::basic(request),
    });
    assert_eq!(shaky.verdict("app:1", &["puller"]), "accepted");

    let limiting = Registry::new(|_: &Request| Response::empty(429));
    let pods: Vec<Value> =
        (0..50).map(|tag| limiting.pod("p", &format!("app:{tag}"), &[])).collect();
    limiting.check(&pods).exits(2);
    assert!(limiting.server.requests().len() <= 8);
}

#[test]
fn no_credential_follows_a_redirect_to_another_host() {
    let elsewhere = Server::tls(registry::basic);
    let base = format!("https://{}", elsewhere.address);

    let at_once = Registry::new(redirect_to(base.clone()));
    assert_eq!(at_once.verdict("public/app:1", &["puller"]), "accepted");
    assert_eq!(at_once.verdict("app:1", &["puller"]), "warned lookup-failed");

    let onward = redirect_to(base.clone());
    let after_credential = Registry::new(move |request: &Request| match has_credentials(request) {
        true => onward(request),
        false => Response::empty(401).with("WWW-Authenticate", "Basic realm=\"test\""),
    });
    assert_eq!(after_credential.verdict("public/app:1", &["puller"]), "accepted");
    assert_eq!(after_credential.verdict("app:1", &["puller"]), "warned lookup-failed");
    assert!(!elsewhere.requests().is_empty() && elsewhere.count(has_credentials) == 0);

    // Neither the token service of that other host, nor one that a token service redirects to.
    let (bearer, tokens) = Registry::bearer(registry::token_service);
    let mirror = Registry::new(redirect_to(format!("https://{}", bearer.host)));
    assert_eq!(mirror.verdict("public/app:1", &["puller"]), "accepted");
    assert_eq!(mirror.verdict("app:1", &["puller"]), "warned lookup-failed");
    let (moved, _) = Registry::bearer(redirect_to(format!("https://{}", tokens.address)));
    assert_eq!(moved.verdict("app:1", &["puller"]), "warned lookup-failed");
    assert!(!tokens.requests().is_empty() && tokens.count(has_credentials) == 0);
}

#[test]
fn credentials_follow_a_redirect_within_its_host() {
    let registry = Registry::new(|request: &Request| match request.path.contains("/old/") {
        true => Response::empty(307).with("Location", &request.path.replace("/old/", "/")),
        false => registry::basic(request),
    });
    assert_eq!(registry.verdict("old/app:1", &["puller"]), "accepted");
}

#[test]
fn nothing_is_sent_without_tls_or_to_a_host_that_is_not_trusted() {
    let plain = Server::plain(registry::token_service);
    let base = format!("http://{}", plain.address);
    for registry in
        [Registry::new(registry::bearer(base.clone())), Registry::new(redirect_to(base))]
    {
        registry.check(&[registry.pod("web", "app:1", &["puller"])]).exits(2).says("TLS");
    }
    assert!(plain.requests().is_empty());

    let (registry, home) = (Registry::new(registry::basic), Home::new());
    let stranger = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    home.write("trusted.pem", stranger.cert.pem());
    let input = registry.input(&[registry.pod("web", "app:1", &["puller"])]);
    home.run_on("check --pull -", &input).exits(2).says("certificate");
    assert!(registry.server.requests().is_empty());
}

#[test]
fn the_systems_proxy_is_used_unless_the_host_is_exempt() {
    let (registry, proxied) = (Registry::new(registry::basic), Registry::new(registry::basic));
    let input = stream(&registry.input(&[registry.pod("web", "app:1", &["puller"])]));
    for (exempt, asked) in [("", (0, 4)), ("127.0.0.1", (4, 4))] {
        let home = Home::new();
        let mut check = home.command("check --pull -");
        check
            .env("HTTPS_PROXY", tunnel_to(proxied.server.address).to_string())
            .env("NO_PROXY", exempt);
        podcreds(&mut check, &input).exits(0);
        let credentials = |one: &Registry| one.server.requests().len();
        assert_eq!((credentials(&registry), credentials(&proxied)), asked);
    }
}
