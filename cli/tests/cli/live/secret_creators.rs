//! A Secret that a controller should create leads to that controller's object.

use serde_json::{Value, json};

use crate::live::{machine::Cluster, objects::*, servers::api::status};

const CALLS: [&str; 3] = ["why deploy/web", "scan", "uses secret/db"];

fn external_secret(target: &str, ready: &str) -> Value {
    let condition = json!({"type": "Ready", "status": ready, "reason": "SecretSyncedError", "message": "the store is sealed"});
    object("external-secrets.io/v1", "ExternalSecret", "payments")
        .with("spec/target/name", json!(target))
        .with("status/conditions", json!([condition]))
}

fn shop(others: impl IntoIterator<Item = Value>) -> Vec<Value> {
    deployed(running(reader("web", "db", "key"))).into_iter().chain(others).collect()
}

#[test]
fn its_condition_is_quoted_in_the_place_of_the_advice_to_create_the_secret() {
    let cluster = Cluster::new(shop([external_secret("db", "False")]));
    for call in CALLS {
        cluster
            .run(call)
            .says("ExternalSecret shop/payments should create the Secret, and reports SecretSyncedError: the store is sealed.")
            .lacks("create secret");
    }
    assert_eq!(cluster.run("uses secret/db -ojson").json()["createdBy"]["name"], "payments");
    assert_eq!(cluster.api.count(|request| request.path.ends_with("/secrets")), 0);
}

#[test]
fn an_object_for_another_secret_or_namespace_is_not_named() {
    let elsewhere = external_secret("db", "False").with("metadata/namespace", json!("pay"));
    let only_merges =
        external_secret("db", "False").with("spec/target/creationPolicy", json!("Merge"));
    for creator in [external_secret("other", "False"), elsewhere, only_merges] {
        Cluster::new(shop([creator])).run("scan -A").says("create secret").lacks("ExternalSecret");
    }
}

#[test]
fn a_secret_that_lacks_a_key_is_to_be_changed_at_its_source() {
    let cluster = Cluster::new(shop([external_secret("db", "True"), secret("db", &["Key"])]));
    cluster
        .run("why deploy/web")
        .says("\"Key\"")
        .says("ExternalSecret shop/payments writes the Secret.")
        .lacks("patch");
}

#[test]
fn a_missing_right_is_one_note_and_nothing_is_listed_for_a_healthy_workload() {
    let cluster = Cluster::with_faults(shop([external_secret("db", "False")]), |request| {
        request.path.ends_with("/externalsecrets").then(|| status(403, "Forbidden", ""))
    });
    for call in CALLS {
        let run = cluster.run(call);
        assert_eq!(
            run.out.matches("should create a Secret may be overlooked").count(),
            1,
            "{}",
            run.out
        );
        assert_ne!(run.code, 2);
    }
    let healthy = Cluster::new(shop([external_secret("db", "True"), secret("db", &["key"])]));
    healthy.run("why deploy/web").exits(0);
    assert_eq!(healthy.api.count(|request| request.path == "/apis"), 0);
}
