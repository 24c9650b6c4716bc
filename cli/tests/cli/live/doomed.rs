//! `scan`: whether a workload will start again, and with which settings that is judged.

use base64::{Engine, prelude::BASE64_STANDARD};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    live::{
        machine::Cluster,
        objects::*,
        servers::{
            api::status,
            http::Server,
            registry::{self, PULLER},
        },
    },
    run::{Run, items, text},
};

/// Such as `web: doomed`, or `web: broken by broken`.
pub fn states(run: &Run) -> Vec<String> {
    let describe = |object: &Value| {
        let (name, state) = (text(&object["name"]), text(&object["state"]));
        match text(&object["credentialFault"]) {
            "" => format!("{name}: {state}"),
            fault => format!("{name}: {state}, fault {fault}"),
        }
    };
    items(&run.json()["objects"]).map(describe).collect()
}

pub fn is_doomed(objects: impl IntoIterator<Item = Value>, flags: &str) -> bool {
    let states = states(&Cluster::new(objects).run(&format!("scan -ojson{flags}")));
    let own = states.iter().find(|state| state.starts_with("web: ")).unwrap();
    own == "web: doomed, fault doomed"
}

/// A pod of another namespace that has credentials for the image.
pub fn neighbour(image: &str, host: &str) -> [Value; 2] {
    [running(pod("other", image, &["credentials"])), pull_secret("credentials", &[(host, PULLER)])]
        .map(|object| object.with("metadata/namespace", json!("pay")))
}

#[test]
fn a_workload_whose_secret_is_gone_is_doomed_and_fails_the_scan() {
    let cluster = Cluster::new(deployed(running(reader("web", "db", "key"))));
    cluster.run("scan").exits(1).says("Deployment shop/web: warned, and doomed").says("1 doomed");
    for settings in [
        json!({"warnOnly": true}),
        json!({"lateSecrets": ["db"]}),
        json!({"checks": {"secret-missing": "ignore"}}),
    ] {
        cluster.home.write("settings", &settings);
        cluster.run("scan -s settings").exits(1).says("and doomed");
    }
    assert!(is_doomed(
        [workload("Deployment", &reader("web", "db", "key")).with("spec/replicas", json!(0))],
        ""
    ));
    assert!(!is_doomed([in_state("Succeeded", json!({}), reader("web", "db", "key"))], ""));
}

#[test]
fn a_late_secret_is_excused_only_for_ten_minutes() {
    let exit_code = |minutes: i64| {
        let start = Timestamp::now() - SignedDuration::from_mins(minutes);
        let state = json!({"running": {"startedAt": start.to_string()}});
        let cluster =
            Cluster::new(deployed(in_state("Running", state, reader("web", "db", "key"))));
        cluster.home.write("settings", json!({"lateSecrets": ["db"]}));
        cluster.run("scan -s settings").code
    };
    assert_eq!([exit_code(2), exit_code(12)], [0, 1]);
}

#[test]
fn an_old_replica_set_counts_for_as_long_as_it_has_replicas() {
    let rollout = |old_replicas: u32| {
        let mut objects = deployed(running(reader("web", "pruned", "key")));
        objects[0] = workload("Deployment", &reader("web", "db", "key"));
        objects[1]["spec"]["replicas"] = json!(old_replicas);
        objects[2]["spec"]["nodeName"] = json!("a");
        objects.push(secret("db", &["key"]));
        objects
    };
    assert!(is_doomed(rollout(1), " --node a") && !is_doomed(rollout(0), " --node a"));
    Cluster::new(rollout(1))
        .run("why deploy/web")
        .exits(1)
        .says("ReplicaSet web-1 still makes pods from an earlier template.")
        .lacks("delete");
}

