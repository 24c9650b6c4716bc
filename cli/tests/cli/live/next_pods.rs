//! Which pods come next, and what keeps them from starting.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::live::{
    doomed::{is_doomed, neighbour, states},
    machine::{Cluster, SECRET},
    objects::*,
    servers::{
        api::status,
        http::Server,
        registry::{self, PULLER},
    },
};

const HOST: &str = "registry.invalid";

#[test]
fn each_distinct_pod_of_a_custom_controller_counts_whatever_its_name() {
    for [faulty, sound] in [["a", "z"], ["z", "a"]] {
        let pods = [reader(faulty, "gone", "key"), pod(sound, IMAGE, &[])];
        let objects = pods.map(|pod| owned_by("RayCluster", "web", running(pod)));
        assert!(is_doomed(objects.clone(), ""));
        Cluster::new(objects).run("why raycluster/web").exits(1).says("would not start again");
    }
}

#[test]
fn the_revision_below_a_partition_counts() {
    let rollout = |old: Value, strategy: Value| {
        let mut objects = stateful_set_in_a_rollout(&reader("web", "db", "key"), old, strategy);
        objects.push(secret("db", &["key"]));
        objects
    };
    let (old, partition) =
        (reader("web", "pruned", "key"), json!({"rollingUpdate": {"partition": 1}}));
    assert!(is_doomed(rollout(running(old.clone()), partition.clone()), ""));
    assert!(!is_doomed(rollout(running(old.clone()), json!({"type": "OnDelete"})), ""));

    let stuck = waiting("CreateContainerConfigError", "secret \"pruned\" not found", old);
    Cluster::new(rollout(stuck.clone(), partition)).run("why sts/web").exits(1).lacks("delete");
    Cluster::new(rollout(stuck, json!({"type": "OnDelete"})))
        .run("why sts/web")
        .says("delete pod web-0");
}

#[test]
fn a_pull_secret_that_only_an_old_revision_has_is_lost() {
    let old = running(pod("web", IMAGE, &["credentials"]));
    let mut objects =
        stateful_set_in_a_rollout(&pod("web", IMAGE, &[]), old, json!({"type": "OnDelete"}));
    objects.push(pull_secret("credentials", &[(HOST, PULLER)]));
    assert!(is_doomed(objects.clone(), ""));
    Cluster::new(objects).run("why sts/web").says("Pod web-0 has the pull Secret \"credentials\"");
}

#[test]
fn an_account_that_was_written_after_its_pod_may_have_lost_the_pull_secret() {
    let objects = |accounts_version: &str| {
        let mut objects = deployed(running(pod("web", IMAGE, &[])));
        objects[2]["spec"]["imagePullSecrets"] = json!([{"name": "credentials"}]);
        objects[2]["metadata"]["resourceVersion"] = json!("50");
        let account = account("default").with("metadata/resourceVersion", json!(accounts_version));
        objects.extend([account, pull_secret("credentials", &[(HOST, PULLER)])]);
        objects
    };
    assert!(!is_doomed(objects("40"), "") && is_doomed(objects("60"), ""));
    Cluster::new(objects("60"))
        .run("why deploy/web")
        .says("\"credentials\"")
        .says("ServiceAccount \"default\"")
        .lacks("delete");
}

#[test]
fn what_surely_stops_a_pod_dooms_it_and_what_cannot_does_not() {
    let mount =
        json!([{"name": "v", "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"}]);
    let volume = json!([{"name": "v", "secret": {"secretName": "db", "items": [{"key": "gone", "path": "token"}]}}]);
    let mounts_an_absent_item = pod("web", IMAGE, &[])
        .with("spec/volumes", volume)
        .with("spec/containers/0/volumeMounts", mount);
    assert!(is_doomed(
        [workload("Deployment", &mounts_an_absent_item), secret("db", &["key"])],
        ""
    ));

    let too_long =
        secret("db", &[]).with("data/key", json!(BASE64_STANDARD.encode(SECRET.repeat(30_000))));
    assert!(is_doomed([workload("Deployment", &reader("web", "db", "key")), too_long], ""));

    let unparsed = pull_secret("credentials", &[])
        .with("data/.dockerconfigjson", json!(BASE64_STANDARD.encode("{\"auths\": 1}")));
    let with_policy = |policy: &str| {
        let pod = pod("web", IMAGE, &["credentials"])
            .with("spec/containers/0/imagePullPolicy", json!(policy));
        [workload("Deployment", &pod), unparsed.clone()]
    };
    assert!(is_doomed(with_policy("Always"), "") && !is_doomed(with_policy("Never"), ""));
}

