//! An API server that can get and list the objects it was given.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::http::{Request, Response};

const GROUPS: [&str; 3] = ["gateway.networking.k8s.io", "networking.k8s.io", "storage.k8s.io"];
const SHORT_NAMES: [(&str, &str); 2] = [("Kustomization", "ks"), ("Workflow", "wf")];

#[derive(Default)]
pub struct Objects {
    /// By plural, namespace and name.
    all: BTreeMap<(String, String, String), Value>,
    /// What discovery says of the kinds of those objects, by group and plural.
    groups: BTreeMap<String, BTreeMap<String, Value>>,
}

pub fn status(code: u16, reason: &str, message: &str) -> Response {
    Response::json(code, &json!({"kind": "Status", "reason": reason, "message": message}))
}

impl Objects {
    /// With the namespaces, `default` accounts and metadata that a cluster would add.
    pub fn new(objects: impl IntoIterator<Item = Value>) -> Self {
        let mut all = Objects::default();
        for object in objects {
            if let Some(namespace) = object["metadata"]["namespace"].as_str() {
                let labels = json!({"kubernetes.io/metadata.name": namespace});
                let metadata = json!({"name": namespace, "labels": labels});
                all.add(json!({"kind": "Namespace", "metadata": metadata}), false);
                let metadata = json!({"name": "default", "namespace": namespace});
                all.add(json!({"kind": "ServiceAccount", "metadata": metadata}), false);
            }
            all.add(object, true);
        }
        all
    }

    fn add(&mut self, mut object: Value, replaces: bool) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let plural = (text(&object["kind"]).to_lowercase() + "s")
            .replace("sss", "sses")
            .replace("npolicys", "npolicies");
        let [namespace, name] = ["namespace", "name"].map(|key| text(&object["metadata"][key]));
        let kind = text(&object["kind"]);
        let short_names =
            Value::from_iter(SHORT_NAMES.iter().filter(|row| row.0 == kind).map(|row| row.1));
        let about = json!({"name": plural, "kind": kind, "namespaced": !namespace.is_empty(), "shortNames": short_names});
        let group = text(&object["apiVersion"]).rsplit_once('/').unwrap_or_default().0.to_owned();
        self.groups.entry(group).or_default().insert(plural.clone(), about);
        object["apiVersion"] = json!("v1");
        object["metadata"]["uid"] = json!(format!("{}/{name}", text(&object["kind"])));
        if object["metadata"]["resourceVersion"].is_null() {
            object["metadata"]["resourceVersion"] = json!("1");
        }
        let key = (plural, namespace, name);
        if replaces || !self.all.contains_key(&key) {
            self.all.insert(key, object);
        }
    }

    pub fn answer(&self, request: &Request) -> Response {
        if request.path == "/apis" {
            let group =
                |name| json!({"name": name, "versions": [{"groupVersion": "", "version": "v1"}]});
            let own = self.groups.keys().map(String::as_str).filter(|name| !name.is_empty());
            let names = BTreeSet::from_iter(own.chain(GROUPS));
            return Response::json(
                200,
                &json!({"groups": Value::from_iter(names.into_iter().map(group))}),
            );
        }
        if let Some(root) = request.path.strip_suffix("/v1") {
            let kinds = self.groups.get(root.strip_prefix("/apis/").unwrap_or_default());
            let resources = Value::from_iter(kinds.into_iter().flat_map(BTreeMap::values).cloned());
            return Response::json(200, &json!({"resources": resources}));
        }
        let (_, path) = request.path.split_once("/v1/").unwrap();
        match path.split('/').collect::<Vec<_>>()[..] {
            [plural] => self.list(plural, None, request),
            [plural, name] => self.get(plural, "", name),
            ["namespaces", namespace, plural] => self.list(plural, Some(namespace), request),
            ["namespaces", namespace, plural, name] => self.get(plural, namespace, name),
            _ => panic!("{request:?}"),
        }
    }

    fn get(&self, plural: &str, namespace: &str, name: &str) -> Response {
        match self.all.get(&(plural.to_owned(), namespace.to_owned(), name.to_owned())) {
            Some(object) => Response::json(200, object),
            None => {
                let absent =
                    json!({"kind": "Status", "reason": "NotFound", "details": {"name": name}});
                Response::json(404, &absent)
            }
        }
    }

    fn list(&self, plural: &str, namespace: Option<&str>, request: &Request) -> Response {
        let label = request.parameter("labelSelector").and_then(|one| one.split_once('='));
        let selected = self.all.iter().filter(|((own_plural, own_namespace, _), object)| {
            own_plural == plural
                && namespace.is_none_or(|namespace| namespace == own_namespace)
                && label.is_none_or(|(key, value)| object["metadata"]["labels"][key] == value)
        });
        let selected: Vec<&Value> = selected.map(|(_, object)| object).collect();
        let number = |name: &str| request.parameter(name).map_or(0, |text| text.parse().unwrap());
        let (start, end) = (number("continue"), number("continue") + number("limit"));
        let next = if end < selected.len() { end.to_string() } else { String::new() };
        let items = &selected[start..end.min(selected.len())];
        Response::json(
            200,
            &json!({"kind": "List", "metadata": {"continue": next}, "items": items}),
        )
    }
}

/// JSON is YAML too.
pub fn kubeconfig(cluster: Value, user: Value) -> Value {
    let context = json!({"cluster": "test", "user": "test", "namespace": "shop"});
    json!({
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": context}],
        "current-context": "test",
    })
}
