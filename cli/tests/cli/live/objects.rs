//! Objects of the namespace `shop`.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::live::machine::SECRET;

/// Only for tests without `--pull`. The others name their own registry.
pub const IMAGE: &str = "registry.invalid/app:1";

pub trait Edit {
    /// Sets a field, by a path such as `spec/containers/0/env`.
    fn with(self, path: &str, value: Value) -> Value;
}

impl Edit for Value {
    fn with(mut self, path: &str, value: Value) -> Value {
        *path.split('/').fold(&mut self, |parent, key| match key.parse::<usize>() {
            Ok(position) => &mut parent[position],
            Err(_) => &mut parent[key],
        }) = value;
        self
    }
}

pub fn object(api_version: &str, kind: &str, name: &str) -> Value {
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "namespace": "shop"},
    })
}

pub fn secret(name: &str, keys: &[&str]) -> Value {
    let data = keys.iter().map(|key| (*key, BASE64_STANDARD.encode(SECRET))).collect();
    object("v1", "Secret", name).with("data", data)
}

/// Each credential is a registry key and `USER:PASSWORD`.
pub fn pull_secret(name: &str, credentials: &[(&str, &str)]) -> Value {
    let entry = |credential: &str| json!({"auth": BASE64_STANDARD.encode(credential)});
    let auths: Value =
        credentials.iter().map(|(key, credential)| (*key, entry(credential))).collect();
    let config = BASE64_STANDARD.encode(json!({"auths": auths}).to_string());
    object("v1", "Secret", name)
        .with("type", json!("kubernetes.io/dockerconfigjson"))
        .with("data", json!({".dockerconfigjson": config}))
}

pub fn account(name: &str) -> Value {
    object("v1", "ServiceAccount", name)
}

pub fn binding(name: &str, account: &str) -> Value {
    object("rbac.authorization.k8s.io/v1", "RoleBinding", name)
        .with("roleRef", json!({"kind": "ClusterRole", "name": "view"}))
        .with("subjects", json!([{"kind": "ServiceAccount", "name": account, "namespace": "shop"}]))
}

pub fn cluster_role(name: &str, verb: &str) -> Value {
    let rule = json!({"apiGroups": ["*"], "resources": ["*"], "verbs": [verb]});
    json!({"kind": "ClusterRole", "metadata": {"name": name}, "rules": [rule]})
}

pub fn pod(name: &str, image: &str, pull_secrets: &[&str]) -> Value {
    let entries: Value = pull_secrets.iter().map(|name| json!({"name": name})).collect();
    object("v1", "Pod", name)
        .with("metadata/labels", json!({"app": name}))
        .with("spec/containers", json!([{"name": "app", "image": image}]))
        .with("spec/imagePullSecrets", entries)
}

/// A pod with one variable from a Secret.
pub fn reader(name: &str, secret: &str, key: &str) -> Value {
    let variable =
        json!({"name": "X", "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}});
    pod(name, IMAGE, &[]).with("spec/containers/0/env", json!([variable]))
}

/// A workload of the group `apps` that has this pod as its template, and its name.
pub fn workload(kind: &str, pod: &Value) -> Value {
    let labels = &pod["metadata"]["labels"];
    object("apps/v1", kind, pod["metadata"]["name"].as_str().unwrap())
        .with("spec/selector/matchLabels", labels.clone())
        .with("spec/template", json!({"metadata": {"labels": labels}, "spec": pod["spec"]}))
}

pub fn owned_by(kind: &str, name: &str, object: Value) -> Value {
    let owner = json!({
        "apiVersion": "apps/v1",
        "kind": kind,
        "name": name,
        "uid": "1",
        "controller": true,
    });
    object.with("metadata/ownerReferences", json!([owner]))
}

/// A Deployment, its ReplicaSet, and this pod as `NAME-1-a`.
pub fn deployed(pod: Value) -> Vec<Value> {
    let name = pod["metadata"]["name"].as_str().unwrap().to_owned();
    let set = workload("ReplicaSet", &pod).with("metadata/name", json!(format!("{name}-1")));
    let deployment = workload("Deployment", &pod);
    let pod = pod.with("metadata/name", json!(format!("{name}-1-a")));
    vec![
        deployment,
        owned_by("Deployment", &name, set),
        owned_by("ReplicaSet", &format!("{name}-1"), pod),
    ]
}

/// The policy as its chart installs it.
pub fn installed_policy(settings: Value, left_out: &str) -> Value {
    let not_in =
        json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [left_out]});
    json!({"kind": "ClusterAdmissionPolicy", "metadata": {"name": "pod-credentials"}, "spec": {
        "module": "registry://example.com/pod-credentials-policy:v1",
        "settings": settings,
        "namespaceSelector": {"matchExpressions": [not_in]},
    }})
}

