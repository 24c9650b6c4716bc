//! What the kubelet reports, and when credentials are blamed for it.

use serde_json::{Value, json};

use crate::{
    live::{
        doomed::states,
        machine::Cluster,
        objects::*,
        servers::{
            http::Server,
            registry::{self, PULLER},
        },
    },
    run::Run,
};

const BROKEN_BY_CREDENTIALS: [&str; 1] = ["web: broken, fault broken"];

fn not_ready(pod: Value) -> Value {
    pod.with("status/conditions", json!([{"type": "Ready", "status": "False"}]))
}

fn event_of_the_container(reason: &str, message: &str) -> Value {
    event("Pod/web-1-a", reason, message)
        .with("involvedObject/fieldPath", json!("spec.containers{app}"))
}

#[test]
fn an_event_tells_why_a_container_does_not_restart_if_it_is_newer_than_the_last_start() {
    let cluster = |last_start: &str| {
        let pod = not_ready(crashing(pod("web", IMAGE, &["credentials"])))
            .with("status/containerStatuses/0/lastState/terminated/startedAt", json!(last_start));
        let refusal = event_of_the_container(
            "Failed",
            &format!("Failed to pull image {IMAGE:?}: 401 Unauthorized"),
        );
        Cluster::new(
            deployed(pod)
                .into_iter()
                .chain([refusal, pull_secret("credentials", &[("registry.invalid", PULLER)])]),
        )
    };
    let refused = cluster("2020-01-01T00:00:00Z");
    refused.run("why deploy/web").says("cause  [pull-denied]");
    assert_eq!(states(&refused.run("scan -ojson")), BROKEN_BY_CREDENTIALS);

    let crashed_since = cluster("2020-01-03T00:00:00Z");
    crashed_since.run("why deploy/web").says("termination message").lacks("pull-denied");
    assert_eq!(states(&crashed_since.run("scan -ojson")), ["web: broken"]);
}

#[test]
fn an_immutable_secret_needs_a_new_name() {
    let cluster = |keys: &[&str], is_immutable: bool| {
        let stuck = waiting(
            "CreateContainerConfigError",
            "couldn't find key key in Secret shop/db",
            reader("web", "db", "key"),
        );
        Cluster::new(
            deployed(stuck)
                .into_iter()
                .chain([secret("db", keys).with("immutable", json!(is_immutable))]),
        )
    };
    for keys in [["other"], ["key"]] {
        let frozen = cluster(&keys, true);
        frozen.run("why deploy/web").says("is immutable").says("new name").lacks("delete pod");
        assert_eq!(states(&frozen.run("scan -ojson")), BROKEN_BY_CREDENTIALS);
        cluster(&keys, false).run("why deploy/web").lacks("immutable");
    }
}

#[test]
fn a_restart_is_not_advised_for_the_new_values_of_an_immutable_secret() {
    let why = |is_immutable: bool| {
        let db = changed_at("2020-06-01T00:00:00Z", secret("db", &["key"]))
            .with("immutable", json!(is_immutable));
        let web = deployed(running(reader("web", "db", "key")));
        Cluster::new(web.into_iter().chain([db])).run("why deploy/web")
    };
    why(false).says("Restart the pod");
    why(true).says("a new name").lacks("Restart the pod");
}

#[test]
fn a_changed_secret_is_no_cause_if_only_keys_changed_that_the_pod_does_not_read() {
    let why = |changed_key: &str| -> Run {
        let writer = |time: &str, key: &str| json!({"time": time, "fieldsV1": {"f:data": {format!("f:{key}"): {}}}});
        let writers = json!([
            writer("2019-01-01T00:00:00Z", "key"),
            writer("2020-06-01T00:00:00Z", changed_key)
        ]);
        let unready = not_ready(running(reader("web", "db", "key")));
        let failed_probe = event_of_the_container("Unhealthy", "Readiness probe failed: s3cret")
            .with("lastTimestamp", json!("2020-07-01T00:00:00Z"));
        let db = secret("db", &["key", "other"]).with("metadata/managedFields", writers);
        Cluster::new(deployed(unready).into_iter().chain([failed_probe, db])).run("why deploy/web")
    };
    why("key").exits(1).says("is not ready").says("Secret \"db\"");
    why("other").exits(1).says("is not ready").lacks("Secret \"db\"");
}

#[test]
fn a_registrys_yes_promises_no_recovery_from_another_failure() {
    let server = Server::tls(registry::basic);
    let lost_blob = "failed to copy: httpReadSeeker: failed open: could not fetch content descriptor sha256:0 from remote: not found";
    let stuck = waiting(
        "ErrImagePull",
        lost_blob,
        pod("web", &format!("{}/public/app:1", server.address), &[]),
    );
    Cluster::new([stuck]).run("why web --pull").exits(1).lacks("image now").lacks("tries again");
}

#[test]
fn a_secret_that_only_the_pod_names_came_from_a_webhook() {
    let mut objects = deployed(pod("web", IMAGE, &[]));
    let injected =
        reader("web-1-a", "sidecar", "key").with("metadata", objects[2]["metadata"].clone());
    objects[2] = waiting("CreateContainerConfigError", "secret \"sidecar\" not found", injected);
    let cluster = Cluster::new(objects);
    cluster
        .run("why deploy/web")
        .says("a webhook added it")
        .says("delete pod web-1-a")
        .lacks("has been fixed");
    cluster.run("scan").exits(1).lacks("create secret");
}
