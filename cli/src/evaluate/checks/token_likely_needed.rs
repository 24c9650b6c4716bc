//! The module goes by what a pod shows. Here it is the rights of its account that show a need.

use pod_credentials_policy::{CheckId, Defect, Subject};

use super::Manifest;
use crate::inventory::rbac::Binding;

/// Each says more about the pod's token.
const TOKEN_FAULTS: [CheckId; 6] = [
    CheckId::TokenMissing,
    CheckId::TokenLikelyNeeded,
    CheckId::TokenIncomplete,
    CheckId::TokenSecretInvalid,
    CheckId::ServiceAccountMissing,
    CheckId::FieldMisplaced,
];

pub fn check(manifest: &Manifest) -> Vec<Defect> {
    let Manifest { namespace, pod, context, .. } = manifest;
    let has_a_token = || pod.finds_a_token || context.has_a_token_of(namespace, &pod.account);
    if pod.may_not_have_a_token
        || manifest.has_a_finding_of(&TOKEN_FAULTS)
        || context.bindings_of(namespace, &pod.account).is_empty()
        || has_a_token()
    {
        return Vec::new();
    }
    let grants_something = |binding: &&Binding| {
        context.judge.cluster.inventories().any(|build| build.rbac.rights(binding).calls_the_api)
    };
    let Some(binding) =
        context.bindings_of(namespace, &pod.account).into_iter().find(grants_something)
    else {
        return Vec::new();
    };
    let subject = Subject::account(&pod.account);
    let problem = format!(
        "{binding} gives {subject} the rights of {}, but none of its pods has a token to use them with.",
        binding.role()
    );
    let fix = "Set automountServiceAccountToken: true on the pod, or remove the binding.";
    vec![Defect::new(subject, problem, fix)]
}
