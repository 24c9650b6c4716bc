//! The checks that need the manifests, so that only `podcreds` has them. Their defaults and their
//! entries in the manual are in the policy's list, with all others.

mod field_misplaced;
mod hook_order;
mod token_unused;

use anyhow::Result;
use pod_credentials_policy::{Action, Inspection, Kind};
use serde_json::{Value, json};

use super::{
    cluster::Cluster,
    inventory::{Listed, Rbac, Workload},
    judge::{Defect, Judge, Weight},
};
use crate::report::{Finding, JudgedObject, Verdict};

type Check = fn(&Manifest) -> Vec<Defect>;

const CHECKS: [(&str, Check); 3] = [
    (field_misplaced::ID, field_misplaced::check),
    (hook_order::ID, hook_order::check),
    (token_unused::ID, token_unused::check),
];

/// A workload that is yet to be applied.
struct Manifest<'a> {
    workload: &'a Workload,
    object: &'a Value,
    /// The JSON pointer to its pod or template.
    pointer: &'a str,
    pod: &'a Inspection,
    cluster: &'a Cluster,
    rbac: &'a Rbac,
}

pub fn of_workload(judge: &Judge, workload: &Workload) -> Result<Vec<Finding>> {
    let Some(pointer) = workload.pod_to_apply() else { return Ok(Vec::new()) };
    let object = &workload.tree()?;
    let namespace = &workload.origin.identity.namespace;
    let Some(pod) = &object.pointer(pointer).and_then(|pod| judge.inspect(namespace, pod)) else {
        return Ok(Vec::new());
    };
    let manifest =
        Manifest { workload, object, pointer, pod, cluster: judge.cluster, rbac: judge.rbac };
    Ok(CHECKS.iter().flat_map(|(id, check)| findings(id, pod, || check(&manifest))).collect())
}

/// A Secret or an account is reported only if it has a finding.
pub fn of_credential(judge: &Judge, listed: &Listed) -> Option<JudgedObject> {
    let object = serde_json::from_str(&listed.credential.as_ref()?.json).ok()?;
    let identity = &listed.origin.identity;
    let (defects, account) = match listed.kind {
        Kind::Secret => (field_misplaced::in_secret(&object), ""),
        Kind::ServiceAccount => (field_misplaced::in_account(&object), identity.name.as_str()),
    };
    if defects.is_empty() {
        return None;
    }
    // Overrides choose pods, so it gets the action that a bare pod beside it would.
    let pod =
        judge.inspect(&identity.namespace, &json!({"spec": {"serviceAccountName": account}}))?;
    let findings = findings(field_misplaced::ID, &pod, || defects);
    (!findings.is_empty()).then(|| JudgedObject {
        identity: identity.clone(),
        place: listed.origin.place.clone(),
        verdict: Verdict::of(&findings),
        state: None,
        findings,
        changes: Vec::new(),
    })
}

fn findings(id: &str, pod: &Inspection, check: impl FnOnce() -> Vec<Defect>) -> Vec<Finding> {
    if pod.actions.get(id) == Some(&Action::Ignore) {
        return Vec::new();
    }
    check().into_iter().filter_map(|defect| defect.finding(id, Weight::Firm, pod)).collect()
}
