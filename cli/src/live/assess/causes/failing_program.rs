//! Why a program that did start crashes, or is not ready. Only its log could say for sure.

use pod_credentials_policy::{CheckId, REPAIRS_ANNOTATION, Subject, repairs_in};

use super::{Evidence, Explanation, or_else};
use crate::{
    evaluate::judge::hints::TOKEN_TAKERS,
    inventory::rbac::Grantee,
    json::{annotation, text_at},
    live::assess::{health::Symptom, times::DeadToken},
};

/// With these a container starts, and its program then lacks what it needs.
const PROGRAM_CHECKS: [CheckId; 10] = [
    CheckId::CloudIdentityInactive,
    CheckId::SecretEnvNewline,
    CheckId::SecretEnvOrder,
    CheckId::SecretEnvShadowed,
    CheckId::SecretFileMissing,
    CheckId::SecretFileUnreadable,
    CheckId::TokenIncomplete,
    CheckId::TokenLikelyNeeded,
    CheckId::TokenMissing,
    CheckId::TokenSecretInvalid,
];

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    let likely =
        |cause: Explanation| Explanation { message: format!("Likely: {}", cause.message), ..cause };
    let dead_token = dead_token(evidence).filter(|cause| cause.blames_credentials);
    let suspects = absent_token(evidence).into_iter().chain(dead_token);
    let suspects =
        suspects.chain(evidence.of_checks(&PROGRAM_CHECKS)).chain(outdated_secrets(evidence));
    let pod = text_at(&evidence.json, "/metadata/name").unwrap_or("POD");
    let mut logs = vec!["kubectl", "logs", "-n", evidence.namespace, pod];
    logs.extend(symptom.container.iter().flat_map(|container| ["-c", container]));
    let logs = shlex::try_join(logs).unwrap_or_default();
    let otherwise = Explanation::plain(format!("Nothing points to credentials. Run: {logs}"));
    or_else(suspects.map(likely).collect(), otherwise)
}

fn absent_token(Evidence { judge, namespace, json, pod, .. }: &Evidence) -> Option<Explanation> {
    if pod.finds_a_token {
        return None;
    }
    let mut repairs = repairs_in(annotation(json, REPAIRS_ANNOTATION).unwrap_or_default());
    if repairs.any(|check| TOKEN_TAKERS.contains(&check)) {
        return Some(Explanation::blame(format!(
            "The pod has no token, since the policy took its token away (see its annotation \
             {REPAIRS_ANNOTATION}). If it calls the API, list it under tokens.required."
        )));
    }
    let binding = judge.rbac.bindings_to(&Grantee::account(namespace, &pod.account)).first()?;
    let who = if json["spec"]["automountServiceAccountToken"] == false { "pod" } else { "account" };
    Some(Explanation::blame(format!(
        "{binding} gives rights to ServiceAccount {:?}, but the pod has no token: the {who} turns \
         automountServiceAccountToken off. Set it to true in the pod's spec.",
        pod.account
    )))
}

/// It blames credentials only while the kubelet cannot have renewed the token.
pub fn dead_token(evidence: &Evidence) -> Option<Explanation> {
    let DeadToken { account_created, may_be_renewed } = evidence.live_pod().dead_token()?;
    let subject = Subject::account(&evidence.pod.account);
    let start = format!("{subject} was made anew at {account_created}, after the pod");
    let explanation = match may_be_renewed {
        false => Explanation::blame(format!(
            "{start}, whose token is therefore dead and gets 401 until the kubelet renews it. Delete the pod."
        )),
        true => Explanation::plain(format!(
            "{start}. A program that has not read its token since holds a dead one, and gets 401: \
             then delete the pod."
        )),
    };
    Some(Explanation { subject: Some(subject), ..explanation })
}

pub fn outdated_secrets(evidence: &Evidence) -> Vec<Explanation> {
    let describe = |(name, changed)| {
        let subject = Subject::secret(name);
        let message = format!(
            "{subject} changed at {changed}, after the pod read it into variables. Restart the \
             pod to give it the new values."
        );
        Explanation { subject: Some(subject), ..Explanation::plain(message) }
    };
    evidence.live_pod().outdated_secrets(|_| true).into_iter().map(describe).collect()
}
