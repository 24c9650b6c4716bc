//! `why` of kinds that are no workloads, and the managers that it names.

use serde_json::{Value, json};

use crate::live::{machine::Cluster, objects::*, servers::api::status};

/// A doomed Deployment with this metadata, beside one that nothing manages.
fn shop(field: &str, marks: Value, others: &[Value]) -> Cluster {
    let mut web = deployed(running(reader("web", "db", "key")));
    web[0]["metadata"][field] = marks;
    Cluster::new([&web, &deployed(running(reader("stranger", "gone", "key"))), others].concat())
}

fn ready(status: &str, message: &str, object: Value) -> Value {
    object.with(
        "status/conditions",
        json!([{"type": "Ready", "status": status, "reason": "Why", "message": message}]),
    )
}

fn kustomization(name: &str, applied: &[&str]) -> Value {
    let entries: Value = applied.iter().map(|id| json!({"id": id, "v": "v1"})).collect();
    let own = object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name)
        .with("metadata/namespace", json!("flux"));
    ready("True", "", own.with("status/inventory/entries", entries))
}

#[test]
fn a_kustomization_answers_for_its_workloads_and_those_of_the_managers_that_it_applies() {
    let labels =
        json!({"helm.toolkit.fluxcd.io/name": "shop", "helm.toolkit.fluxcd.io/namespace": "shop"});
    let release = ready(
        "False",
        "install timed out",
        object("helm.toolkit.fluxcd.io/v1", "HelmRelease", "shop"),
    );
    let root = kustomization(
        "root",
        &[
            "flux_root_kustomize.toolkit.fluxcd.io_Kustomization",
            "shop_shop_helm.toolkit.fluxcd.io_HelmRelease",
        ],
    );
    let cluster = shop("labels", labels, &[root, release]);
    for call in ["why ks/root -n flux", "why helmrelease/shop"] {
        cluster
            .run(call)
            .exits(1)
            .says("0 of 1 workload is healthy")
            .says("install timed out")
            .says("Deployment shop/web has no trouble now, but would not start again")
            .lacks("stranger");
    }
    cluster.run("why deploy/web").says("HelmRelease shop/shop manages it");
    assert_eq!(cluster.run("why deploy/web -ojson").json()["managedBy"]["kind"], "HelmRelease");
    assert_eq!(cluster.run("why ks/root -n flux -ojson").json()["manages"][0]["name"], "web");
    cluster.run("why deploy/stranger").lacks("manages");
}

#[test]
fn a_manager_is_healthy_only_if_its_workloads_were_seen_to_be() {
    let apps = kustomization("apps", &["shop_web_apps_Deployment"]);
    shop("labels", json!({}), &[apps.clone(), secret("db", &["key"])])
        .run("why ks/apps -n flux")
        .exits(0)
        .says("1 of 1 workload is healthy");
    let remote = apps.with("spec/kubeConfig/secretRef/name", json!("other"));
    shop("labels", json!({}), &[remote])
        .run("why ks/apps -n flux")
        .exits(2)
        .says("another cluster")
        .lacks("shop/web");
}

#[test]
fn an_application_and_a_helm_release_answer_for_their_workloads() {
    let application = object("argoproj.io/v1", "Application", "shop").with(
        "status/resources",
        json!([{"group": "apps", "kind": "Deployment", "namespace": "shop", "name": "web"}]),
    );
    let tracked_as = |id: &str| {
        shop(
            "annotations",
            json!({"argocd.argoproj.io/tracking-id": id}),
            std::slice::from_ref(&application),
        )
    };
    let cluster = tracked_as("shop:apps/Deployment:shop/web");
    cluster
        .run("why application/shop")
        .exits(1)
        .says("Application shop manages it")
        .lacks("stranger");
    tracked_as("team_shop:apps/Deployment:shop/web")
        .run("why deploy/web")
        .says("Application team/shop manages it");
    tracked_as("shop:apps/Deployment:shop/other").run("why deploy/web").lacks("manages");

    let cluster = shop(
        "annotations",
        json!({"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "shop"}),
        &[],
    );
    cluster
        .run("why helm/shop")
        .exits(1)
        .says("Helm release shop/shop manages it")
        .lacks("stranger");
    cluster.run("why helm/other").exits(2).says("no workload");
}

#[test]
fn an_object_without_pods_has_its_status_quoted() {
    let refusal = json!({"phase": "Error", "message": "admission webhook denied the request: [token-missing] No token."});
    let workflow = |name: &str, status: Value| {
        object("argoproj.io/v1", "Workflow", name).with("status", status)
    };
    let first_step =
        owned_by("Workflow", "graph", in_state("Succeeded", json!({}), pod("first", IMAGE, &[])));
    let cluster = Cluster::new([
        workflow("step", refusal.clone()),
        workflow(
            "graph",
            json!({"phase": "Failed", "message": "a child failed", "nodes": {"second": refusal}}),
        ),
        first_step,
        workflow("done", json!({"phase": "Succeeded"})),
        object("v1", "ConfigMap", "plain"),
    ]);
    for name in [
        "wf/step",
        "workflow/step",
        "workflows.argoproj.io/step",
        "Workflow.v1.argoproj.io/step",
        "wf/graph",
    ] {
        cluster
            .run(&format!("why {name}"))
            .exits(1)
            .says("has failed")
            .says("podcreds explain token-missing");
    }
    cluster.run("why wf/done").exits(0);
    cluster.run("why wf/absent").exits(2).says("there is no wf/absent");
    cluster.run("why workflow.example.com/step").exits(2).says("there is no");
    cluster.run("why configmap/plain").exits(2).says("has no pods, and no status");
    cluster.run("why secret/db").exits(2).says("podcreds uses secret/db -n shop");
}

#[test]
fn an_object_that_may_not_be_read_is_not_called_absent() {
    let objects = [object("argoproj.io/v1", "Workflow", "step"), pod("web", IMAGE, &[])];
    let cluster = Cluster::with_faults(objects, |request| {
        request.path.ends_with("/step").then(|| status(403, "Forbidden", ""))
    });
    cluster.run("why wf/step").exits(2).says("was not found: ").lacks("there is no");
}
