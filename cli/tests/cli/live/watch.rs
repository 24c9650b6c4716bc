//! `watch`

use std::{
    process::Command,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::live::{
    machine::{Cluster, SECRET},
    objects::*,
    servers::{
        api::status,
        http::{Request, Response, Server},
        registry::{self, PULLER},
    },
    watcher::{Watcher, value},
};

const DOOMED: &str = r#"podcreds_credential_fault{namespace="shop",kind="Deployment",name="web",state="doomed",check="secret-missing",subject="db"} 1"#;

/// The end of the paths that get this answer, in the place of the true one.
type Fault = Arc<Mutex<Option<(&'static str, Response)>>>;

fn shop() -> (Cluster, Fault) {
    let fault = Fault::default();
    let objects =
        deployed(running(reader("web", "db", "key"))).into_iter().chain([secret("db", &["key"])]);
    let shared = fault.clone();
    let cluster = Cluster::with_faults(objects, move |request| {
        shared
            .lock()
            .unwrap()
            .clone()
            .filter(|(end, _)| request.path.ends_with(end))
            .map(|(_, answer)| answer)
    });
    (cluster, fault)
}

fn absent() -> Response {
    Response::json(404, &json!({"kind": "Status", "reason": "NotFound", "details": {"name": "db"}}))
}

#[test]
fn a_deleted_secret_shows_until_it_is_back() {
    let (cluster, fault) = shop();
    let watcher = Watcher::start(&cluster, "");
    let finding = r#"podcreds_finding{namespace="shop",kind="Deployment",name="web",check="secret-missing",level="warn"} 1"#;
    for is_gone in [false, true, false] {
        *fault.lock().unwrap() = is_gone.then(|| ("/secrets/db", absent()));
        let page = watcher.after_rounds(1);
        assert_eq!((page.contains(DOOMED), page.contains(finding)), (is_gone, is_gone), "{page}");
        assert_eq!(
            value(&page, r#"podcreds_workloads{namespace="shop",state="doomed"}"#),
            u64::from(is_gone)
        );
        assert_eq!(value(&page, "podcreds_errors"), 0);
    }
    assert_eq!(cluster.api.count(|request| request.method != "GET"), 0);
}

#[test]
fn a_round_that_fails_keeps_the_last_results_and_the_health_check() {
    for failure in [
        ("", status(401, "Unauthorized", "")),
        ("/deployments", status(403, "Forbidden", "")),
        ("/secrets/db", status(403, "Forbidden", "")),
    ] {
        let (cluster, fault) = shop();
        *fault.lock().unwrap() = Some(("/secrets/db", absent()));
        let watcher = Watcher::start(&cluster, "");
        assert!(watcher.after_rounds(1).contains(DOOMED));
        *fault.lock().unwrap() = Some(failure);
        let page = watcher.after_rounds(1);
        assert!(page.contains(DOOMED) && value(&page, "podcreds_errors") > 0, "{page}");
        assert!(watcher.get("/healthz").starts_with("HTTP/1.0 200"));
        *fault.lock().unwrap() = None;
        assert!(!watcher.after_rounds(1).contains(DOOMED));
    }
}

#[test]
fn before_its_first_success_it_shows_no_clean_cluster() {
    let (cluster, fault) = shop();
    *fault.lock().unwrap() = Some(("/pods", status(403, "Forbidden", "")));
    let page = Watcher::start(&cluster, "").after_rounds(1);
    assert!(!page.contains("podcreds_workloads{"), "{page}");
    assert_eq!(value(&page, "podcreds_last_success_timestamp_seconds"), 0);
}

#[test]
fn only_named_registries_are_asked_and_a_wrong_password_is_sent_seldom() {
    let [named, other] = [(); 2].map(|()| Server::tls(registry::basic));
    let [host, other_host] = [&named, &other].map(|server| server.address.to_string());
    let cluster = Cluster::new([
        pull_secret("one", &[(&host, "puller:wrong")]),
        pull_secret("two", &[(&host, "puller:wrong"), (&other_host, PULLER)]),
        workload("Deployment", &pod("web", &format!("{host}/app:1"), &["one"])),
        workload("Deployment", &pod("cart", &format!("{host}/cart:1"), &["two"])),
        workload("Deployment", &pod("tenant", &format!("{other_host}/app:1"), &["two"])),
    ]);
    let page = Watcher::start(&cluster, &format!(" --pull --registry {host} --pull-interval 1ms"))
        .after_rounds(10);
    let fault = r#"name="web",state="doomed",check="pull-denied",subject="one"} 1"#;
    assert_eq!(
        (page.contains(fault), page.matches("podcreds_credential_fault{").count()),
        (true, 2),
        "{page}"
    );
    let (sent, rounds) = (
        named.count(|request| request.credential().is_some()),
        value(&page, "podcreds_rounds_total"),
    );
    // One more round may have begun since that page.
    assert!((3..=(rounds + 2).ilog2() as usize).contains(&sent), "{sent} in {rounds} rounds");
    assert_eq!(other.requests().len(), 0);
    cluster.run("watch --pull").exits(2).says("--registry");
}

/// A watcher of one Deployment, whose registry answers as `fault` says for as long as it says anything.
fn watcher_of_a_registry(
    pod_state: fn(Value) -> Value,
    fault: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static,
) -> (Watcher, Server, Cluster) {
    let server = Server::tls(move |request: &Request| {
        fault(request).unwrap_or_else(|| registry::basic(request))
    });
    let host = server.address.to_string();
    let web = deployed(pod_state(pod("web", &format!("{host}/app:1"), &["credentials"])));
    let cluster =
        Cluster::new(web.into_iter().chain([pull_secret("credentials", &[(&host, PULLER)])]));
    (Watcher::start(&cluster, &format!(" --pull --registry {host}")), server, cluster)
}

#[test]
fn a_yes_is_kept_but_does_not_overrule_the_kubelet() {
    let refused = |pod| waiting("ErrImagePull", "401 Unauthorized", pod);
    let (watcher, server, _cluster) = watcher_of_a_registry(refused, |_| None);
    watcher.after_rounds(1);
    let asked = server.count(|request| request.credential().is_some());
    let page = watcher.after_rounds(3);
    assert_eq!(server.count(|request| request.credential().is_some()), asked);
    assert!(
        page.contains(r#"name="web",state="broken",check="pull-denied",subject="credentials"} 1"#),
        "{page}"
    );
}

#[test]
fn a_short_fault_of_the_registry_is_soon_forgotten() {
    let refuses_all: fn(&Request) -> Option<Response> = |_| Some(registry::basic_challenge());
    let denies_the_image = |request: &Request| {
        (request.credential().is_some() && request.path != "/v2/").then(|| Response::empty(403))
    };
    for fault in [refuses_all, denies_the_image] {
        let is_down = Arc::new(AtomicBool::new(true));
        let is_down_now = Arc::clone(&is_down);
        let (watcher, _server, _cluster) = watcher_of_a_registry(running, move |request| {
            fault(request).filter(|_| is_down_now.load(SeqCst))
        });
        assert!(watcher.after_rounds(1).contains("podcreds_credential_fault{"));
        is_down.store(false, SeqCst);
        // The wait is never longer than the fault has lasted, and one round more.
        let rounds = value(&watcher.get("/metrics"), "podcreds_rounds_total");
        assert!(!watcher.after_rounds(rounds + 2).contains("podcreds_credential_fault{"));
    }
}

#[test]
fn a_registry_that_failed_is_asked_again_in_the_next_round() {
    static IS_DOWN: AtomicBool = AtomicBool::new(true);
    let server = Server::tls(|request| match IS_DOWN.load(SeqCst) {
        true => Response::text(429, ""),
        false => registry::basic(request),
    });
    let host = server.address.to_string();
    let cluster = Cluster::new([
        pull_secret("credentials", &[(&host, PULLER)]),
        workload("Deployment", &pod("web", &format!("{host}/app:1"), &["credentials"])),
    ]);
    let watcher = Watcher::start(&cluster, &format!(" --pull --registry {host}"));
    assert_eq!(value(&watcher.after_rounds(1), "podcreds_errors"), 1);
    IS_DOWN.store(false, SeqCst);
    assert_eq!(value(&watcher.after_rounds(1), "podcreds_errors"), 0);
}

#[test]
fn a_credentials_end_is_a_metric_and_a_name_stays_text() {
    let credential = format!(
        "AWS:{}",
        BASE64_STANDARD.encode(json!({"expiration": 9_600_000_000_u64}).to_string())
    );
    let cluster = Cluster::new([
        pull_secret("credentials", &[("registry.invalid", &credential)]),
        running(pod("web", IMAGE, &["credentials"])),
        owned_by("Rollout", "a\"} 1\nfake 1", running(reader("cart", "db", "key"))),
    ]);
    let page = Watcher::start(&cluster, " -A").after_rounds(1);
    let series = r#"podcreds_login_expiry_timestamp_seconds{namespace="shop",secret="credentials",registry="registry.invalid"}"#;
    assert_eq!(value(&page, series), 9_600_000_000);
    assert!(page.contains(r#"name="a\"} 1\nfake 1""#), "{page}");
}

#[test]
fn it_reads_only_its_namespaces_and_each_round_takes_the_newest_token() {
    let elsewhere = |namespace: &str| {
        running(pod("web", IMAGE, &["gone"])).with("metadata/namespace", json!(namespace))
    };
    let of_an_empty_namespace = secret("db", &[]);
    let cluster =
        Cluster::new(["a", "b", "c"].map(elsewhere).into_iter().chain([of_an_empty_namespace]));
    let config = cluster.home.read(".kube/config");
    cluster.home.write(
        ".kube/config",
        config.replace(&format!("\"token\":\"{SECRET}\""), "\"tokenFile\":\"token\""),
    );
    let token = cluster.home.write(".kube/token", "old");
    cluster.home.write("settings", "{}");
    let watcher = Watcher::start(&cluster, " --namespaces a,b,shop -s settings");
    assert_eq!(watcher.after_rounds(1).matches("state=\"running\"} 1").count(), 2);
    std::fs::rename(cluster.home.write("next", "new"), token).unwrap();
    watcher.after_rounds(1);
    assert_eq!(cluster.api.requests().last().unwrap().authorization.as_deref(), Some("Bearer new"));
    let own = ["/namespaces/a/", "/namespaces/b/", "/namespaces/shop/"];
    assert_eq!(cluster.api.count(|request| !own.iter().any(|own| request.path.contains(own))), 0);
}

#[test]
fn it_ends_well_when_it_is_told_to() {
    let mut watcher = Watcher::start(&shop().0, "");
    watcher.get("/healthz");
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", watcher.child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(watcher.child.wait().unwrap().code(), Some(0));
}