/// A StatefulSet of the template `new`, whose pod 0 is still of the revision `old`.
pub fn stateful_set_in_a_rollout(new: &Value, old: Value, strategy: Value) -> Vec<Value> {
    let name = new["metadata"]["name"].as_str().unwrap();
    let set = workload("StatefulSet", new)
        .with("spec/updateStrategy", strategy)
        .with("status", json!({"currentRevision": format!("{name}-old"), "updateRevision": "new"}));
    let revision = object("apps/v1", "ControllerRevision", &format!("{name}-old"))
        .with("data/spec/template/spec", old["spec"].clone());
    let pod = old
        .with("metadata/name", json!(format!("{name}-0")))
        .with("metadata/labels/controller-revision-hash", json!(format!("{name}-old")));
    vec![set, revision, owned_by("StatefulSet", name, pod)]
}

pub fn in_state(phase: &str, state: Value, pod: Value) -> Value {
    let image = &pod["spec"]["containers"][0]["image"];
    let container = json!({"name": "app", "image": image, "restartCount": 0, "state": state});
    pod.with("status", json!({"phase": phase, "containerStatuses": [container]}))
}

pub fn running(pod: Value) -> Value {
    in_state("Running", json!({"running": {"startedAt": "2020-01-01T00:00:00Z"}}), pod)
}

pub fn waiting(reason: &str, message: &str, pod: Value) -> Value {
    in_state("Pending", json!({"waiting": {"reason": reason, "message": message}}), pod)
}

pub fn crashing(pod: Value) -> Value {
    let end = json!({"exitCode": 1, "reason": "Error", "message": format!("a log with {SECRET}")});
    in_state("Running", json!({"waiting": {"reason": "CrashLoopBackOff"}}), pod)
        .with("status/containerStatuses/0/lastState/terminated", end)
        .with("status/containerStatuses/0/restartCount", json!(4))
}

/// `about` is `KIND/NAME`.
pub fn event(about: &str, reason: &str, message: &str) -> Value {
    object("v1", "Event", &format!("{about}.{reason}"))
        .with("involvedObject/uid", json!(about))
        .with("lastTimestamp", json!("2020-01-02T00:00:00Z"))
        .with("reason", json!(reason))
        .with("message", json!(message))
}

/// A Secret or an account whose data was last written then.
pub fn changed_at(time: &str, object: Value) -> Value {
    let label = json!({"time": "2019-01-01T00:00:00Z", "fieldsV1": {"f:metadata": {}}});
    object
        .with("metadata/managedFields", json!([label, {"time": time, "fieldsV1": {"f:data": {}}}]))
}

/// A CronJob of this pod, and a Job of it whose deadline has removed the pod. Only an event is left.
pub fn failed_run(pod: &Value, message: &str) -> Vec<Value> {
    let name = pod["metadata"]["name"].as_str().unwrap();
    let failed = json!([{"type": "Failed", "status": "True", "reason": "DeadlineExceeded"}]);
    let job = object("batch/v1", "Job", &format!("{name}-1"))
        .with("spec/template/spec", pod["spec"].clone());
    vec![
        object("batch/v1", "CronJob", name).with("spec/jobTemplate/spec", job["spec"].clone()),
        owned_by("CronJob", name, job.with("status/conditions", failed)),
        event("Pod/gone", "Failed", message)
            .with("involvedObject/kind", json!("Pod"))
            .with("involvedObject/name", json!(format!("{name}-1-abcde"))),
    ]
}
