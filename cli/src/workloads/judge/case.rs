//! One workload, in the requests that a cluster would send for it.

use std::collections::BTreeSet;

use anyhow::Result;
use pod_credentials_policy::{Host, Kind, Level, PodKind, Unreadable, api_server};
use serde::Serialize;
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::{Engine, Judge, Judgement, changes, hints::Hints};
use crate::{
    placeholder::Placeholder,
    report::Finding,
    workloads::{
        cluster::Presence,
        inventory::{Form, Key, Workload},
    },
};

const USER: &str = "podcreds";
const AUDIT_SCANNER: &str = "";
/// It carries a template that the policy would not see otherwise.
const WRAPPER: &PodKind = &PodKind::REPLICATION_CONTROLLER;

pub struct Case<'a> {
    pub judge: &'a Judge<'a>,
    pub workload: &'a Workload,
    pub host: &'a dyn Host,
}

/// The policy's answer to one request.
#[derive(Default)]
struct PolicyReply {
    judgement: Judgement,
    repaired_pod: Option<Box<RawValue>>,
}

impl Case<'_> {
    pub fn decide(&self) -> Result<Judgement> {
        let json = &*self.workload.json;
        match self.workload.form {
            Form::Request => {
                let answer = self.ask(&self.judge.policy.as_given, json)?;
                answer.with_changes_to(&self.workload.tree()?["object"])
            }
            Form::Manifest(kind) if kind.is_pod() => {
                let pod = self.workload.tree()?;
                // No policy ever sees a Pod without its account, but one may see such a template.
                self.admitted(&pod).map_or_else(|| self.template(&pod), |pod| self.pod(&pod))
            }
            Form::Manifest(kind) => self.controller(kind, json),
            Form::Embedded(pointer) => {
                self.template(self.workload.tree()?.pointer(pointer).unwrap_or(&Value::Null))
            }
            Form::Stored(kind) => self.stored(kind),
        }
    }

    fn namespace(&self) -> &str {
        &self.workload.origin.identity.namespace
    }

    fn pod(&self, pod: &Value) -> Result<Judgement> {
        self.create(&PodKind::POD, USER, pod)?.with_changes_to(pod)
    }

    fn template(&self, template: &Value) -> Result<Judgement> {
        self.controller(WRAPPER, &to_raw_value(&json!({"spec": {"template": template}}))?)
    }

    fn controller(&self, kind: &PodKind, object: &RawValue) -> Result<Judgement> {
        let mut judgement = self.create(kind, USER, object)?.judgement;
        // A workload is never patched, so the change is that to one of its pods.
        if judgement.findings.iter().map(|finding| finding.level).max() == Some(Level::Repair)
            && let Some(template) = serde_json::from_str::<Value>(object.get())?.pointer(kind.pod)
        {
            let of_pod = self.pod(self.admitted(template).as_ref().unwrap_or(template))?;
            judgement =
                Judgement { findings: judgement.findings, fault: judgement.fault, ..of_pod };
        }
        Ok(judgement)
    }

    /// The audit says what is broken, and creating the object again says how that would be treated.
    fn stored(&self, kind: &PodKind) -> Result<Judgement> {
        let audit = self.create(kind, AUDIT_SCANNER, &self.workload.json)?.judgement;
        if audit.findings.is_empty() {
            return Ok(audit);
        }
        let mut again = if kind.is_pod() {
            let mut pod = self.workload.tree()?;
            // Under its own name, it would find its own Secrets left from an earlier pod.
            pod["metadata"]["name"] = Value::Null;
            self.pod(self.admitted(&pod).as_ref().unwrap_or(&pod))?
        } else {
            self.controller(kind, &self.workload.json)?
        };
        let seen: BTreeSet<String> = again.findings.iter().map(|one| one.check.clone()).collect();
        let rest = audit.findings.into_iter().filter(|finding| !seen.contains(&finding.check));
        again.findings.extend(rest.map(|finding| Finding { level: Level::Warn, ..finding }));
        Ok(again)
    }

    /// `None` if the pod's account cannot be read.
    fn admitted(&self, pod: &Value) -> Option<Value> {
        let name = api_server::account_name(pod);
        let key = Key { kind: Kind::ServiceAccount, namespace: self.namespace(), name };
        let Presence::Present(account) = self.judge.cluster.state_of(key) else { return None };
        let mut pod = pod.clone();
        api_server::admit(&mut pod, &serde_json::from_str(&account).ok()?);
        Some(pod)
    }

    fn create(
        &self,
        kind: &PodKind,
        user: &str,
        object: &(impl Serialize + ?Sized),
    ) -> Result<PolicyReply> {
        self.ask(&self.judge.policy.for_pods, kind.request(self.namespace(), user, object))
    }

    fn ask(&self, settings: &RawValue, request: impl Serialize) -> Result<PolicyReply> {
        #[derive(Serialize)]
        struct Payload<'a, R> {
            request: R,
            settings: &'a RawValue,
        }

        let payload = serde_json::to_vec(&Payload { request, settings })?;
        let Judge { cluster, policy, .. } = self.judge;
        let Engine::Module(module) = &policy.engine else { return self.ask_natively(&payload) };
        // The module gives up on look-ups after 750 ms, so a native run fetches its objects first.
        if cluster.is_live() {
            self.ask_natively(&payload)?;
        }
        let reply = module.evaluate(&payload, self.host)?;
        let findings: Vec<Finding> = reply.lines().map(Finding::from).collect();
        let fault =
            reply.message.or(reply.warnings.into_iter().next()).filter(|_| findings.is_empty());
        let judgement = Judgement { findings, fault, ..Judgement::default() };
        Ok(PolicyReply { judgement, repaired_pod: reply.mutated_object })
    }

    fn ask_natively(&self, payload: &[u8]) -> Result<PolicyReply> {
        let Judge { cluster, rbac, .. } = self.judge;
        let mut answer = PolicyReply::default();
        match pod_credentials_policy::judge(payload, self.host) {
            Ok(judgement) => {
                let hints = Hints { cluster, rbac, workload: self.workload };
                for finding in &judgement.findings {
                    let hint = hints.about(finding)?;
                    answer.judgement.findings.push(Finding { hint, ..Finding::from(finding) });
                }
                answer.repaired_pod = judgement.repaired_pod;
            }
            Err(unreadable) => {
                answer.judgement.fault = Some(self.in_the_authors_terms(&unreadable))
            }
        }
        Ok(answer)
    }

    /// The policy speaks of a request, which the author of a manifest never wrote.
    fn in_the_authors_terms(&self, Unreadable { path, reason, .. }: &Unreadable) -> String {
        let path = path.trim_start_matches("request.object.");
        let path = match (self.workload.pod_to_apply(), path.strip_prefix("spec.template")) {
            (Some(pointer), Some(inner)) => format!("{}{inner}", pointer.replace('/', ".")),
            _ => path.to_owned(),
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

impl PolicyReply {
    fn with_changes_to(self, pod: &Value) -> Result<Judgement> {
        let Some(repaired) = self.repaired_pod else { return Ok(self.judgement) };
        let changes = changes::between(pod, &serde_json::from_str(repaired.get())?);
        Ok(Judgement { changes, repaired_pod: Some(repaired), ..self.judgement })
    }
}
