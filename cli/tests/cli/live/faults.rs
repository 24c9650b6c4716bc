//! An API server that fails, limits, forbids, or is no API server.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::live::{
    machine::Cluster,
    objects::{IMAGE, pod, reader, secret},
    servers::{
        api::status,
        http::{Request, Response},
    },
};

fn shop() -> Vec<Value> {
    let pods = [reader("cart", "cache", "key"), reader("web", "db", "key")];
    [pods, [secret("cache", &["key"]), secret("db", &["key"])]].concat()
}

fn many_pods() -> impl Iterator<Item = Value> {
    (0..600).map(|number| pod(&format!("p{number}"), IMAGE, &[]))
}

/// A cluster that gives this answer to the first so many requests for a path.
fn failing(path: &'static str, times: usize, response: Response) -> Cluster {
    let count = AtomicUsize::new(0);
    Cluster::with_faults(shop(), move |request| {
        (request.path.ends_with(path) && count.fetch_add(1, SeqCst) < times)
            .then(|| response.clone())
    })
}

fn passing_faults() -> [Response; 4] {
    let internal = status(500, "InternalError", "etcd is busy");
    [internal, Response::text(502, "<html>"), Response::HangUp, Response::BrokenOff]
}

fn forbidden() -> Response {
    status(403, "Forbidden", "no")
}

#[test]
fn a_fault_that_passes_is_not_noticed() {
    for response in passing_faults() {
        for path in ["/secrets/db", "/pods"] {
            let run = failing(path, 2, response.clone()).run("scan -ojson");
            assert_eq!(run.exits(0).verdicts_by_name(), ["cart: accepted", "web: accepted"]);
        }
    }
}

#[test]
fn what_cannot_be_read_is_named_and_never_missing_and_the_rest_is_reported() {
    let no_such_path = status(404, "NotFound", "the server could not find the requested resource");
    let other_absent = json!({"kind": "Status", "reason": "NotFound", "details": {"name": "c-1"}});
    let strangers = [
        forbidden(),
        no_such_path,
        Response::json(404, &other_absent),
        Response::text(404, "<html>Not found. Your header was: Bearer s3cret</html>"),
        Response::text(403, "<html>"),
        Response::text(200, "<html>"),
        Response::json(200, &json!({})),
        Response::json(200, &secret("another", &[])),
        status(200, "", "fine"),
        status(500, "InternalError", &"long ".repeat(10_000)),
        status(429, "TooManyRequests", "later").with("Retry-After", "0"),
        status(429, "TooManyRequests", "later").with("Retry-After", "86400"),
        status(503, "ServiceUnavailable", "later").with("Retry-After", "0"),
        status(503, "ServiceUnavailable", "later").with("Retry-After", "86400"),
    ];
    for response in passing_faults().into_iter().chain(strangers) {
        let cluster = failing("/secrets/db", usize::MAX, response);
        let run = cluster.run("scan -ojson");
        assert_eq!(
            run.exits(2).verdicts_by_name(),
            ["cart: accepted", "web: warned lookup-failed"]
        );
        assert!(run.err.contains("Secret shop/db") && run.err.len() < 500, "{}", run.err);
        assert!(cluster.api.count(|request| request.path.ends_with("/db")) <= 11);
        cluster.home.run_on("check --live -", &shop()[1..2]).exits(2).says("lookup-failed");
    }
}

#[test]
fn the_api_servers_not_found_is_absence() {
    let run = Cluster::new(shop().into_iter().take(3)).run("scan -ojson");
    assert_eq!(run.exits(1).verdicts_by_name(), ["cart: accepted", "web: warned secret-missing"]);
}

#[test]
fn a_list_that_fails_is_an_error_beside_the_report() {
    for response in [forbidden(), status(500, "", ""), status(200, "", ""), Response::text(404, "")]
    {
        failing("/pods", usize::MAX, response.clone())
            .run("scan")
            .exits(2)
            .says("cannot list pods");
        failing("/jobs", usize::MAX, response).run("scan").exits(2).says("jobs").says("2 checked");
    }
}

#[test]
fn a_cluster_that_gives_nothing_is_one_error() {
    for (response, words) in [
        (Response::HangUp, "cannot reach the API server at 127.0.0.1"),
        (status(401, "Unauthorized", ""), "does not accept the kubeconfig's credentials"),
        (status(503, "", "etcd is down"), "etcd is down"),
        (forbidden(), "not allowed"),
    ] {
        let run = failing("", usize::MAX, response).run("scan");
        assert_eq!((run.exits(2).says(words).err.lines().count(), &*run.out), (1, ""));
    }
}

#[test]
fn a_namespace_that_does_not_exist_is_an_error_and_an_empty_one_is_not() {
    let cluster = Cluster::new([secret("db", &[])]);
    for call in ["scan", "init", "uses secret/db", "why pod/web"] {
        cluster
            .run(&format!("{call} -n shoop"))
            .exits(2)
            .says("namespace \"shoop\" does not exist");
    }
    cluster.run("scan").exits(0).says("There is no pod or workload in namespace shop.");
}

#[test]
fn a_list_starts_again_when_its_token_has_expired() {
    for (expiries, code, words) in [(1, 0, "600 checked"), (usize::MAX, 2, "500 checked")] {
        let count = AtomicUsize::new(0);
        let cluster = Cluster::with_faults(many_pods(), move |request| {
            request.parameter("continue")?;
            (count.fetch_add(1, SeqCst) < expiries).then(|| status(410, "Expired", "too old"))
        });
        cluster.run("scan").exits(code).says(words);
    }
}

