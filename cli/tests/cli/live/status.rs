//! `podcreds status`. The objects have the form that Kubewarden 1.36 gives them, and
//! tests/neighbours/outages.bats tries the command beside the real controller.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::live::{
    machine::Cluster,
    servers::{api::status, http::Response},
};

const POLICY: usize = 0;
const SERVER: usize = 1;
const CONFIG_MAP: usize = 2;
const DEPLOYMENT: usize = 3;
const POD: usize = 4;
const WEBHOOK: usize = 5;

fn in_force() -> Vec<Value> {
    let name = "pod-credentials-validate";
    let exempt =
        |name| json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [name]});
    let metadata = |name| {
        json!({
            "name": name, "namespace": "kubewarden", "generation": 2,
            "labels": {"kubewarden/policy-server": "own", "kubewarden/config-version": "1"},
            "annotations": {"kubewarden/config-version": "1"},
        })
    };
    let entry =
        json!({"namespacedName": {"Name": name}, "module": "m:1", "settings": {"warnOnly": true}});
    vec![
        json!({"kind": "ClusterAdmissionPolicy", "metadata": {"name": name}, "spec": {
            "policyServer": "own", "module": "m:1", "settings": {"warnOnly": true}, "failurePolicy": "Ignore",
            "namespaceSelector": {"matchExpressions": [exempt("kube-system")]},
        }}),
        json!({"kind": "PolicyServer", "metadata": {"name": "own"}, "spec": {"image": "server:1", "replicas": 1}}),
        json!({"kind": "ConfigMap", "metadata": metadata("policy-server-own"),
            "data": {"policies.yml": json!({"clusterwide": entry}).to_string()}}),
        json!({"kind": "Deployment", "metadata": metadata("policy-server-own"),
            "spec": {"replicas": 1, "template": {"spec": {"containers": [{"image": "server:1"}]}}},
            "status": {"observedGeneration": 2, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1}}),
        json!({"kind": "Pod", "metadata": metadata("server-a"),
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}),
        json!({"kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "clusterwide", "labels": {"app.kubernetes.io/part-of": "kubewarden"},
                "annotations": {"kubewardenPolicyName": name, "kubewardenPolicyNamespace": ""}},
            "webhooks": [{"failurePolicy": "Ignore", "timeoutSeconds": 10,
                "namespaceSelector": {"matchExpressions": [exempt("kubewarden"), exempt("kube-system")]}}]}),
    ]
}

fn changed(object: usize, pointer: &str, value: Value) -> Cluster {
    let mut objects = in_force();
    *objects[object].pointer_mut(pointer).unwrap() = value;
    Cluster::new(objects)
}

fn waiting_for(reason: &str) -> Value {
    json!({"containerStatuses": [{"state": {"waiting": {"reason": reason}}}]})
}

#[test]
fn a_policy_is_in_force_once_every_step_has_it() {
    let cluster = Cluster::new(in_force());
    cluster.run("status").exits(0).says("pod-credentials-validate is in force");
    assert_eq!(
        cluster.run("status -n kubewarden -o json").json(),
        json!({"inForce": true, "policies": [{"name": "pod-credentials-validate", "cause": null}]})
    );
}

#[test]
fn the_step_that_lags_is_named() {
    let unscheduled =
        json!({"conditions": [{"type": "PodScheduled", "status": "False", "message": "no room"}]});
    let refused =
        json!({"conditions": [{"type": "ReplicaFailure", "status": "True", "message": "quota"}]});
    for (object, pointer, value, cause) in [
        (POLICY, "/spec/settings", json!({}), "has not passed the policy on"),
        (POLICY, "/spec/module", json!("m:2"), "has not passed the policy on"),
        (POLICY, "/spec/policyServer", json!("gone"), "PolicyServer \"gone\" does not exist"),
        (POLICY, "/spec/failurePolicy", json!("Fail"), "has not updated its webhook"),
        (POLICY, "/spec/namespaceSelector", json!({}), "has not updated its webhook"),
        (SERVER, "/spec/image", json!("server:2"), "has not updated the server's Deployment"),
        (CONFIG_MAP, "/data/policies.yml", json!("not JSON"), "has not passed the policy on"),
        (DEPLOYMENT, "/metadata/annotations", json!({}), "has not updated the server's Deployment"),
        (DEPLOYMENT, "/metadata/labels", json!({}), "has not created the server's Deployment"),
        (DEPLOYMENT, "/metadata/generation", json!(3), "are being replaced"),
        (DEPLOYMENT, "/status", refused, "cannot be created: \"quota\""),
        (POD, "/metadata/labels/kubewarden~1config-version", json!("0"), "the old settings"),
        (POD, "/status", json!({}), "server-a is not ready"),
        (POD, "/status", unscheduled, "has no node: \"no room\""),
        (POD, "/status", waiting_for("ImagePullBackOff"), "cannot start: ImagePullBackOff"),
        (WEBHOOK, "/metadata/annotations", json!({}), "has not created its webhook"),
    ] {
        changed(object, pointer, value).run("status").exits(1).says(cause);
    }
}

#[test]
fn a_cause_that_will_not_pass_ends_the_wait() {
    let crashing = changed(POD, "/status", waiting_for("CrashLoopBackOff"));
    crashing.run("status --wait 1h").exits(1).says("Run: kubectl -n kubewarden logs server-a");
    let failed = changed(POD, "/status/phase", json!("Failed"));
    failed.run("status --wait 1h").exits(1).says("Run: kubectl -n kubewarden delete pod server-a");
}

#[test]
fn any_other_is_waited_for() {
    let asked = AtomicUsize::new(0);
    let cluster = Cluster::with_faults(in_force(), move |request| {
        let is_too_early =
            request.path.ends_with("/deployments") && asked.fetch_add(1, Ordering::Relaxed) == 0;
        is_too_early
            .then(|| Response::json(200, &json!({"kind": "List", "metadata": {}, "items": []})))
    });
    cluster.run("status --wait 1h").exits(0);
}

#[test]
fn what_is_absent_or_cannot_be_read_is_never_in_force() {
    Cluster::new([]).run("status").exits(1).says("The policy is not installed.");
    let blind = Cluster::with_faults(in_force(), |request| {
        request.path.ends_with("/pods").then(|| status(403, "Forbidden", "no"))
    });
    blind.run("status").exits(2).says("cannot list pods");
}
