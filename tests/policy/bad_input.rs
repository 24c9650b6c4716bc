//! Input that is no request, or passes a limit, gets an answer.

use std::time::Duration;

use pod_credentials_policy::{Answer, Cause, Host, Listed, Query, evaluate};
use serde_json::{Value, json};

use crate::{
    engine::MODULE,
    host::{FakeHost, pod_payload, secret},
    scenario::{verdict, words},
};

fn reading(secrets: usize) -> Value {
    let source = |n| json!({"secretRef": {"name": format!("s{n}"), "optional": true}});
    let container = json!({"image": "a", "envFrom": (0..secrets).map(source).collect::<Value>()});
    json!({"spec": {"automountServiceAccountToken": false, "containers": [container]}})
}

#[test]
fn deep_nesting_is_skipped_or_refused() {
    let deep = format!("{}{}", "[".repeat(500_000), "]".repeat(500_000));
    let templates =
        format!("{}{{}}{}", r#"{"spec": {"template": "#.repeat(50_000), "}}".repeat(50_000));
    let pod = |field: &str| {
        let spec = json!({field: "HERE", "imagePullSecrets": [{"name": "regcred"}], "containers": [{"image": "registry.k8s.io/a"}]});
        String::from_utf8(pod_payload(&json!({"spec": spec}), &json!({}))).unwrap()
    };
    let objects = vec![secret("regcred", json!({"config": format!(r#"{{"other": {deep}}}"#)}))];
    let host = FakeHost::with(objects);
    for (field, value, expected, code) in [
        ("unknown", &deep, "repair", None),
        ("volumes", &deep, "reject", Some(400)),
        ("template", &templates, "reject", Some(400)),
    ] {
        let reply =
            MODULE.meter(pod(field).replace(r#""HERE""#, value).as_bytes(), &host).unwrap().reply;
        assert_eq!((verdict(&reply), reply.code), (expected, code), "{field}");
    }
}

#[test]
fn what_is_no_request_gets_code_400() {
    for payload in
        [&b""[..], b"null", b"{}", b"[]", b"{\"request\": 1}", b"\xff", b"{\"request\": {"]
    {
        let reply = MODULE.meter(payload, &FakeHost::default()).unwrap().reply;
        assert_eq!((reply.accepted, reply.code), (false, Some(400)), "{payload:?}");
    }
}

#[test]
fn look_ups_stop_at_the_limits_which_only_a_forbidden_pod_pays_for() {
    let pod = reading(150);
    let forbidden = json!({"tokens": {"forbidden": [{"namespaces": ["*"]}]}});
    for (delay, lookups) in [(0, 100), (100, 8)] {
        for (settings, expected) in [(&json!({}), "warn"), (&forbidden, "reject")] {
            let host = FakeHost { delay: Duration::from_millis(delay), ..FakeHost::default() };
            let reply = evaluate(&pod_payload(&pod, settings), &host);
            assert_eq!((verdict(&reply), host.asked().len()), (expected, lookups));
            assert!(reply.lines().all(|line| line.check == "lookup-failed"));
        }
    }
}

#[test]
fn the_bytes_of_one_request_are_bounded() {
    let large = (0..85).map(|n| secret(&format!("s{n}"), json!({"filler": 1 << 20})));
    let host = FakeHost::with(large.collect());
    let settings = json!({"checks": {"secret-env-invalid": "ignore"}});
    let cost = MODULE.meter(&pod_payload(&reading(85), &settings), &host).unwrap();
    assert_eq!((verdict(&cost.reply), host.asked().len()), ("warn", 12));
    assert!(words(&cost.reply).contains("at most 16 MiB"), "{}", words(&cost.reply));
    assert!(cost.memory < 48 << 20, "{} bytes", cost.memory);
}

#[test]
fn a_list_of_pods_past_the_limit_refuses_nothing() {
    let pod = json!({"metadata": {"name": "x".repeat(1 << 20)}});
    let host = FakeHost { pods: Some(vec![pod; 17]), ..FakeHost::default() };
    let request = json!({"kind": {"kind": "Secret"}, "operation": "DELETE", "namespace": "shop", "oldObject": secret("db", json!({}))});
    let settings = json!({"phase": "secrets", "checks": {"secret-in-use": "reject", "lookup-failed": "reject"}});
    let reply =
        evaluate(json!({"request": request, "settings": settings}).to_string().as_bytes(), &host);
    assert!(reply.accepted && words(&reply).contains("[lookup-failed]"), "{}", words(&reply));
}

#[test]
fn only_the_wait_for_the_host_counts_towards_the_deadline() {
    /// It answers at once, in a request that has been going on for long.
    struct Late(FakeHost);

    impl Host for Late {
        fn look_up(&self, query: Query) -> Answer {
            self.0.look_up(query)
        }

        fn elapsed(&self) -> Duration {
            Duration::from_secs(10)
        }
    }

    let pod = json!({"spec": {"imagePullSecrets": [{"name": "absent"}], "containers": [{"image": "a/b"}]}});
    let reply = evaluate(&pod_payload(&pod, &json!({})), &Late(FakeHost::default()));
    assert_eq!(verdict(&reply), "reject");
}

#[test]
fn a_slow_list_of_pods_hides_no_cron_job() {
    struct SlowPods(FakeHost);

    impl Host for SlowPods {
        fn look_up(&self, query: Query) -> Answer {
            self.0.look_up(query)
        }

        fn may_read(&self, _: Listed, _: &str, _: &str, _: &str) -> Result<bool, Cause> {
            Ok(true)
        }

        fn list(&self, listed: Listed, namespace: &str, fields: &[String]) -> Answer {
            self.0.list(listed, namespace, fields)
        }

        fn elapsed(&self) -> Duration {
            Duration::from_secs(self.0.asked().contains(&"Pods".to_owned()).into())
        }
    }

    let template = json!({"spec": {"containers": [{"envFrom": [{"secretRef": {"name": "db"}}]}]}});
    let nightly = json!({"metadata": {"name": "nightly"}, "spec": {"jobTemplate": {"spec": {"template": template}}}});
    let host = SlowPods(FakeHost {
        pods: Some(Vec::new()),
        cron_jobs: vec![nightly],
        ..FakeHost::default()
    });
    let request = json!({
        "kind": {"kind": "Secret"}, "operation": "DELETE", "namespace": "shop",
        "oldObject": secret("db", json!({})),
    });
    let payload = json!({"request": request, "settings": {"phase": "secrets"}}).to_string();
    let said = words(&evaluate(payload.as_bytes(), &host));
    assert!(said.contains("CronJob/nightly") && !said.contains("lookup-failed"), "{said}");
}

#[test]
fn no_annotation_is_added_that_would_get_the_pod_refused() {
    let annotated = |length: usize| {
        let spec = json!({"imagePullSecrets": [{}], "containers": [{"image": "a"}]});
        let pod = json!({"metadata": {"annotations": {"a": "x".repeat(length)}}, "spec": spec});
        let reply = evaluate(&pod_payload(&pod, &json!({"annotate": true})), &FakeHost::default());
        reply.mutated_object.unwrap().get().contains("pod-credentials/repairs")
    };
    assert!(annotated(255 * 1024) && !annotated(256 * 1024 - 10));
}
