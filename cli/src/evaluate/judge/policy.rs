//! The policy that is asked: where it runs, and with which settings.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Error, Result};
use module_runner::Module;
use pod_credentials_policy::{
    self as policy, Check, CheckId, Host, Impact, PodKind, Reply, Settings, Stage, Unreadable,
};
use serde_json::{Map, Value, json};

use crate::{
    json::{entries, tree_at},
    report::Place,
};

/// The user in whose name the policy is asked. An audit has none.
const PERSON: &str = "podcreds";

#[derive(Clone)]
pub struct Policy {
    /// The settings have no `phase`, since the policy is asked as a whole install.
    pub settings: Arc<Settings>,
    /// The same with no check ignored, since a fault is there whether or not it is reported.
    pub for_facts: Arc<Settings>,
    /// Those once more, without `lateSecrets`.
    pub for_overdue_secrets: Arc<Settings>,
    /// A payload carries the settings as JSON.
    json: Value,
    /// The module that runs in place of the built-in code.
    module: Option<Arc<Module>>,
}

/// Each pod or template is JSON.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// What becomes of a Pod that a person creates, or of one that is made from this template?
    Create(&'a str, Stage),
    /// What is wrong with this Pod or template as it stands?
    Audit(&'a str, Stage),
    /// What does admission do if this very object is created again?
    Recreate(&'a PodKind, &'a Value),
    /// What is the answer to the request of an AdmissionReview?
    Request(&'a Value),
}

impl Policy {
    /// `file` is where the settings come from.
    pub fn new(json: Value, file: &Place, module: Option<Module>) -> Result<Self> {
        Self::read(json, module.map(Arc::new)).with_context(|| format!("{file}bad settings"))
    }

    fn read(json: Value, module: Option<Arc<Module>>) -> Result<Self> {
        let parse = |json: &Value| Settings::parse(json.to_string().as_bytes()).map_err(Error::msg);
        module
            .iter()
            .try_for_each(|module| module.validate_settings(json.to_string().as_bytes()))?;
        parse(&json)?;

        let mut variant = json.clone();
        let mut edited = |edit: fn(&mut Map<String, Value>)| {
            for_each_layer(&mut variant, edit);
            parse(&variant).map(Arc::new)
        };
        Ok(Policy {
            settings: edited(|layer| _ = layer.remove("phase"))?,
            for_facts: edited(stop_ignoring)?,
            for_overdue_secrets: edited(|layer| _ = layer.remove("lateSecrets"))?,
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
                policy::judge_pod(pod, namespace, stage, settings, host)
            }
            Question::Audit(pod, stage) => policy::audit_pod(pod, namespace, stage, settings, host),
            Question::Recreate(kind, object) => {
                let payload = json!({"request": kind.request(namespace, PERSON, object)});
                policy::judge_with_settings(&payload.to_string(), settings, host)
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
        let wrapped = |pod: &str, stage: Stage, user: &str| {
            let pod = tree_at(pod, "");
            let (kind, mut object) = match stage {
                Stage::Template => {
                    (PodKind::REPLICATION_CONTROLLER, json!({"spec": {"template": pod}}))
                }
                _ => (PodKind::POD, pod),
            };
            // With no user, this marks an audit.
            if let Value::Null | Value::Object(_) = object["metadata"] {
                object["metadata"]["resourceVersion"] = json!("1");
            }
            // Under these, a module treats every request as a Pod that a person creates.
            let all = json!({"match": {"namespaces": ["*"]}, "workloads": "enforce", "enforceOn": "pods"});
            json!({"request": kind.request(namespace, user, &object), "settings": in_both_phases(self.with_override(all))})
        };
        let payload = match question {
            Question::Create(pod, stage) => wrapped(pod, stage, PERSON),
            Question::Audit(pod, stage) => wrapped(pod, stage, ""),
            Question::Recreate(kind, object) => {
                let settings = in_both_phases(self.json.clone());
                json!({"request": kind.request(namespace, PERSON, object), "settings": settings})
            }
            Question::Request(request) => json!({"request": request, "settings": self.json}),
        };
        payload.to_string().into_bytes()
    }

    fn with_override(&self, last: Value) -> Value {
        let mut settings = self.json.clone();
        settings["overrides"] = entries(&self.json["overrides"]).cloned().chain([last]).collect();
        settings
    }

    pub fn with_settings(&self, json: Value) -> Result<Self> {
        Self::read(json, self.module.clone()).context("bad settings")
    }

    /// A copy of the policy that neither rejects nor repairs in these namespaces.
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

fn in_both_phases(mut settings: Value) -> Value {
    settings["phase"] = json!("both");
    settings
}

/// A layer is the top of the settings, or one of their overrides.
fn for_each_layer(settings: &mut Value, edit: fn(&mut Map<String, Value>)) {
    let Value::Object(top) = settings else { return };
    let overrides = top.get_mut("overrides").and_then(Value::as_array_mut);
    overrides.into_iter().flatten().filter_map(Value::as_object_mut).for_each(edit);
    edit(top);
}

/// A check whose findings do nothing to a pod may stay ignored.
fn stop_ignoring(layer: &mut Map<String, Value>) {
    let checks = layer.get_mut("checks").and_then(Value::as_object_mut);
    for (id, action) in checks.into_iter().flatten() {
        let check = id.parse().ok().and_then(Check::of);
        if action == "ignore" && check.is_some_and(|check| check.impact != Impact::None) {
            *action = json!("warn");
        }
    }
}
