//! The questions that the policy is asked about one workload.

use anyhow::{Context, Result};
use pod_credentials_policy::{
    Check, Host, Kind, Level, Line, PodKind, Stage, Unreadable, api_server,
};
use serde_json::Value;

use super::{Judge, Judgement, changes, facts::PodFacts, hints::Hints, policy::Question, stage_of};
use crate::{
    evaluate::cluster::Presence,
    inventory::{Form, Key, Workload},
    json::tree_at,
    placeholder::Placeholder,
    report::Finding,
};

pub struct Case<'a> {
    pub judge: &'a Judge<'a>,
    pub workload: &'a Workload,
    pub host: &'a dyn Host,
}

impl Case<'_> {
    /// What becomes of the workload's pods on a first install.
    pub fn decide(&self) -> Result<Judgement> {
        if let Form::Request = self.workload.form {
            let request = self.workload.at("");
            return self.ask(Question::Request(&request))?.with_changes_to(&request["object"]);
        }
        let Some(text) = self.workload.current_pod() else { return Ok(Judgement::default()) };
        match self.workload.form {
            Form::Stored(kind) if kind.is_pod() => self.pod(self.without_its_name()),
            Form::Manifest(kind) if kind.is_pod() && !self.workload.is_unfilled => {
                let pod = tree_at(text, "");
                // No policy ever sees a Pod without its account, but one may see such a template.
                if self.account_of(&pod).is_some() { self.pod(pod) } else { self.template(text) }
            }
            _ => self.template(text),
        }
    }

    /// What admission does if this very object is created again.
    pub fn recreate(&self, kind: &PodKind) -> Result<Judgement> {
        let object = if kind.is_pod() { self.without_its_name() } else { self.workload.at("") };
        self.ask(Question::Recreate(kind, &object))
    }

    /// What is wrong with a stored object as it stands, but for what the settings ignore.
    pub fn audit(&self, facts: &PodFacts) -> Result<Vec<Finding>> {
        if self.judge.policy.has_a_module() {
            let pod = self.workload.pod().unwrap_or_default();
            return Ok(self.ask(Question::Audit(pod, stage_of(self.workload)))?.findings);
        }
        let is_reported = |finding: &&Finding| {
            Check::of(finding.check).is_none_or(|check| !facts.needs.actions.ignores(check))
        };
        let reported = facts.audited.iter().filter(is_reported);
        Ok(reported.map(|finding| self.hints().add_to(finding.clone())).collect())
    }

    pub fn unreadable(&self, unreadable: &Unreadable) -> Judgement {
        Judgement { fault: Some(self.in_the_authors_terms(unreadable)), ..Judgement::default() }
    }

    fn namespace(&self) -> &str {
        &self.workload.identity().namespace
    }

    fn hints(&self) -> Hints<'_> {
        Hints { cluster: self.judge.cluster, rbac: self.judge.rbac, workload: self.workload }
    }

    /// Under its own name, a pod would find its own Secrets left from an earlier pod.
    fn without_its_name(&self) -> Value {
        let mut pod = self.workload.at("");
        pod.pointer_mut("/metadata/name").map(Value::take);
        pod
    }

    fn pod(&self, mut pod: Value) -> Result<Judgement> {
        if let Some(account) = self.account_of(&pod) {
            api_server::admit(&mut pod, &account);
        }
        self.ask(Question::Create(&pod.to_string(), Stage::Creating))?.with_changes_to(&pod)
    }

    fn template(&self, template: &str) -> Result<Judgement> {
        let Judgement { findings, fault, .. } =
            self.ask(Question::Create(template, Stage::Template))?;
        // A workload is never patched, so the change is that to one of its pods.
        let is_repaired = findings.iter().map(|finding| finding.level).max() == Some(Level::Repair);
        let of_a_pod =
            if is_repaired { self.pod(tree_at(template, ""))? } else { Judgement::default() };
        Ok(Judgement { findings, fault, ..of_a_pod })
    }

    /// `None` if the pod's account cannot be read.
    fn account_of(&self, pod: &Value) -> Option<Value> {
        let name = api_server::account_name(pod);
        let key = Key { kind: Kind::ServiceAccount, namespace: self.namespace(), name };
        let Presence::Present(account) = self.judge.cluster.state_of(key) else { return None };
        serde_json::from_str(&account).ok()
    }

    fn ask(&self, question: Question) -> Result<Judgement> {
        let policy = self.judge.policy;
        // This also fetches the objects for a module, which would not wait long for them.
        let judgement = match policy.ask(question, self.namespace(), self.host) {
            Ok(_) if policy.has_a_module() => return self.ask_the_module(question),
            Ok(judgement) => judgement,
            Err(unreadable) => return Ok(self.unreadable(&unreadable)),
        };
        let findings = judgement.findings.into_iter();
        Ok(Judgement {
            findings: findings.map(|finding| self.hints().add_to(finding.into())).collect(),
            repaired_pod: judgement.repaired_pod,
            ..Judgement::default()
        })
    }

    fn ask_the_module(&self, question: Question) -> Result<Judgement> {
        let reply = self.judge.policy.ask_the_module(question, self.namespace(), self.host)?;
        let read = |Line { check, level, text, .. }: Line| {
            let id = check.parse().ok();
            let id = id.with_context(|| {
                format!("this podcreds does not know the module's check {check:?}")
            })?;
            Ok(Finding::of_a_module(id, level, text))
        };
        let findings: Vec<Finding> = reply.lines().map(read).collect::<Result<_>>()?;
        let fault =
            reply.message.or(reply.warnings.into_iter().next()).filter(|_| findings.is_empty());
        Ok(Judgement { findings, fault, repaired_pod: reply.mutated_object, changes: Vec::new() })
    }

    /// The policy's path starts at the pod, and the author's at the workload.
    fn in_the_authors_terms(&self, Unreadable { path, reason, .. }: &Unreadable) -> String {
        let path = match self.workload.form.pod() {
            Some(pointer) if !path.is_empty() => format!("{}.{path}", pointer.replace('/', ".")),
            _ => path.trim_start_matches("request.object.").to_owned(),
        };
        let path = path.trim_start_matches('.');
        if path.is_empty() {
            return reason.clone();
        }
        let pointer = format!("/{}", path.replace(['.', '['], "/").replace(']', ""));
        let object = self.workload.at("");
        match object.pointer(&pointer) {
            Some(Value::Bool(_) | Value::Number(_)) => {
                format!("{path}: {reason} (numbers, y, n, on and off are text only in quotes)")
            }
            Some(Value::String(text)) if let Some(placeholder) = Placeholder::in_text(text) => {
                format!("{path}: {reason}. {}", placeholder.fix())
            }
            _ => format!("{path}: {reason}"),
        }
    }
}

impl Judgement {
    fn with_changes_to(self, pod: &Value) -> Result<Judgement> {
        let Some(repaired) = &self.repaired_pod else { return Ok(self) };
        let changes = changes::between(pod, &serde_json::from_str(repaired.get())?);
        Ok(Judgement { changes, ..self })
    }
}
