//! The checks that only `podcreds` runs, a file each.

mod field_misplaced;
mod hook_order;
pub mod pod_stuck;
mod token_unused;

use anyhow::Result;
use pod_credentials_policy::{CHECKS, Check, Defect, Inspection, Kind};
use serde_json::{Value, json};

use super::{
    cluster::Cluster,
    inventory::{Listed, Rbac, Workload},
    judge::{Judge, pulls::PULL_DENIED},
};
use crate::report::{Finding, JudgedObject, Verdict};

type Find = fn(&Manifest) -> Vec<Defect>;

const OF_MANIFESTS: [(Check, Find); 3] = [
    (field_misplaced::CHECK, field_misplaced::check),
    (hook_order::CHECK, hook_order::check),
    (token_unused::CHECK, token_unused::check),
];

/// The module's checks and those of `podcreds`, in the order of their ids.
pub fn all() -> Vec<Check> {
    let own = OF_MANIFESTS.iter().map(|(check, _)| check).chain([&PULL_DENIED, &pod_stuck::CHECK]);
    let mut all: Vec<Check> = CHECKS.iter().chain(own).copied().collect();
    all.sort_by_key(|check| check.id);
    all
}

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
    Ok(OF_MANIFESTS
        .iter()
        .flat_map(|(check, find)| findings(check, pod, || find(&manifest)))
        .collect())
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
    let findings = findings(&field_misplaced::CHECK, &pod, || defects);
    (!findings.is_empty()).then(|| JudgedObject {
        identity: identity.clone(),
        place: listed.origin.place.clone(),
        verdict: Verdict::of(&findings),
        state: None,
        findings,
        changes: Vec::new(),
    })
}

fn findings(check: &Check, pod: &Inspection, find: impl FnOnce() -> Vec<Defect>) -> Vec<Finding> {
    let defects = if pod.ignores(check) { Vec::new() } else { find() };
    defects.into_iter().filter_map(|defect| pod.finding(check, defect)).map(Finding::from).collect()
}
