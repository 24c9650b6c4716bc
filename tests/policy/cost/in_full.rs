//! A big pod gets the verdict that a small one would, and a cap is said when it is passed.

use serde_json::{Map, Value, json};

use super::{host, shapes::World};
use crate::{
    engine::MODULE,
    host::{FakeHost, object, pod_payload, secret},
    scenario::{verdict, words},
};

/// Its verdict, and the ids of its findings.
fn judged(payload: &[u8], host: &FakeHost) -> (&'static str, String) {
    let reply = MODULE.evaluate(payload, host).unwrap();
    (verdict(&reply), reply.audit_annotations.get("checks").cloned().unwrap_or_default())
}

/// The last value holds a NUL, and all others end in a newline.
fn values(count: usize) -> FakeHost {
    let lines = (1..count).map(|n| (format!("KEY_{n}"), json!("value\n")));
    let data: Map<_, _> = lines.chain([("zkeystore".to_owned(), json!("a\0b"))]).collect();
    let account = object("ServiceAccount", "default", json!({}));
    FakeHost::with(vec![secret("app", json!({"stringData": data})), account])
}

fn importing(containers: usize) -> Value {
    let container = |n| json!({"name": format!("c{n}"), "image": "a", "envFrom": [{"secretRef": {"name": "app"}}]});
    json!({"containers": (0..containers).map(container).collect::<Value>()})
}

#[test]
fn a_nul_is_found_among_any_number_of_values_up_to_the_cap() {
    let payload = pod_payload(&json!({"spec": importing(80)}), &json!({}));
    for count in [300, 5000] {
        let expected = ("reject", "secret-env-binary,secret-env-newline".to_owned());
        assert_eq!(judged(&payload, &values(count)), expected);
    }
    assert_eq!(judged(&payload, &values(5001)), ("warn", "lookup-failed".to_owned()));
}

#[test]
fn a_restart_passes_however_much_there_is_to_judge() {
    let deployment = |time: &str| {
        let metadata = json!({"annotations": {"kubectl.kubernetes.io/restartedAt": time}});
        json!({"spec": {"template": {"metadata": metadata, "spec": importing(1)}}})
    };
    let request = json!({
        "kind": {"group": "apps", "kind": "Deployment"}, "operation": "UPDATE", "namespace": "shop",
        "object": deployment("2026"), "oldObject": deployment("2025"),
    });
    let settings = json!({"enforceOn": "changes", "workloads": "enforce"});
    let payload = json!({"request": request, "settings": settings}).to_string();
    assert_eq!(judged(payload.as_bytes(), &values(900)).0, "warn");
}

#[test]
fn the_last_of_eighty_mounts_is_judged() {
    let name = |n: usize| format!("s{n}");
    let volume = |n| json!({"name": name(n), "secret": {"secretName": name(n), "defaultMode": if n == 79 { 0o400 } else { 0o444 }}});
    let mount = |n| json!({"name": name(n), "mountPath": format!("/etc/{n}")});
    let env = json!([{"name": "KUBECONFIG", "value": "/etc/79/absent"}]);
    let container =
        json!({"image": "a", "env": env, "volumeMounts": (0..80).map(mount).collect::<Value>()});
    let spec = json!({"securityContext": {"runAsUser": 1}, "containers": [container], "volumes": (0..80).map(volume).collect::<Value>()});
    let host = FakeHost::with((0..80).map(|n| secret(&name(n), json!({"filler": 1}))).collect());
    assert_eq!(
        judged(&pod_payload(&json!({"spec": spec}), &json!({})), &host),
        ("warn", "secret-file-missing,secret-file-unreadable".to_owned())
    );
}

#[test]
fn credentials_are_matched_in_full_up_to_the_caps() {
    for (key, credentials, images, checks) in [
        ("r.h#.private", 2000, 2000, ""),
        ("*.h#.private", 200, 24, ""),
        ("r.h#.*", 50, 50, ""),
        ("*.h#.private", 201, 1, "pull-secret-required,lookup-failed"),
        ("*.h#.private", 200, 25, "pull-secret-required,lookup-failed"),
    ] {
        let mut world = World::new();
        world.credentials(credentials, |n| key.replace('#', &n.to_string()));
        world.private_images(images);
        let settings = json!({"images": {"private": [{"match": "*.private/*"}]}});
        let (verdict, found) =
            judged(&pod_payload(&json!({"spec": world.spec}), &settings), &host(&world));
        assert!(
            verdict != "reject" && found == checks,
            "{credentials} of {key}: {verdict}, {found}"
        );
    }
}

#[test]
fn the_guard_finds_the_one_pod_in_two_thousand_that_loses_one_of_fifty_credentials() {
    let with_credentials = |count: usize| {
        let auths: Map<_, _> =
            (0..count).map(|n| (format!("r{n}.example.com"), json!({"auth": "dTpw"}))).collect();
        secret("regcred", json!({"config": json!({"auths": auths}).to_string()}))
    };
    let pod = |n: usize| {
        let image = format!("r{}.example.com/app", if n == 1999 { 49 } else { n % 49 });
        let spec = json!({"imagePullSecrets": [{"name": "regcred"}], "containers": [{"name": "app", "image": image}]});
        object("Pod", &format!("p{n}"), json!({"spec": spec}))
    };
    let request = json!({
        "kind": {"kind": "Secret"}, "operation": "UPDATE", "namespace": "shop",
        "object": with_credentials(49), "oldObject": with_credentials(50),
    });
    let payload = json!({"request": request, "settings": {"phase": "secrets"}}).to_string();
    let host = FakeHost { pods: Some((0..2000).map(pod).collect()), ..FakeHost::default() };
    assert_eq!(
        words(&MODULE.evaluate(payload.as_bytes(), &host).unwrap()),
        "Warning: [secret-in-use] Without the credentials for \"r49.example.com\" in Secret \"regcred\", \
         \"Pod/p1999\" cannot start again. Keep it, or put it back, until no pod needs it.\n"
    );
}
