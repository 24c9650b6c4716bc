//! The questions that the policy is asked about one workload.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use pod_credentials_policy::{CheckId, Host, Kind, Level, Line, Stage, Unreadable, api_server};
use serde_json::Value;

use super::{Judge, Judgement, changes, hints::Hints, policy::Question};
use crate::{
    evaluate::cluster::Presence,
    inventory::{Form, Key, Workload},
    placeholder::Placeholder,
    report::Finding,
};

pub struct Case<'a> {
    pub judge: &'a Judge<'a>,
    pub workload: &'a Workload,
    pub host: &'a dyn Host,
}

impl Case<'_> {
    pub fn decide(&self) -> Result<Judgement> {
        if let Form::Request = self.workload.form {
            let request = self.workload.tree()?;
            return self.ask(Question::Request(&request))?.with_changes_to(&request["object"]);
        }
        let pod = self.workload.current_pod()?.filter(|_| !self.workload.repeats_its_owner());
        let Some(pod) = pod else { return Ok(Judgement::default()) };
        match self.workload.form {
            Form::Stored(kind) => self.stored(pod, kind.is_pod()),
            // No policy ever sees a Pod without its account, but one may see such a template.
            Form::Manifest(kind)
                if kind.is_pod()
                    && !self.workload.is_unfilled
                    && self.account_of(&pod).is_some() =>
            {
                self.pod(pod)
            }
            _ => self.template(pod),
        }
    }

    fn namespace(&self) -> &str {
        &self.workload.origin.identity.namespace
    }

    fn pod(&self, mut pod: Value) -> Result<Judgement> {
        if let Some(account) = self.account_of(&pod) {
            api_server::admit(&mut pod, &account);
        }
        self.ask(Question::Create(&pod, Stage::Creating))?.with_changes_to(&pod)
    }

    fn template(&self, template: Value) -> Result<Judgement> {
        let Judgement { findings, fault, .. } =
            self.ask(Question::Create(&template, Stage::Template))?;
        // A workload is never patched, so the change is that to one of its pods.
        let is_repaired = findings.iter().map(|finding| finding.level).max() == Some(Level::Repair);
        let of_a_pod = if is_repaired { self.pod(template)? } else { Judgement::default() };
        Ok(Judgement { findings, fault, ..of_a_pod })
    }

    /// The audit says what is broken, and creating the object again says how that would be treated.
    fn stored(&self, mut pod: Value, is_pod: bool) -> Result<Judgement> {
        let audit =
            self.ask(Question::Audit(&pod, if is_pod { Stage::Stored } else { Stage::Template }))?;
        if audit.findings.is_empty() {
            return Ok(audit);
        }
        let mut again = if is_pod {
            // Under its own name, it would find its own Secrets left from an earlier pod.
            pod["metadata"]["name"] = Value::Null;
            self.pod(pod)?
        } else {
            self.template(pod)?
        };
        let seen: BTreeSet<CheckId> = again.findings.iter().map(|one| one.check).collect();
        let rest = audit.findings.into_iter().filter(|finding| !seen.contains(&finding.check));
        again.findings.extend(rest.map(|finding| Finding { level: Level::Warn, ..finding }));
        Ok(again)
    }

    /// `None` if the pod's account cannot be read.
    fn account_of(&self, pod: &Value) -> Option<Value> {
        let name = api_server::account_name(pod);
        let key = Key { kind: Kind::ServiceAccount, namespace: self.namespace(), name };
        let Presence::Present(account) = self.judge.cluster.state_of(key) else { return None };
        serde_json::from_str(&account).ok()
    }

    fn ask(&self, question: Question) -> Result<Judgement> {
        let Judge { cluster, rbac, policy, .. } = self.judge;
        // This also fetches the objects for a module, which would not wait long for them.
        let judgement = match policy.ask(question, self.namespace(), self.host) {
            Ok(_) if policy.has_a_module() => return self.ask_the_module(question),
            Ok(judgement) => judgement,
            Err(unreadable) => {
                let fault = Some(self.in_the_authors_terms(&unreadable));
                return Ok(Judgement { fault, ..Judgement::default() });
            }
        };
        let hints = Hints { cluster, rbac, workload: self.workload };
        let with_hint =
            |finding| Ok(Finding { hint: hints.about(&finding)?, ..Finding::from(finding) });
        Ok(Judgement {
            findings: judgement.findings.into_iter().map(with_hint).collect::<Result<_>>()?,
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
        let object = self.workload.tree().unwrap_or_default();
        match object.pointer(&pointer) {
            Some(Value::Bool(_) | Value::Number(_)) => {
                format!("{path}: {reason} (numbers, y, n, on and off are text only in quotes)")
            }
            Some(Value::String(text)) if let Some(placeholder) = Placeholder::in_text(text) => {
                format!("{path}: {reason}. {}", placeholder.cure())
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
