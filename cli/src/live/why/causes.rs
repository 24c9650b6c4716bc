//! Which of the evidence explains a symptom.

use pod_credentials_policy::{CheckId, Kind, REPAIRS_ANNOTATION, repairs_in};

use super::{Evidence, Explanation, failed_pull};
use crate::{
    json::{annotation, text_at},
    live::health::{Stage, Symptom},
    workloads::{cluster::Presence, inventory::Key, judge::hints::TOKEN_TAKERS},
};

pub const NOT_ABOUT_CREDENTIALS: &str = "This is not about credentials.";

const ACCOUNT_CHECKS: [CheckId; 1] = [CheckId::ServiceAccountMissing];
const SECRET_CHECKS: [CheckId; 4] = [
    CheckId::SecretKeyMissing,
    CheckId::SecretMissing,
    CheckId::SecretTerminating,
    CheckId::TokenSecretInvalid,
];
const VALUE_CHECKS: [CheckId; 2] = [CheckId::SecretEnvBinary, CheckId::SecretEnvInvalid];
/// With these a container starts, and its program then lacks what it needs.
const PROGRAM_CHECKS: [CheckId; 9] = [
    CheckId::CloudIdentityInactive,
    CheckId::SecretEnvNewline,
    CheckId::SecretEnvOrder,
    CheckId::SecretFileMissing,
    CheckId::SecretFileUnreadable,
    CheckId::TokenIncomplete,
    CheckId::TokenLikelyNeeded,
    CheckId::TokenMissing,
    CheckId::TokenSecretInvalid,
];

/// Gives at least one explanation, if only that credentials are not to blame.
pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    let causes = match symptom.stage {
        Stage::Creation => refused_creation(&symptom.message, evidence),
        Stage::SetUp | Stage::Config => unmet_reference(&symptom.message, evidence),
        Stage::Pull => failed_pull::explain(symptom, evidence),
        Stage::Start => evidence.of_checks(&VALUE_CHECKS),
        Stage::Crash | Stage::Readiness => failing_program(symptom, evidence),
        Stage::Scheduling | Stage::Ended => Vec::new(),
    };
    or_else(causes, NOT_ABOUT_CREDENTIALS)
}

pub fn or_else(causes: Vec<Explanation>, otherwise: impl Into<String>) -> Vec<Explanation> {
    if causes.is_empty() { vec![Explanation::plain(otherwise)] } else { causes }
}

fn refused_creation(message: &str, evidence: &Evidence) -> Vec<Explanation> {
    let named =
        CheckId::ALL.iter().copied().filter(|check| message.contains(&format!("[{check}]")));
    let named: Vec<CheckId> = named.collect();
    if let Some(first) = named.first() {
        let refusal = format!("The policy refuses its pods. Run: podcreds explain {first}");
        [vec![Explanation::plain(refusal)], evidence.of_checks(&named)].concat()
    } else if message.contains("error looking up service account") {
        absent_account(evidence)
    } else if message.contains("is not allowed because service account") {
        vec![Explanation::plain(
            "Its account has kubernetes.io/enforce-mountable-secrets, and does not list that \
             Secret.",
        )]
    } else {
        Vec::new()
    }
}

fn absent_account(evidence: &Evidence) -> Vec<Explanation> {
    let (namespace, name) = (evidence.namespace, evidence.pod.account.as_str());
    let otherwise = match evidence.judge.cluster.state_of(Key {
        kind: Kind::ServiceAccount,
        namespace,
        name,
    }) {
        Presence::Present(_) => "exists now, and Kubernetes tries again by itself",
        _ => "does not exist: create it",
    };
    or_else(evidence.of_checks(&ACCOUNT_CHECKS), format!("ServiceAccount {name:?} {otherwise}."))
}

fn unmet_reference(message: &str, evidence: &Evidence) -> Vec<Explanation> {
    if message.contains("failed to fetch token: serviceaccounts") {
        return absent_account(evidence);
    }
    let namespace = evidence.namespace;
    let is_named = |name: &str| {
        let wordings = [format!("secret {name:?}"), format!("secrets {name:?}")];
        wordings.iter().any(|words| message.contains(words))
            || message.ends_with(&format!("Secret {namespace}/{name}"))
    };
    // For a volume's absent key, the kubelet names only the volume.
    let lacks_a_key = message.contains("non-existent secret key");
    let references = evidence.pod.references.iter();
    let Some(reference) = references.into_iter().find(|reference| {
        is_named(&reference.secret)
            || (lacks_a_key
                && message.contains(&format!("volume {:?}", reference.named_by.name))
                && reference.keys.iter().any(|key| message.ends_with(&format!(": {key}"))))
    }) else {
        let is_from_a_store = message.contains("secrets store");
        let store =
            "The secrets store's driver cannot fill the volume: see its SecretProviderClass.";
        return Vec::from_iter(is_from_a_store.then(|| Explanation::plain(store)));
    };

    let name = reference.secret.as_str();
    let mut findings = evidence.of_checks(&SECRET_CHECKS);
    findings.retain(|finding| finding.subject.as_ref().is_some_and(|subject| subject.name == name));
    let otherwise =
        match evidence.judge.cluster.state_of(Key { kind: Kind::Secret, namespace, name }) {
            Presence::Present(_) => "is in order now, and the kubelet tries again by itself",
            Presence::Missing => "does not exist: create it",
            Presence::Expected(_) | Presence::Unreadable(_) => "is at fault, and could not be read",
        };
    or_else(findings, format!("Secret {name:?} {otherwise}."))
}

/// Only its log could say for sure.
fn failing_program(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    let likely =
        |cause: Explanation| Explanation { message: format!("Likely: {}", cause.message), ..cause };
    let suspects = absent_token(evidence).into_iter().chain(evidence.of_checks(&PROGRAM_CHECKS));
    let pod = text_at(&evidence.json, "/metadata/name").unwrap_or("POD");
    let mut logs = vec!["kubectl", "logs", "-n", evidence.namespace, pod];
    logs.extend(symptom.container.iter().flat_map(|container| ["-c", container]));
    let logs = shlex::try_join(logs).unwrap_or_default();
    or_else(suspects.map(likely).collect(), format!("Nothing points to credentials. Run: {logs}"))
}

fn absent_token(Evidence { judge, namespace, json, pod, .. }: &Evidence) -> Option<Explanation> {
    if pod.finds_a_token {
        return None;
    }
    let mut repairs = repairs_in(annotation(json, REPAIRS_ANNOTATION).unwrap_or_default());
    if repairs.any(|check| TOKEN_TAKERS.contains(&check)) {
        return Some(Explanation::plain(format!(
            "The pod has no token, since the policy took its token away (see its annotation \
             {REPAIRS_ANNOTATION}). If it calls the API, list it under tokens.required."
        )));
    }
    let binding = judge.rbac.bindings_of(namespace, &pod.account).next()?;
    let who = if json["spec"]["automountServiceAccountToken"] == false { "pod" } else { "account" };
    Some(Explanation::plain(format!(
        "{binding} gives rights to ServiceAccount {:?}, but the pod has no token: the {who} turns \
         automountServiceAccountToken off. Set it to true in the pod's spec.",
        pod.account
    )))
}