#[test]
fn a_lost_pull_secret_dooms_only_where_pods_bring_their_credentials() {
    let lost = |image: &str| deployed(running(pod("web", image, &["gone"])));
    let beside =
        |own: &str, other: &str, host: &str| [lost(own), neighbour(other, host).to_vec()].concat();
    assert!(!is_doomed(lost(IMAGE), ""));
    for flags in ["", " -A"] {
        assert!(is_doomed(beside(IMAGE, "registry.invalid/other:1", "registry.invalid"), flags));
        assert!(is_doomed(beside("ghcr.io/acme/a", "ghcr.io/acme/b", "ghcr.io"), flags));
        assert!(!is_doomed(beside("ghcr.io/other/a", "ghcr.io/acme/b", "ghcr.io"), flags));
    }
    let cluster = Cluster::new(beside(IMAGE, IMAGE, "registry.invalid"));
    cluster.run("scan").says("Other pods pull from there with Secret pay/credentials");
    cluster.home.write("settings", json!({"images": {"public": ["registry.invalid/*"]}}));
    assert_eq!(states(&cluster.run("scan -ojson -s settings")), ["web: running"]);
}

#[test]
fn with_pull_a_workload_that_runs_only_from_the_image_cache_is_doomed() {
    let server = Server::tls(registry::basic);
    let host = server.address.to_string();
    let web = |path: &str, secrets: &[&str]| {
        deployed(running(pod("web", &format!("{host}/{path}:1"), secrets)))
    };
    let others = neighbour(&format!("{host}/other:1"), &host).to_vec();
    let freeloader = [web("app", &[]), others.clone()].concat();
    assert!(is_doomed(freeloader.clone(), " --pull") && !is_doomed(freeloader.clone(), ""));
    assert!(!is_doomed(web("app", &[]), " --pull"));
    assert!(!is_doomed([web("public/app", &["gone"]), others].concat(), " --pull"));
    let wrong = [
        web("app", &["credentials"]),
        vec![pull_secret("credentials", &[(&host, "puller:wrong")])],
    ]
    .concat();
    assert!(is_doomed(wrong, " --pull"));
    Cluster::new(freeloader)
        .run("why deploy/web --pull")
        .exits(1)
        .says("would not start again")
        .says("has it cached");
}

#[test]
fn credentials_that_a_webhook_adds_will_be_added_again() {
    let server = Server::tls(registry::basic);
    let host = server.address.to_string();
    let objects = |account_changed: &str| {
        let mut objects = deployed(running(pod("web", &format!("{host}/app:1"), &[])));
        objects[2]["spec"]["imagePullSecrets"] = json!([{"name": "credentials"}]);
        objects[2]["metadata"]["creationTimestamp"] = json!("2020-01-02T00:00:00Z");
        objects.extend([
            pull_secret("credentials", &[(&host, PULLER)]),
            changed_at(account_changed, account("default")),
        ]);
        objects
    };
    assert!(!is_doomed(objects("2020-01-01T00:00:00Z"), " --pull"));
    // Here the pod got it from its account, which has lost it since.
    assert!(is_doomed(objects("2020-01-03T00:00:00Z"), " --pull"));
}

#[test]
fn an_expired_token_dooms_its_users() {
    let objects = |end: u64| {
        let credential =
            format!("AWS:{}", BASE64_STANDARD.encode(json!({"expiration": end}).to_string()));
        [
            running(pod("web", IMAGE, &["credentials"])),
            pull_secret("credentials", &[("registry.invalid", &credential)]),
        ]
    };
    assert!(is_doomed(objects(1_600_000_000), "") && !is_doomed(objects(9_600_000_000), ""));
}

#[test]
fn a_sibling_that_has_the_credentials_are_named() {
    let objects = [
        running(pod("web", IMAGE, &[])),
        running(pod("other", IMAGE, &["credentials"])),
        pull_secret("credentials", &[("registry.invalid", PULLER)]),
    ];
    assert_eq!(
        Cluster::new(objects).run("scan -ojson").exits(0).verdicts_by_name(),
        ["other: accepted", "web: warned pull-secret-unattached"]
    );
}