#[test]
fn a_repeated_page_token_ends_the_list() {
    let page = json!({"kind": "PodList", "metadata": {"continue": "a"}, "items": [shop()[0]]});
    let cluster = failing("/pods", usize::MAX, Response::json(200, &page));
    cluster.run("scan").exits(2).says("never end").says("1 checked");
}

#[test]
fn a_repeated_page_under_a_new_token_ends_the_list() {
    let cluster = Cluster::with_faults(shop(), |request| {
        let next = format!("{}a", request.parameter("continue").unwrap_or_default());
        let page = json!({"kind": "PodList", "metadata": {"continue": next}, "items": [shop()[0]]});
        request.path.ends_with("/pods").then(|| Response::json(200, &page))
    });
    cluster.run("scan").exits(2).says("never end").says("1 checked");
}

#[test]
fn a_retry_after_is_waited_out() {
    static ASKED: Mutex<Vec<Instant>> = Mutex::new(Vec::new());
    for code in [429, 503, 504] {
        let cluster = Cluster::with_faults(shop(), move |request| {
            let mut asked = ASKED.lock().unwrap();
            request.path.ends_with("/db").then(|| asked.push(Instant::now()))?;
            (asked.len() == 1).then(|| status(code, "", "").with("Retry-After", "2"))
        });
        cluster.run("scan").exits(0);
        let asked = std::mem::take(&mut *ASKED.lock().unwrap());
        assert!(asked[1] - asked[0] >= Duration::from_secs(2), "{code}");
    }
}

fn many_readers(count: usize) -> impl Iterator<Item = Value> {
    (0..count * 2)
        .map(move |number| reader(&format!("p{number}"), &format!("s{}", number % count), "k"))
}

#[test]
fn each_secret_is_read_once_and_a_bounded_number_at_a_time() {
    let is_secret = |request: &Request| request.path.contains("/secrets");
    let cluster = Cluster::with_faults(many_readers(100), move |request| {
        thread::sleep(Duration::from_millis(if is_secret(request) { 100 } else { 0 }));
        None
    });
    cluster.run("scan").exits(1).says("200 warned");
    assert_eq!(cluster.api.count(is_secret), 100);
    assert!((9..=32).contains(&cluster.api.most_in_flight()), "{}", cluster.api.most_in_flight());
}

#[test]
fn a_server_that_takes_only_a_few_at_a_time_is_sent_fewer() {
    let busy = AtomicUsize::new(0);
    let cluster = Cluster::with_faults(many_readers(100), move |_| {
        let is_full = busy.fetch_add(1, SeqCst) >= 4;
        thread::sleep(Duration::from_millis(if is_full { 0 } else { 20 }));
        busy.fetch_sub(1, SeqCst);
        is_full.then(|| status(429, "TooManyRequests", "").with("Retry-After", "1"))
    });
    cluster.run("scan").exits(1).says("200 warned");
    assert!(cluster.api.requests().len() < 250, "{}", cluster.api.requests().len());
}

#[test]
fn a_server_that_has_gone_is_not_asked_for_everything() {
    let is_secret = |request: &Request| request.path.contains("/secrets");
    let cluster = Cluster::with_faults(many_readers(500), move |request| {
        is_secret(request).then_some(Response::HangUp)
    });
    let run = cluster.run("scan");
    run.exits(2).says("1000 warned").says("it has stopped answering");
    assert!(cluster.api.count(is_secret) < 500 && run.err.lines().count() < 5, "{}", run.err);
}

#[test]
fn a_401_or_errors_for_everything_end_the_requests() {
    let is_secret = |request: &Request| request.path.contains("/secrets");
    for (code, most, words) in [(401, 32, "does not accept"), (503, 300, "etcd is down")] {
        let cluster = Cluster::with_faults(many_readers(500), move |request| {
            is_secret(request).then(|| status(code, "", "etcd is down"))
        });
        let run = cluster.run("scan");
        assert_eq!(run.exits(2).says(words).err.lines().count(), 1, "{}", run.err);
        assert!(cluster.api.count(is_secret) <= most, "{}", cluster.api.count(is_secret));
    }
}

#[test]
fn a_401_among_the_lists_is_one_error() {
    let run = failing("/jobs", usize::MAX, status(401, "Unauthorized", "")).run("scan");
    assert_eq!(run.exits(2).says("does not accept").err.lines().count(), 1);
}

#[test]
fn objects_that_always_fail_do_not_stop_the_others() {
    let cluster = Cluster::with_faults(many_readers(300), |request| {
        (request.path.contains("/secrets/") && request.path.ends_with('7'))
            .then(|| status(500, "InternalError", "cannot decrypt"))
    });
    let verdicts = cluster.run("scan -ojson").exits(2).verdicts_by_name();
    assert_eq!(verdicts.iter().filter(|one| one.ends_with("secret-missing")).count(), 540);
}

#[test]
fn a_page_of_fat_objects_is_read() {
    let fat = |mut pod: Value| {
        pod["metadata"]["managedFields"] = json!([{"manager": "x".repeat(20_000)}]);
        pod
    };
    Cluster::new(many_pods().map(fat)).run("scan").exits(0).says("600 checked");
}
