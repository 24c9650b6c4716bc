//! The files of tests/scenarios, whose README describes them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use pod_credentials_policy::{Level, PodKind, REPAIRS_ANNOTATION, Reply, api_server};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    host::{FakeHost, object, secret},
    in_project,
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Scenario {
    pub name: String,
    pub settings: Value,
    pub secrets: BTreeMap<String, Value>,
    pub account: Value,
    pub metadata: Value,
    pub pod: Value,
    pub r#as: Option<String>,
    pub audit: bool,
    pub owned: bool,
    pub old_pod: Value,
    pub old_status: Value,
    pub client: Option<String>,
    pub secret_request: Option<SecretRequest>,
    pub request: Value,
    pub stale: BTreeMap<String, Value>,
    pub host_error: Option<String>,
    pub host_body: Option<Value>,
    pub now: Option<String>,
    pub expect: Expect,
    pub says: String,
    pub kubelet: Option<String>,
    pub token_in: Option<BTreeSet<String>>,
    pub probe: Option<Probe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub run: String,
    pub succeeds: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SecretRequest {
    old: Option<Value>,
    new: Option<Value>,
    pods: Option<BTreeMap<String, Value>>,
    cron_jobs: BTreeMap<String, CronJob>,
    forbids_cron_jobs: bool,
    namespace: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CronJob {
    pod: Value,
    suspend: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Expect {
    pub verdict: String,
    code: Option<u16>,
    pull_secrets: Option<Vec<String>>,
    pub automount: Option<bool>,
    pub lookups: Option<usize>,
    annotation: Option<String>,
    pub log: Option<Value>,
}

pub fn all() -> Vec<Scenario> {
    let folder = fs::read_dir(in_project("tests/scenarios")).unwrap();
    let files: BTreeSet<_> = folder.map(|entry| entry.unwrap().path()).collect();
    let mut scenarios = Vec::new();
    for file in files.iter().filter(|file| file.extension().is_some_and(|ending| ending == "yaml"))
    {
        let table: Value = serde_saphyr::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        for mut scenario in serde_json::from_value::<Vec<Scenario>>(table).unwrap() {
            scenario.name = format!("{}: {}", file.file_stem().unwrap().display(), scenario.name);
            scenarios.push(scenario);
        }
    }
    scenarios
}

pub fn verdict(reply: &Reply) -> &'static str {
    match reply {
        Reply { accepted: false, .. } => "reject",
        Reply { mutated_object: Some(_), .. } => "repair",
        Reply { warnings, .. } if !warnings.is_empty() => "warn",
        _ => "accept",
    }
}

pub fn repaired(reply: &Reply) -> Option<Value> {
    reply.mutated_object.as_ref().map(|pod| serde_json::from_str(pod.get()).unwrap())
}

/// As kubectl prints them.
pub fn words(reply: &Reply) -> String {
    let warnings = reply.warnings.iter().map(|warning| format!("Warning: {warning}\n"));
    reply.message.iter().map(|message| format!("{message}\n")).chain(warnings).collect()
}

impl Scenario {
    /// Whether it is about the creation of a Pod that a kubelet could be given.
    pub fn is_plain_pod(&self) -> bool {
        (self.r#as.is_none() && !self.audit && self.request.is_null())
            && (self.secret_request.is_none() && self.host_body.is_none() && !self.owned)
            && (self.stale.is_empty() && self.host_error.is_none() && self.client.is_none())
    }

    pub fn host(&self) -> FakeHost {
        let stored = |secrets: &BTreeMap<String, Value>| -> Vec<Value> {
            secrets.iter().map(|(name, fields)| secret(name, fields.clone())).collect()
        };
        let mut objects = Vec::new();
        let account = self.account["metadata"]["name"].as_str().unwrap_or("default");
        objects.push(object("ServiceAccount", account, self.account.clone()));
        let request = self.secret_request.as_ref();
        let namespace = request.and_then(|request| request.namespace.clone());
        objects.extend(namespace.map(|fields| object("Namespace", "shop", fields)));
        let pods = request.and_then(|request| request.pods.as_ref()).map(|pods| {
            pods.iter().map(|(name, fields)| object("Pod", name, completed(fields))).collect()
        });
        let cron_jobs = request.iter().flat_map(|request| &request.cron_jobs).map(|(name, one)| {
            let job = json!({"spec": {"template": completed(&json!({"spec": one.pod}))}});
            object("CronJob", name, json!({"spec": {"suspend": one.suspend, "jobTemplate": job}}))
        });
        objects.extend(stored(&self.secrets));
        FakeHost {
            stale: stored(&self.stale),
            error: self.host_error.clone(),
            body: self.host_body.clone(),
            pods,
            cron_jobs: cron_jobs.collect(),
            forbids_cron_jobs: request.is_some_and(|request| request.forbids_cron_jobs),
            now: self.now.as_ref().map(|time| humantime::parse_rfc3339(time).unwrap()),
            ..FakeHost::with(objects)
        }
    }

    /// The pod as its author wrote it, with what the file leaves out.
    pub fn template(&self) -> Value {
        completed(&json!({"metadata": self.metadata, "spec": self.pod}))
    }

    pub fn payload(&self) -> Vec<u8> {
        let mut request = match &self.secret_request {
            Some(request) => request.to_json(),
            None => self.pod_request(),
        };
        merge(&mut request, &self.request);
        json!({"request": request, "settings": self.settings}).to_string().into_bytes()
    }

    fn pod_request(&self) -> Value {
        let kind = self.r#as.as_ref().map_or(&PodKind::POD, |name| PodKind::named(name).unwrap());
        let wrapped = |pod: Value| {
            let keys = kind.pod.rsplit('/').filter(|key| !key.is_empty());
            keys.fold(pod, |inner, key| json!({key: inner}))
        };
        let mut object = wrapped(self.template());
        if kind.is_pod() {
            api_server::admit(&mut object, &self.account);
        }
        if self.audit {
            object["metadata"]["resourceVersion"] = json!("1");
        }
        if self.owned {
            object["metadata"]["ownerReferences"] =
                json!([{"kind": "StatefulSet", "name": "web", "controller": true}]);
        }
        let mut request =
            json!(kind.request("shop", if self.audit { "" } else { "admin" }, &object));
        if !self.old_pod.is_null() {
            request["operation"] = json!("UPDATE");
            request["oldObject"] = wrapped(completed(&json!({"spec": self.old_pod})));
            request["oldObject"]["status"] = self.old_status.clone();
        }
        request["options"] = json!({"fieldManager": self.client});
        request
    }

    /// How the reply differs from the expected one.
    pub fn faults(&self, reply: &Reply) -> Vec<String> {
        let (expect, words) = (&self.expect, words(reply));
        let mut faults = Vec::new();
        let mut compare = |what: &str, seen: Value, wanted: Value| {
            if seen != wanted {
                faults.push(format!("{}: {what} is {seen}, not {wanted}\n{words}", self.name));
            }
        };
        compare("the verdict", json!(verdict(reply)), json!(expect.verdict));
        compare("the text", json!(words), json!(self.says));
        compare("the code", json!(reply.code), json!(expect.code));
        if let Some(mut pod) = repaired(reply) {
            api_server::admit(&mut pod, &self.account);
            let spec = &pod["spec"];
            let entries = spec["imagePullSecrets"].as_array().into_iter().flatten();
            let names: Value = entries.map(|entry| entry["name"].clone()).collect();
            compare("the list", names, json!(expect.pull_secrets.clone().unwrap_or_default()));
            compare(
                "automount",
                spec["automountServiceAccountToken"].clone(),
                json!(expect.automount),
            );
            let annotation = pod["metadata"]["annotations"][REPAIRS_ANNOTATION].clone();
            let repairs = reply.lines().filter(|line| line.level == Level::Repair);
            let repairs: BTreeSet<&str> = repairs.map(|line| line.check).collect();
            match &expect.annotation {
                Some(whole) => compare("the annotation", annotation, json!(whole)),
                None if self.settings["annotate"] == false => {
                    compare("the annotation", annotation, Value::Null)
                }
                None => compare(
                    "the annotation's checks",
                    json!(checks_in(&annotation)),
                    json!(repairs),
                ),
            }
            let has_token = spec.to_string().contains("kube-api-access-");
            compare("having a token", json!(has_token), json!(expect.automount != Some(false)));
        }
        faults
    }
}

impl SecretRequest {
    fn to_json(&self) -> Value {
        let [old, new] = [&self.old, &self.new].map(|fields| Some(secret("db", fields.clone()?)));
        let operation = match (&old, &new) {
            (None, _) => "CREATE",
            (_, None) => "DELETE",
            _ => "UPDATE",
        };
        json!({
            "kind": {"kind": "Secret"}, "operation": operation, "namespace": "shop",
            "userInfo": {"username": "admin"}, "oldObject": old, "object": new,
        })
    }
}

fn checks_in(annotation: &Value) -> BTreeSet<&str> {
    let lines = annotation.as_str().unwrap_or_default().lines();
    lines.filter_map(|line| Some(line.strip_prefix('[')?.split_once(']')?.0)).collect()
}

/// A pod with the fields that a scenario may leave out.
fn completed(fields: &Value) -> Value {
    let mut pod = json!({"metadata": {}, "spec": {"containers": [{}]}, "status": {}});
    for part in ["metadata", "spec", "status"] {
        merge(&mut pod[part], &fields[part]);
    }
    pod.as_object_mut().unwrap().retain(|key, value| key != "status" || *value != json!({}));
    for container in containers(&mut pod) {
        let fields = container.as_object_mut().unwrap();
        fields.entry("name").or_insert(json!("app"));
        fields.entry("image").or_insert(json!("public.example.com/app:1"));
    }
    pod
}

pub fn containers(pod: &mut Value) -> impl Iterator<Item = &mut Value> {
    let fields = pod["spec"].as_object_mut().unwrap().iter_mut();
    let lists = fields.filter(|(key, _)| matches!(key.as_str(), "containers" | "initContainers"));
    lists.flat_map(|(_, list)| list.as_array_mut().unwrap())
}

fn merge(target: &mut Value, patch: &Value) {
    for (key, value) in patch.as_object().into_iter().flatten() {
        if value.is_object() && target[key].is_object() {
            merge(&mut target[key], value);
        } else {
            target[key] = value.clone();
        }
    }
}