#[test]
fn only_what_its_credentials_have_broken_fails_the_scan() {
    let stuck =
        |message: &str| waiting("CreateContainerConfigError", message, reader("web", "db", "key"));
    let scan = |objects: &[Value]| {
        let run = Cluster::new(objects.to_vec()).run("scan -ojson");
        (run.code, states(&run).remove(0))
    };
    let of_a_map = stuck("configmap \"db\" not found");
    assert_eq!(scan(&[stuck("secret \"db\" not found")]), (1, "web: broken, fault broken".into()));
    assert_eq!(scan(&[of_a_map.clone(), secret("db", &["key"])]), (0, "web: broken".into()));
    assert_eq!(scan(&[of_a_map]), (1, "web: broken, fault doomed".into()));
    let refused = waiting("ErrImagePull", "no basic auth credentials", pod("web", IMAGE, &[]));
    assert_eq!(scan(&[refused]), (1, "web: broken, fault broken".into()));
}

#[test]
fn a_cron_job_is_doomed_by_its_last_run_until_its_secret_changes() {
    let objects = |changed: &str| {
        let mut objects = failed_run(
            &pod("web", IMAGE, &["credentials"]),
            &format!("Failed to pull image {IMAGE:?}: 401 Unauthorized"),
        );
        objects
            .push(changed_at(changed, pull_secret("credentials", &[("registry.invalid", PULLER)])));
        objects
    };
    assert!(
        is_doomed(objects("2020-01-01T00:00:00Z"), "")
            && !is_doomed(objects("2020-01-03T00:00:00Z"), "")
    );
    Cluster::new(objects("2020-01-01T00:00:00Z"))
        .run("scan")
        .says("refuses the credentials of Secret \"credentials\"");
}

#[test]
fn a_node_takes_the_workloads_that_have_a_pod_there_in_every_namespace() {
    let on = |node: &str, pod: Value| pod.with("spec/nodeName", json!(node));
    let cluster = Cluster::new([
        on("a", running(pod("web", IMAGE, &[]))),
        on("b", running(reader("cart", "db", "key"))).with("metadata/namespace", json!("pay")),
        on("a", in_state("Succeeded", json!({}), pod("done", IMAGE, &[]))),
        json!({"kind": "Node", "metadata": {"name": "empty"}}),
    ]);
    assert_eq!(states(cluster.run("scan -ojson --node a").exits(0)), ["web: running"]);
    assert_eq!(
        states(cluster.run("scan -ojson --node b").exits(1)),
        ["cart: doomed, fault doomed"]
    );
    cluster.run("scan --node empty").exits(0).says("No pod is on node");
    cluster.run("scan --node c").exits(2).says("node \"c\" does not exist");
}

#[test]
fn without_a_file_the_installed_policys_settings_are_used_and_that_is_said() {
    let policy = |name: &str, settings: Value| {
        let selector = json!([{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system"]}]);
        let spec = json!({"module": "registry://example.com/pod-credentials-policy:v1", "settings": settings, "namespaceSelector": {"matchExpressions": selector}});
        json!({"kind": "ClusterAdmissionPolicy", "metadata": {"name": name}, "spec": spec})
    };
    let strict = |phase| json!({"phase": phase, "checks": {"secret-missing": "reject", "token-unused": "warn"}});
    let web = running(reader("web", "db", "key"));
    let objects = [
        policy("first", strict("mutate")),
        policy("last", strict("validate")),
        policy("guard", json!({"phase": "secrets"})),
        policy("other", json!({"unknown": 1}))
            .with("spec/module", json!("registry://example.com/other:v1")),
        web.clone().with("metadata/namespace", json!("kube-system")),
        web.clone(),
    ];
    let run = Cluster::new(objects.clone()).run("scan -A -ojson");
    run.says("those of ClusterAdmissionPolicy first and last")
        .says("token-unused, which cannot run without manifests");
    assert_eq!(
        run.verdicts_by_name(),
        ["web: warned secret-missing", "web: rejected secret-missing"]
    );

    Cluster::new([web])
        .run("scan")
        .says("The settings are the defaults: the policy is not installed.");
    let blind = Cluster::with_faults(objects, |request| {
        request.path.ends_with("policies").then(|| status(403, "Forbidden", ""))
    });
    blind
        .run("scan")
        .exits(1)
        .says("The settings are the defaults: the kubeconfig's user may not list")
        .says("web: warned");
}
