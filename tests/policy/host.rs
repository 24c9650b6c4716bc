//! A cluster in memory, which records what it is asked. It fails in Kubewarden's own words.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, SystemTime},
};

use pod_credentials_policy::{Answer, Cause, Host, Listed, Query, error_text};
use serde_json::{Value, json};

#[derive(Default)]
pub struct FakeHost {
    pub objects: Vec<Value>,
    /// What a cached look-up finds first.
    pub stale: Vec<Value>,
    pub error: Option<String>,
    /// What every look-up answers in place of its object.
    pub body: Option<Value>,
    /// `None` if they may not be listed.
    pub pods: Option<Vec<Value>>,
    pub cron_jobs: Vec<Value>,
    pub forbids_cron_jobs: bool,
    /// Of all its answers.
    pub bytes: AtomicUsize,
    pub log: Mutex<Vec<Value>>,
    /// How long each look-up seems to take.
    pub delay: Duration,
    /// The default is the start of 2026.
    pub now: Option<SystemTime>,
    pub asked: Mutex<Vec<String>>,
}

impl FakeHost {
    pub fn with(objects: Vec<Value>) -> Self {
        FakeHost { objects, ..FakeHost::default() }
    }

    fn counted(&self, answer: String) -> String {
        self.bytes.fetch_add(answer.len(), Ordering::Relaxed);
        answer
    }

    fn listed(&self, listed: Listed) -> Option<&Vec<Value>> {
        match listed {
            Listed::Pods => self.pods.as_ref(),
            Listed::CronJobs => (!self.forbids_cron_jobs).then_some(&self.cron_jobs),
        }
    }

    pub fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }
}

impl Host for FakeHost {
    fn look_up(&self, Query { kind, namespace, name, cached }: Query) -> Answer {
        let (kind, suffix) = (kind.name(), if cached { "" } else { " uncached" });
        self.asked.lock().unwrap().push(format!("{kind} {name}{suffix}"));
        let mut objects = self.stale.iter().filter(|_| cached).chain(&self.objects);
        let found = objects.find(|one| one["kind"] == kind && one["metadata"]["name"] == name);
        let error = match (&self.error, self.body.as_ref().or(found)) {
            (None, Some(object)) => return Answer::Found(self.counted(object.to_string()).into()),
            (Some(error), _) => error.clone(),
            (None, None) => format!(
                "Callback evaluation failure: Cannot find v1/{kind} named '{name}' inside of namespace 'Some(\"{namespace}\")'"
            ),
        };
        error_text::of_object(&self.counted(error), kind, name)
    }

    /// As the test cluster's registries answer a policy server that has no credentials.
    fn find_manifest(&self, image: &str) -> Answer {
        self.asked.lock().unwrap().push(format!("Image {image}"));
        if !image.starts_with("public.example.com/") {
            error_text::of_manifest(&format!("Not authorized: url https://{image}"))
        } else if !image.ends_with(":1") {
            error_text::of_manifest(
                "Registry error: envelope: OCI API errors: [OCI API error: manifest unknown]",
            )
        } else {
            Answer::Found(Vec::new())
        }
    }

    fn elapsed(&self) -> Duration {
        self.delay * self.asked.lock().unwrap().len() as u32
    }

    fn log(&self, entry: &[u8]) {
        self.log.lock().unwrap().push(serde_json::from_slice(entry).unwrap());
    }

    fn may_read(&self, listed: Listed, user: &str, _: &str, _: &str) -> Result<bool, Cause> {
        Ok(self.listed(listed).is_some()
            && user == "system:serviceaccount:kubewarden:pod-credentials")
    }

    fn list(&self, listed: Listed, _namespace: &str, fields: &[String]) -> Answer {
        self.asked.lock().unwrap().push(format!("{listed:?}"));
        let objects = self.listed(listed).expect("Kubewarden would never answer");
        let fields: Vec<&str> = fields.iter().map(String::as_str).chain(["metadata"]).collect();
        let items: Value = objects.iter().map(|object| masked(object, &fields)).collect();
        Answer::Found(self.counted(json!({"items": items}).to_string()).into())
    }

    fn get_namespace(&self, name: &str) -> Answer {
        let given = self.objects.iter().find(|object| object["kind"] == "Namespace").cloned();
        Answer::Found(
            given.unwrap_or(object("Namespace", name, json!({}))).to_string().into_bytes(),
        )
    }

    fn now(&self) -> SystemTime {
        self.now.unwrap_or(humantime::parse_rfc3339("2026-01-01T00:00:00Z").unwrap())
    }
}

/// As Kubewarden applies field masks.
fn masked(value: &Value, fields: &[&str]) -> Value {
    match value {
        _ if fields.contains(&"") => value.clone(),
        Value::Array(entries) => entries.iter().map(|entry| masked(entry, fields)).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter_map(|(key, inner)| {
                let steps = fields.iter().map(|field| field.split_once('.').unwrap_or((field, "")));
                let below: Vec<&str> =
                    steps.filter(|(first, _)| first == key).map(|(_, rest)| rest).collect();
                (!below.is_empty()).then(|| (key.clone(), masked(inner, &below)))
            });
            Value::Object(kept.collect())
        }
        _ => value.clone(),
    }
}

/// A Secret as the API server stores it. tests/scenarios/README.md has the short forms.
pub fn secret(name: &str, mut fields: Value) -> Value {
    let map = fields.as_object_mut().unwrap();
    let credential = map.remove("credentials").map(|key| {
        let entry = json!({"username": "puller", "password": "s3cret"});
        json!(json!({"auths": {key.as_str().unwrap(): entry}}).to_string())
    });
    if let Some(config) = credential.or(map.remove("config")) {
        map.insert("type".into(), json!("kubernetes.io/dockerconfigjson"));
        map.insert("stringData".into(), json!({".dockerconfigjson": config}));
    }
    if let Some(length) = map.remove("filler").and_then(|length| length.as_u64()) {
        map.insert("stringData".into(), json!({"V": "x".repeat(length as usize)}));
    }
    pod_credentials_policy::api_server::store_secret(map).unwrap();
    object("Secret", name, fields)
}

pub fn object(kind: &str, name: &str, mut fields: Value) -> Value {
    fields["apiVersion"] = json!("v1");
    fields["kind"] = json!(kind);
    fields["metadata"]["name"] = json!(name);
    fields
}

pub fn pod_payload(pod: &Value, settings: &Value) -> Vec<u8> {
    let request = pod_credentials_policy::PodKind::POD.request("shop", "admin", pod);
    json!({"request": request, "settings": settings}).to_string().into_bytes()
}
