//! The checks that only `podcreds` runs, and its part of those that the module has, a file each.

mod field_misplaced;
mod hook_order;
pub mod no_longer_checked;
mod optional_references;
pub mod pod_stuck;
mod provider_class;
pub mod pull_secret_unattached;
mod service_account_unbound;
mod token_likely_needed;
mod token_unused;

use std::collections::HashSet;

use pod_credentials_policy::{Actions, CHECKS, Check, CheckId, Defect, Inspection, Kind};
use serde_json::Value;

use super::{
    judge::{Judge, pulls::PULL_DENIED},
    whole::CheckContext,
};
use crate::{
    inventory::{Form, Key, Listed, Workload, provider_classes::mounted_by},
    report::{Finding, JudgedObject},
};

type Find = fn(&Manifest) -> Vec<Defect>;

static OWN: [Check; 6] = [
    field_misplaced::CHECK,
    hook_order::CHECK,
    service_account_unbound::CHECK,
    token_unused::CHECK,
    PULL_DENIED,
    pod_stuck::CHECK,
];

/// Each sees the findings of those before it.
const OF_MANIFESTS: [(CheckId, Find); 9] = [
    (CheckId::SecretMissing, optional_references::absent_secrets),
    (CheckId::SecretKeyMissing, optional_references::absent_keys),
    (CheckId::SecretMissing, provider_class::check),
    (CheckId::FieldMisplaced, field_misplaced::check),
    (CheckId::PullSecretUnattached, pull_secret_unattached::check),
    (CheckId::TokenLikelyNeeded, token_likely_needed::check),
    (CheckId::HookOrder, hook_order::check),
    (CheckId::ServiceAccountUnbound, service_account_unbound::check),
    (CheckId::TokenUnused, token_unused::check),
];

/// The module's checks and those of `podcreds`, in the order of their ids.
pub fn all() -> Vec<Check> {
    let mut all: Vec<Check> = CHECKS.iter().chain(&OWN).copied().collect();
    all.sort_by_key(|check| check.id);
    all
}

/// A workload that is yet to be applied.
struct Manifest<'a> {
    workload: &'a Workload,
    namespace: &'a str,
    object: &'a Value,
    /// The JSON pointer to its pod or template.
    pointer: &'a str,
    pod: &'a Inspection,
    findings: &'a [Finding],
    context: &'a CheckContext<'a>,
}

impl Manifest<'_> {
    fn key<'a>(&'a self, kind: Kind, name: &'a str) -> Key<'a> {
        Key { kind, namespace: self.namespace, name }
    }

    /// Each of its volumes of the Secrets Store CSI driver, with the name of its class.
    fn mounted_classes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.object.pointer(self.pointer).into_iter().flat_map(mounted_by)
    }

    fn has_a_finding_of(&self, checks: &[CheckId]) -> bool {
        self.findings.iter().any(|finding| checks.contains(&finding.check))
    }
}

/// Adds to the policy's findings. One about the same subject takes the place of the policy's.
pub fn add_to(
    findings: &mut Vec<Finding>,
    context: &CheckContext,
    workload: &Workload,
    pod: &Inspection,
) {
    let namespace = &workload.origin.identity.namespace;
    // The policy did not judge these, so none of its findings could silence one of these checks.
    if workload.is_past || workload.repeats_its_owner {
        return;
    }
    if let Form::Stored(_) = workload.form {
        let secret_for = |image: &_| context.secret_for(image, namespace);
        let find = || pull_secret_unattached::defects(&context.judge, pod, findings, secret_for);
        return findings.extend(verdicts(CheckId::PullSecretUnattached, &pod.actions, find));
    }
    let Some(pointer) = workload.form.pod_to_apply() else { return };
    let object = &workload.at("");
    for (id, find) in OF_MANIFESTS {
        let manifest = Manifest { workload, namespace, object, pointer, pod, findings, context };
        let new = verdicts(id, &pod.actions, || find(&manifest));
        let replaced: HashSet<_> = new.iter().map(Finding::gist).collect();
        findings.retain(|old| !replaced.contains(&old.gist()));
        findings.extend(new);
    }
}

/// A Secret or an account is reported only if it has a finding.
pub fn of_credential(judge: &Judge, listed: &Listed) -> Option<JudgedObject> {
    let object = serde_json::from_str(&listed.credential.as_ref()?.json).ok()?;
    let identity = &listed.origin.identity;
    let key = Key { kind: listed.kind, namespace: &identity.namespace, name: &identity.name };
    let (defects, account) = match listed.kind {
        Kind::Secret if judge.cluster.is_assumed(key) => return None,
        Kind::Secret => (field_misplaced::in_secret(&object), "default"),
        Kind::ServiceAccount => (field_misplaced::in_account(&object), identity.name.as_str()),
    };
    if defects.is_empty() {
        return None;
    }
    let actions = judge.policy.settings.actions_for(&identity.namespace, account);
    listed.origin.judged(verdicts(CheckId::FieldMisplaced, &actions, || defects))
}

/// The check of this id, whether the module runs it or only `podcreds` does.
pub fn named(id: CheckId) -> Option<&'static Check> {
    Check::of(id).or_else(|| OWN.iter().find(|check| check.id == id))
}

/// `find` is not called if the check is ignored.
pub fn verdicts(
    id: CheckId,
    actions: &Actions,
    find: impl FnOnce() -> Vec<Defect>,
) -> Vec<Finding> {
    let Some(check) = named(id).filter(|check| !actions.ignores(check)) else { return Vec::new() };
    find()
        .into_iter()
        .filter_map(|defect| actions.finding(check, defect))
        .map(Finding::from)
        .collect()
}