#[test]
fn no_repair_is_counted_on_in_a_namespace_that_the_policy_leaves_out() {
    let settings = json!({"images": {"private": [{"match": format!("{HOST}/*"), "pullSecret": "credentials"}]}});
    let objects = |left_out: &str| {
        let policy = installed_policy(settings.clone(), left_out);
        [
            workload("Deployment", &pod("web", IMAGE, &[])),
            pull_secret("credentials", &[(HOST, PULLER)]),
            policy,
        ]
    };
    assert!(is_doomed(objects("shop"), "") && !is_doomed(objects("kube-system"), ""));
    Cluster::new(objects("shop")).run("why deploy/web").exits(1);
    Cluster::new(objects("kube-system")).run("why deploy/web").exits(0);
}

#[test]
fn a_policy_that_cannot_be_read_is_an_error_and_a_newer_one_gets_a_note() {
    let web = workload("Deployment", &pod("web", IMAGE, &[]));
    let failing = Cluster::with_faults([web.clone()], |request| {
        request.path.ends_with("policies").then(|| status(500, "InternalError", "etcd is away"))
    });
    for call in ["scan", "why deploy/web"] {
        failing.run(call).exits(2).says("etcd is away");
    }
    let newer = installed_policy(
        json!({"warnOnly": true, "future": 1, "checks": {"new-check": "warn"}}),
        "kube-system",
    );
    Cluster::new([web, newer])
        .run("scan")
        .exits(0)
        .says("older than the policy")
        .says("future")
        .says("new-check");
}

#[test]
fn other_pods_that_cannot_be_seen_leave_the_state_unknown() {
    let objects =
        [deployed(running(pod("web", IMAGE, &["gone"]))), neighbour(IMAGE, HOST).to_vec()].concat();
    let cluster = Cluster::with_faults(objects, |request| {
        (request.path == "/api/v1/pods").then(|| status(403, "Forbidden", ""))
    });
    assert_eq!(cluster.run("why deploy/web -ojson").exits(2).json()["state"], "unknown");
    cluster.run("scan").exits(2);
}

#[test]
fn a_missing_right_to_secrets_is_one_line() {
    let objects = ["a", "b", "c"].map(|name| workload("Deployment", &reader(name, name, "key")));
    let cluster = Cluster::with_faults(objects, |request| {
        request.path.contains("/secrets/").then(|| status(403, "Forbidden", ""))
    });
    let run = cluster.run("scan");
    let lines = run.exits(2).out.lines().chain(run.err.lines());
    assert_eq!(
        lines.filter(|line| line.to_lowercase().contains("secret")).count(),
        1,
        "{}{}",
        run.out,
        run.err
    );
}

#[test]
fn the_nodes_credentials_are_tried_last_and_what_none_could_verify_is_counted() {
    let server = Server::tls(registry::basic);
    let host = server.address.to_string();
    let cluster = Cluster::new([
        workload("Deployment", &pod("deleted", &format!("{host}/app:2"), &[])),
        workload("Deployment", &pod("own", &format!("{host}/team/app:1"), &["credentials"])),
        workload("Deployment", &pod("web", &format!("{host}/app:1"), &[])),
        pull_secret("credentials", &[(&host, registry::LIMITED)]),
    ]);
    cluster.home.write("settings", json!({"images": {"public": [format!("{host}/*")]}}));
    let run = cluster.run("scan -ojson --pull -s settings");
    assert_eq!(run.exits(0).json()["summary"]["imagesNotVerified"], 2);

    cluster
        .home
        .write("node.json", json!({"auths": {&host: {"auth": BASE64_STANDARD.encode(PULLER)}}}));
    let run = cluster.run("scan -ojson --pull -s settings --node-credentials node.json");
    assert_eq!(run.json()["summary"]["imagesNotVerified"], 0);
    assert_eq!(run.verdicts_by_name()[0], "deleted: warned image-not-found");
    assert_eq!(states(&run)[1..], ["own: idle", "web: idle"]);
    assert_eq!(
        server.count(|request| request.credential().as_deref() == Some(PULLER)
            && request.path.contains("team/")),
        0
    );
}

#[test]
fn an_allow_annotation_that_is_no_longer_needed_gets_a_note() {
    let allowing = |name: &str, secret: &str| {
        workload("Deployment", &reader(name, secret, "key"))
            .with("metadata/annotations", json!({"pod-credentials/allow": "secret-missing"}))
    };
    let cluster = Cluster::new([
        allowing("fixed", "db"),
        allowing("waiting", "gone"),
        secret("db", &["key"]),
    ]);
    cluster
        .run("scan")
        .says("shop/fixed no longer needs its annotation")
        .lacks("shop/waiting no longer");
}
