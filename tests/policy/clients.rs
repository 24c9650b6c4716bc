//! The manual's table of clients is what the policy does.

use std::fs;

use pod_credentials_policy::{Reply, evaluate};
use serde_json::{Value, json};

use crate::{
    host::{FakeHost, object, secret},
    in_project,
    scenario::words,
};

/// The field managers of each row.
const ROWS: [&[&str]; 4] = [
    &["kubectl-edit", "kubectl-set", "kubectl-patch"],
    &["helm", "terraform-provider-helm_v3.0.2_x5"],
    &["kubectl-client-side-apply", "kubectl", "argocd-controller", "fleetagent", ""],
    &["kustomize-controller", "helm-controller"],
];

struct Fault {
    check: &'static str,
    column: usize,
    spec: Value,
}

fn reading(name: &str, key: &str) -> Value {
    let variable = json!({"name": "P", "valueFrom": {"secretKeyRef": {"name": name, "key": key}}});
    json!({"containers": [{"name": "app", "image": "registry.k8s.io/app:1", "env": [variable]}]})
}

fn with(field: &str, value: Value) -> Value {
    let mut spec = reading("orders", "password");
    spec[field] = value;
    spec
}

fn pulling_with(names: &[&str]) -> Value {
    let mut spec =
        with("imagePullSecrets", names.iter().map(|name| json!({"name": name})).collect());
    spec["containers"][0]["image"] = json!("registry.example.com/app:1");
    spec
}

fn faults() -> Vec<Fault> {
    let fault = |check, column, spec| Fault { check, column, spec };
    let needing_a_token = |field: &str, value: Value| {
        let mut spec = with(field, value);
        spec["containers"][0]["image"] = json!("registry.k8s.io/operator:1");
        spec
    };
    vec![
        fault("image-invalid", 0, with("containers", json!([{"name": "app", "image": "App"}]))),
        fault("secret-missing", 0, reading("infra/orders", "password")),
        fault("token-missing", 0, needing_a_token("automountServiceAccountToken", json!(false))),
        fault("secret-key-missing", 0, reading("orders", "pasword")),
        fault("secret-missing", 1, reading("ordres", "password")),
        fault("service-account-missing", 1, with("serviceAccountName", json!("defualt"))),
        fault("secret-env-binary", 1, reading("binary", "keystore")),
        fault("pull-secret-unusable", 1, pulling_with(&["orders"])),
        fault("pull-secret-required", 1, pulling_with(&[])),
        fault("pull-secret-required", 1, pulling_with(&["elsewhere"])),
        fault("token-missing", 1, needing_a_token("serviceAccountName", json!("tokenless"))),
        fault("secret-key-missing", 2, reading("orders", "token")),
        fault("service-account-missing", 2, with("serviceAccountName", json!("billing"))),
        fault("secret-missing", 3, reading("billing", "password")),
        fault("pull-secret-missing", 3, pulling_with(&["harbor"])),
        // A controller manages these Secrets.
        fault("secret-key-missing", 3, reading("synced", "pasword")),
        fault("secret-env-binary", 3, reading("synced", "keystore")),
        fault("pull-secret-required", 3, pulling_with(&["synced-elsewhere"])),
    ]
}

fn update(fault: &Fault, field_manager: &str, dry_run: bool, checks: Value) -> Reply {
    let owned = json!({"ownerReferences": [{"kind": "ExternalSecret", "name": "synced"}]});
    let host = FakeHost::with(vec![
        object("ServiceAccount", "default", json!({})),
        object("ServiceAccount", "tokenless", json!({"automountServiceAccountToken": false})),
        secret("orders", json!({"stringData": {"password": "s3cret"}})),
        secret("binary", json!({"data": {"keystore": "AAEC"}})),
        secret(
            "synced",
            json!({"metadata": owned, "data": {"password": "YQ==", "keystore": "AAEC"}}),
        ),
        secret("elsewhere", json!({"credentials": "eu.registry.example.com"})),
        secret(
            "synced-elsewhere",
            json!({"metadata": owned, "credentials": "eu.registry.example.com"}),
        ),
    ]);
    let workload = |spec: &Value| json!({"spec": {"template": {"spec": spec}}});
    let request = json!({
        "kind": {"group": "apps", "kind": "Deployment"}, "operation": "UPDATE", "namespace": "shop",
        "userInfo": {"username": "admin"}, "options": {"fieldManager": field_manager},
        "dryRun": dry_run,
        "oldObject": workload(&reading("orders", "password")), "object": workload(&fault.spec),
    });
    let settings = json!({
        "checks": checks,
        "images": {"private": [{"match": "registry.example.com/*"}]},
        "tokens": {"required": [{"images": ["registry.k8s.io/operator"]}]},
    });
    let reply =
        evaluate(json!({"request": request, "settings": settings}).to_string().as_bytes(), &host);
    assert!(reply.lines().any(|line| line.check == fault.check), "{}", words(&reply));
    reply
}

/// For each row and column of the manual's table, whether it says "rejected".
fn table() -> Vec<Vec<bool>> {
    let page = fs::read_to_string(in_project("docs/concepts/verdicts.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| the update comes from")).skip(2);
    let cells =
        |row: &str| row.split('|').skip(2).take(4).map(|cell| cell.trim() == "rejected").collect();
    rows.take(ROWS.len()).map(cells).collect()
}

#[test]
fn each_client_is_refused_for_what_the_manual_says() {
    let table = table();
    for fault in faults() {
        for (row, field_managers) in ROWS.iter().enumerate() {
            for field_manager in *field_managers {
                let reply = update(&fault, field_manager, false, json!({}));
                let is_refused = table[row][fault.column];
                assert_eq!(!reply.accepted, is_refused, "{field_manager}: {}", words(&reply));
            }
        }
    }
}

#[test]
fn a_dry_run_is_refused_only_for_the_manifest_and_foretells_the_real_request() {
    for fault in faults() {
        for field_manager in ROWS.concat() {
            let [real, dry] =
                [false, true].map(|dry| update(&fault, field_manager, dry, json!({})));
            let is_in_the_manifest = fault.column == 0 && fault.check != "secret-key-missing";
            assert_eq!(!dry.accepted, is_in_the_manifest, "{field_manager}: {}", words(&dry));
            let foretells = words(&dry).contains("Would reject");
            assert_eq!(
                foretells,
                dry.accepted && !real.accepted,
                "{field_manager}: {}",
                words(&dry)
            );
        }
    }
}

#[test]
fn reject_gives_every_client_the_first_row() {
    let checks = ["secret-missing", "secret-key-missing", "service-account-missing"];
    for fault in faults().iter().filter(|fault| checks.contains(&fault.check)) {
        for field_manager in ROWS.concat() {
            let reply = update(fault, field_manager, false, json!({fault.check: "reject"}));
            assert!(!reply.accepted, "{field_manager}: {}", words(&reply));
        }
    }
}
