//! What the chart's modes would answer if a workload's pods were created again.

use anyhow::{Context, Result};
use pod_credentials_policy::{CheckId, Finding, Kind, Outcome, PodKind, api_server};
use serde_json::{Value, json};

use super::profile::WorkloadProfile;
use crate::{
    evaluate::cluster::{Cluster, Presence},
    input,
    inventory::{Key, Workload},
    json::tree_at,
};

const MODES: &str = include_str!("../../../../../charts/pod-credentials/modes.yaml");
/// The policy knows a controller's pod by its owner, so one user serves for all requests.
const PERSON: &str = "podcreds";

pub struct Installs {
    modes: Value,
}

/// The findings that refuse a pod, change it, or forbid its token.
#[derive(Default)]
pub struct Answers {
    pub enforced: Vec<Finding>,
    pub hardened: Vec<Finding>,
    /// Why the policy cannot read one of the pods.
    pub fault: Option<String>,
}

impl Installs {
    pub fn of_the_chart() -> Result<Self> {
        let modes = input::parse(MODES.as_bytes());
        Ok(Installs { modes: modes.context("the chart's modes.yaml cannot be read")? })
    }

    /// A restart needs no question of its own: an update is not refused for what the old template
    /// had too, so it comes down to the new pods.
    pub fn ask(&self, cluster: &Cluster, proposed: &Value, profile: &WorkloadProfile) -> Answers {
        let namespace = &profile.identity.namespace;
        let [enforce, hardened] = ["enforce", "hardened"].map(|mode| self.settings(mode, proposed));
        let mut answers = Answers::default();
        for pod in profile.members.iter().filter_map(|member| next_pod(cluster, member)) {
            let request = serde_json::to_string(&PodKind::POD.request(namespace, PERSON, &pod));
            let request = request.unwrap_or_default();
            for (settings, kept) in
                [(&enforce, &mut answers.enforced), (&hardened, &mut answers.hardened)]
            {
                let payload = format!(r#"{{"request":{request},"settings":{settings}}}"#);
                match pod_credentials_policy::judge(payload.as_bytes(), cluster) {
                    Ok(judgement) => keep_what_matters(kept, judgement.findings),
                    Err(unreadable) => answers.fault = Some(unreadable.to_string()),
                }
            }
        }
        answers
    }

    /// The settings that the chart would install, in JSON.
    fn settings(&self, mode: &str, proposed: &Value) -> String {
        // With Kubewarden's cache, the policy would judge each pod that it changes a second time.
        let mut settings = json!({"cache": false});
        for layer in [&self.modes[mode]["defaults"], proposed, &self.modes[mode]["fixed"]] {
            overlay(&mut settings, layer);
        }
        settings.to_string()
    }
}

/// Maps are merged and all else is replaced, as by Helm's `mergeOverwrite`.
fn overlay(base: &mut Value, top: &Value) {
    match (base, top) {
        (Value::Object(base), Value::Object(top)) => {
            for (key, value) in top {
                overlay(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, top) => *base = top.clone(),
    }
}

/// The Pod that would be made from a template, or in a pod's place, as the policy would get it.
fn next_pod(cluster: &Cluster, member: &Workload) -> Option<Value> {
    let identity = &member.origin.identity;
    let mut source = tree_at(member.current_pod()?, "");
    let mut take = |field| source.get_mut(field).map(Value::take).unwrap_or_default();
    let mut metadata = match take("metadata") {
        Value::Object(metadata) => metadata,
        _ => serde_json::Map::new(),
    };
    // Under its own name, it would find its own Secrets left from an earlier pod.
    metadata.remove("name");
    if identity.kind != PodKind::POD.name {
        let owner = json!({"kind": identity.kind, "name": identity.name, "controller": true});
        metadata.insert("ownerReferences".to_owned(), json!([owner]));
    }
    let mut pod = Value::from_iter([("metadata", metadata.into()), ("spec", take("spec"))]);

    let name = api_server::account_name(&pod);
    let key = Key { kind: Kind::ServiceAccount, namespace: &identity.namespace, name };
    if let Presence::Present(account) = cluster.state_of(key)
        && let Ok(account) = serde_json::from_str(&account)
    {
        api_server::admit(&mut pod, &account);
    }
    Some(pod)
}

/// Replicas repeat each other's findings, which are kept once.
fn keep_what_matters(kept: &mut Vec<Finding>, findings: Vec<Finding>) {
    let matters = |one: &Finding| {
        matches!(one.outcome, Outcome::Rejected | Outcome::Repaired)
            || one.check == CheckId::TokenForbidden
    };
    for finding in findings.into_iter().filter(matters) {
        let is_the_same = |old: &Finding| {
            (old.check, old.outcome) == (finding.check, finding.outcome)
                && old.problem == finding.problem
        };
        if !kept.iter().any(is_the_same) {
            kept.push(finding);
        }
    }
}
