//! `why` reads what the kubelet and the controllers write, so here they write it.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{Namespaces, kubectl, podcreds, wait_for};
use crate::live::objects::{Edit, object, pod, pull_secret, reader, secret, workload};

const PUBLIC: &str = "public.example.com/app:1";

fn on_the_node(pod: Value) -> Value {
    pod.with("spec/nodeName", json!("node1"))
        .with("spec/hostNetwork", json!(true))
        .with("spec/terminationGracePeriodSeconds", json!(0))
        .with("spec/containers/0/imagePullPolicy", json!("Always"))
}

fn reading(name: &str, secret: &str, key: &str) -> Value {
    on_the_node(reader(name, secret, key).with("spec/containers/0/image", json!(PUBLIC)))
}

fn mounting(name: &str, volume: Value) -> Value {
    on_the_node(pod(name, PUBLIC, &[]))
        .with("spec/volumes", json!([volume.with("name", json!("v"))]))
        .with("spec/containers/0/volumeMounts", json!([{"name": "v", "mountPath": "/v"}]))
}

fn job(pod: Value) -> Value {
    object("batch/v1", "Job", pod["metadata"]["name"].as_str().unwrap())
        .with("spec/backoffLimit", json!(0))
        .with("spec/template/spec", pod["spec"].clone().with("restartPolicy", json!("Never")))
}

/// Each object with the words that its cause must have.
fn cases() -> Vec<(Value, &'static str)> {
    let no_account = |name: &str| {
        on_the_node(pod(name, PUBLIC, &[])).with("spec/serviceAccountName", json!("absent"))
    };
    let other_key = json!([{"key": "other", "path": "other"}]);
    let failing = on_the_node(pod("failing", PUBLIC, &[]))
        .with("spec/containers/0/command", json!(["/bin/sh", "-c", "exit 3"]));
    vec![
        (reading("no-secret", "absent", "key"), "[secret-missing]"),
        (reading("no-key", "db", "other"), "[secret-key-missing]"),
        (reading("binary", "binary", "key"), "[secret-env-binary]"),
        (mounting("no-volume", json!({"secret": {"secretName": "absent"}})), "[secret-missing]"),
        (
            mounting("no-file", json!({"secret": {"secretName": "db", "items": other_key}})),
            "[secret-key-missing]",
        ),
        (
            mounting(
                "no-source",
                json!({"projected": {"sources": [{"secret": {"name": "absent"}}]}}),
            ),
            "[secret-missing]",
        ),
        (mounting("no-map", json!({"configMap": {"name": "absent"}})), "not about credentials"),
        (on_the_node(pod("unparsable", PUBLIC, &["unparsable"])), "[pull-secret-unparsable]"),
        (on_the_node(pod("invalid", "public.example.com/App:1", &[])), "[image-invalid]"),
        (
            on_the_node(pod("unreachable", "public.example.com:1/app:1", &[])),
            "not about credentials",
        ),
        (
            on_the_node(pod("opaque", "registry.example.com/app:1", &["db"])),
            "[pull-secret-unusable]",
        ),
        (workload("Deployment", &no_account("a")), "[service-account-missing]"),
        (workload("StatefulSet", &no_account("b")), "[service-account-missing]"),
        (workload("DaemonSet", &no_account("c")), "[service-account-missing]"),
        (job(no_account("d")), "[service-account-missing]"),
        (job(failing), "Nothing points to credentials. Run: kubectl logs -n words failing-"),
    ]
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn why_finds_the_cause_in_kubernetes_own_words() {
    let _namespace = Namespaces::create("words");
    let secrets = [
        secret("db", &["key"]),
        secret("binary", &[]).with("data/key", json!(BASE64_STANDARD.encode("s3cret\0s3cret"))),
        pull_secret("unparsable", &[("registry.example.com", "s3cret without a colon")]),
    ];
    let objects = secrets.into_iter().chain(cases().into_iter().map(|(object, _)| object));
    let objects: Vec<Value> =
        objects.map(|one| one.with("metadata/namespace", json!("words"))).collect();
    kubectl("create -f-", &objects);

    for (object, words) in cases() {
        let [kind, name] =
            [&object["kind"], &object["metadata"]["name"]].map(|text| text.as_str().unwrap());
        let run = wait_for(|| {
            let run = podcreds(&format!("why -n words {kind}/{name}"), "");
            if run.out.contains("\n  seen ") { Ok(run) } else { Err(run.out + &run.err) }
        });
        let cause = run.exits(1).out.lines().find(|line| line.starts_with("  cause"));
        assert!(cause.is_some_and(|cause| cause.contains(words)), "{}", run.out);
    }
    let scan = podcreds("scan -n words", "");
    scan.says(&format!("{} broken now", cases().len() - 1));
}
