//! The policy that is asked: where it runs, and with which settings.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Error, Result};
use module_runner::Module;
use pod_credentials_policy::{
    self as policy, CheckId, Host, PodKind, Reply, Settings, Stage, Unreadable,
};
use serde_json::{Value, json};

use crate::{json::entries, report::Place};

#[derive(Clone)]
pub struct Policy {
    pub settings: Arc<Settings>,
    /// A payload carries the settings as JSON.
    json: Value,
    /// It runs in place of the built-in code.
    module: Option<Arc<Module>>,
}

#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// What becomes of a Pod that a person creates, or of one that is made from this template?
    Create(&'a Value, Stage),
    /// What is wrong with this Pod or template as it stands?
    Audit(&'a Value, Stage),
    /// What is the answer to the request of an AdmissionReview?
    Request(&'a Value),
}

impl Policy {
    /// `file` is where the settings come from.
    pub fn new(json: Value, file: &Place, module: Option<Module>) -> Result<Self> {
        Self::read(json, file, module.map(Arc::new))
    }

    fn read(json: Value, file: &Place, module: Option<Arc<Module>>) -> Result<Self> {
        let text = json.to_string().into_bytes();
        let by_the_module = module.iter().try_for_each(|module| module.validate_settings(&text));
        let settings = by_the_module.and_then(|()| Settings::parse(&text).map_err(Error::msg));
        Ok(Policy {
            settings: settings.with_context(|| format!("{file}bad settings"))?.into(),
            json,
            module,
        })
    }

    pub fn ask(
        &self,
        question: Question,
        namespace: &str,
        host: &dyn Host,
    ) -> Result<policy::Judgement, Unreadable> {
        let settings = &self.settings;
        match question {
            Question::Create(pod, stage) => {
                policy::judge_pod(&pod.to_string(), namespace, stage, settings, host)
            }
            Question::Audit(pod, stage) => {
                policy::audit_pod(&pod.to_string(), namespace, stage, settings, host)
            }
            Question::Request(_) => policy::judge(&self.payload(question, namespace), host),
        }
    }

    pub fn has_a_module(&self) -> bool {
        self.module.is_some()
    }

    pub fn ask_the_module(
        &self,
        question: Question,
        namespace: &str,
        host: &dyn Host,
    ) -> Result<Reply> {
        self.module
            .as_ref()
            .context("no module is loaded")?
            .evaluate(&self.payload(question, namespace), host)
    }

    /// A module takes only requests, so a pod is wrapped in one.
    fn payload(&self, question: Question, namespace: &str) -> Vec<u8> {
        let wrapped = |pod: &Value, stage: Stage, user: &str| {
            let (kind, mut object) = match stage {
                Stage::Template => {
                    (PodKind::REPLICATION_CONTROLLER, json!({"spec": {"template": pod}}))
                }
                _ => (PodKind::POD, pod.clone()),
            };
            // With no user, this marks an audit.
            if let Value::Null | Value::Object(_) = object["metadata"] {
                object["metadata"]["resourceVersion"] = json!("1");
            }
            json!({"request": kind.request(namespace, user, &object), "settings": self.for_pods()})
        };
        let payload = match question {
            Question::Create(pod, stage) => wrapped(pod, stage, "podcreds"),
            Question::Audit(pod, stage) => wrapped(pod, stage, ""),
            Question::Request(request) => json!({"request": request, "settings": self.json}),
        };
        payload.to_string().into_bytes()
    }

    /// The settings under which a module treats every request as a Pod that a person creates.
    fn for_pods(&self) -> Value {
        let all =
            json!({"match": {"namespaces": ["*"]}, "workloads": "enforce", "enforceOn": "pods"});
        let mut settings = self.with_override(all);
        settings["phase"] = json!("both");
        settings
    }

    fn with_override(&self, last: Value) -> Value {
        let mut settings = if self.json.is_object() { self.json.clone() } else { json!({}) };
        settings["overrides"] = entries(&self.json["overrides"]).cloned().chain([last]).collect();
        settings
    }

    pub fn with_settings(&self, json: Value) -> Result<Self> {
        Self::read(json, &Place::default(), self.module.clone())
    }

    /// It then neither rejects nor repairs in these namespaces.
    pub fn sparing(&self, namespaces: &BTreeSet<String>) -> Result<Self> {
        if namespaces.is_empty() {
            return Ok(self.clone());
        }
        self.with_settings(
            self.with_override(json!({"match": {"namespaces": namespaces}, "warnOnly": true})),
        )
    }

    /// Whether the settings, or an override, give the check an action of their own.
    pub fn turns_on(&self, check: CheckId) -> bool {
        let mut layers = entries(&self.json["overrides"]).chain([&self.json]);
        layers.any(|layer| {
            layer["checks"][check.name()].as_str().is_some_and(|action| action != "ignore")
        })
    }
}
