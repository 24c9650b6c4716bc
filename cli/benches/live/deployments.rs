//! A cluster of Deployments, whose objects are made on demand: as trees they would take many GB.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::servers::{
    http::{Request, Response},
    registry::PULLER,
};

/// Anyone can publish there, so `init` lists each repository. It is never asked.
const HOST: &str = "ghcr.io";
const MANAGED_FIELDS: usize = 80;
const VARIABLES: usize = 20;

/// Each has its own repository, pull Secret, account and binding, all in one namespace.
#[derive(Clone, Copy)]
pub struct Deployments {
    pub count: usize,
    pub replicas: usize,
    /// The ReplicaSets without replicas that each keeps.
    pub old_revisions: usize,
    /// So many read a binary value into a variable, for which `init` writes an override.
    pub faulty: usize,
}

impl Deployments {
    pub fn answer(self, request: &Request) -> Response {
        let steps: Vec<&str> = request.path.split('/').collect();
        match steps[..] {
            [.., "secrets", name] => Response::json(200, &secret(name)),
            [.., "serviceaccounts", name] => Response::json(200, &named("ServiceAccount", name)),
            [.., "deployments"] => page(request, self.count, |n| self.deployment(n)),
            [.., "replicasets"] => {
                page(request, self.count * (1 + self.old_revisions), |n| self.replica_set(n))
            }
            [.., "pods"] => page(request, self.count * self.replicas, |n| self.pod(n)),
            [.., "rolebindings"] => page(request, self.count, binding),
            _ => page(request, 0, |_| Value::Null),
        }
    }

    fn deployment(self, n: usize) -> Value {
        let labels = labels(n);
        json!({
            "metadata": metadata(&format!("app-{n}"), n),
            "spec": {
                "replicas": self.replicas,
                "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": self.pod_spec(n)},
            },
            "status": {"replicas": self.replicas, "readyReplicas": self.replicas},
        })
    }

    fn replica_set(self, position: usize) -> Value {
        let (n, revision) = (position % self.count, 1 + position / self.count);
        let mut set = self.deployment(n);
        if revision > 1 {
            (set["spec"]["replicas"], set["status"]) = (json!(0), json!({"replicas": 0}));
        }
        set["metadata"]["name"] = json!(format!("app-{n}-{revision}"));
        set["metadata"]["ownerReferences"] = owner("Deployment", &format!("app-{n}"));
        set
    }

    fn pod(self, position: usize) -> Value {
        let n = position / self.replicas;
        let mut metadata = metadata(&format!("app-{n}-1-{position}"), n);
        metadata["ownerReferences"] = owner("ReplicaSet", &format!("app-{n}-1"));
        let state = json!({"running": {"startedAt": "2020-01-01T00:00:00Z"}});
        let container = json!({"name": "app", "ready": true, "restartCount": 0, "state": state});
        json!({
            "metadata": metadata,
            "spec": self.pod_spec(n),
            "status": {"phase": "Running", "containerStatuses": [container]},
        })
    }

    fn pod_spec(self, n: usize) -> Value {
        let plain =
            (0..VARIABLES).map(|n| json!({"name": format!("V{n}"), "value": "x".repeat(30)}));
        let binary =
            json!({"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "binary", "key": "k"}}});
        let env: Value = plain.chain((n < self.faulty).then_some(binary)).collect();
        json!({
            "serviceAccountName": format!("app-{n}"),
            "imagePullSecrets": [{"name": format!("pull-{n}")}],
            "containers": [{"name": "app", "image": format!("{HOST}/acme/app-{n}:1"), "env": env}],
        })
    }
}

fn page(request: &Request, count: usize, item: impl Fn(usize) -> Value) -> Response {
    let number = |name| request.parameter(name).and_then(|text| text.parse::<usize>().ok());
    let start = number("continue").unwrap_or(0);
    let end = count.min(start + number("limit").unwrap_or(count));
    let next = if end < count { end.to_string() } else { String::new() };
    let mut list = json!({"kind": "List", "metadata": {"continue": next}});
    list["items"] = (start..end).map(item).collect();
    Response::json(200, &list)
}

fn labels(n: usize) -> Value {
    json!({"app": "shop", "instance": format!("app-{n}")})
}

fn metadata(name: &str, n: usize) -> Value {
    let fields: Value =
        (0..MANAGED_FIELDS).map(|n| (format!("f:field{n}"), json!({".": {}, "f:x": {}}))).collect();
    json!({
        "name": name,
        "namespace": "shop",
        "resourceVersion": "1",
        "labels": labels(n),
        "managedFields": [{"manager": "kubelet", "fieldsV1": fields}],
    })
}

fn owner(kind: &str, name: &str) -> Value {
    json!([{"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": name, "controller": true}])
}

fn binding(n: usize) -> Value {
    let name = format!("app-{n}");
    json!({
        "metadata": {"name": name, "namespace": "shop"},
        "roleRef": {"kind": "ClusterRole", "name": "view"},
        "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": "shop"}],
    })
}

fn named(kind: &str, name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": "shop"}})
}

fn secret(name: &str) -> Value {
    let mut secret = named("Secret", name);
    if name == "binary" {
        secret["data"] = json!({"k": BASE64_STANDARD.encode([0, 1])});
    } else {
        let config = json!({"auths": {HOST: {"auth": BASE64_STANDARD.encode(PULLER)}}});
        secret["type"] = json!("kubernetes.io/dockerconfigjson");
        secret["data"] = json!({".dockerconfigjson": BASE64_STANDARD.encode(config.to_string())});
    }
    secret
}
