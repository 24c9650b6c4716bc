//! Which of the evidence explains a symptom.

mod evidence;
mod failed_pull;
mod failing_program;
mod unmet_reference;

use pod_credentials_policy::{CheckId, Kind};

pub use self::{
    evidence::{Evidence, Explanation},
    failing_program::{dead_token, outdated_secrets},
};
use super::{
    health::{Stage, Symptom},
    wordings,
};
use crate::{evaluate::cluster::Presence, inventory::Key};

const NOT_ABOUT_CREDENTIALS: &str = "This is not about credentials";
const UNKNOWN: &str =
    "podcreds does not know these words, and cannot tell if they are about credentials.";
const VALUE_CHECKS: [CheckId; 2] = [CheckId::SecretEnvBinary, CheckId::SecretEnvInvalid];

/// Gives at least one explanation, if only that it has none.
pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    let other_cause = wordings::other_cause(&symptom.reason, &symptom.message);
    let causes = match symptom.stage {
        Stage::Creation => refused_creation(&symptom.message, evidence),
        Stage::SetUp | Stage::Config => unmet_reference::explain(&symptom.message, evidence),
        Stage::Pull => {
            return or_else(failed_pull::explain(symptom, evidence), Explanation::plain(UNKNOWN));
        }
        Stage::Start | Stage::Scheduling | Stage::Ended if other_cause.is_some() => Vec::new(),
        Stage::Start => evidence.of_checks(&VALUE_CHECKS),
        Stage::Crash | Stage::Readiness => failing_program::explain(symptom, evidence),
        Stage::Scheduling => Vec::new(),
        Stage::Ended => ended_without_a_word(evidence),
    };
    or_else(causes, other_cause.map_or(Explanation::plain(UNKNOWN), another_cause))
}

fn or_else(causes: Vec<Explanation>, otherwise: Explanation) -> Vec<Explanation> {
    if causes.is_empty() { vec![otherwise] } else { causes }
}

fn another_cause(words: &str) -> Explanation {
    Explanation::plain(format!("{NOT_ABOUT_CREDENTIALS}: {words}."))
}

/// A deadline takes the pods away, and with them what they waited for.
fn ended_without_a_word(evidence: &Evidence) -> Vec<Explanation> {
    let stoppers = evidence.findings.iter().filter(|finding| finding.stops_a_start);
    let advice =
        if evidence.judge.registries.is_some() { "" } else { " Use --pull to try its logins." };
    let unknown = format!("Nothing is left that says why, and no check finds a fault.{advice}");
    or_else(stoppers.cloned().collect(), Explanation::plain(unknown))
}

fn refused_creation(message: &str, evidence: &Evidence) -> Vec<Explanation> {
    let named =
        CheckId::ALL.iter().copied().filter(|check| message.contains(&format!("[{check}]")));
    let named: Vec<CheckId> = named.collect();
    if let Some(first) = named.first() {
        let refusal = format!("The policy refuses its pods. Run: podcreds explain {first}");
        [vec![Explanation::blame(refusal)], evidence.of_checks(&named)].concat()
    } else if message.contains("error looking up service account") {
        absent_account(evidence)
    } else if message.contains("is not allowed because service account") {
        vec![Explanation::blame(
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
        Presence::Present(_) => Explanation::plain(format!(
            "ServiceAccount {name:?} exists now, and Kubernetes tries again by itself."
        )),
        _ => Explanation::blame(format!("ServiceAccount {name:?} does not exist: create it.")),
    };
    or_else(evidence.of_checks(&[CheckId::ServiceAccountMissing]), otherwise)
}
