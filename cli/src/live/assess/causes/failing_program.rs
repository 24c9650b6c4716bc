//! Why a program that did start crashes, or is not ready. Only its log could say for sure.

use pod_credentials_policy::{Impact, REPAIRS_ANNOTATION, repairs_in};

use super::evidence::{Evidence, or_else};
use crate::{
    evaluate::judge::hints::TOKEN_TAKERS,
    inventory::rbac::Grantee,
    live::{
        assess::{changes::LivePod, fixes::Succession, health::Symptom, stale},
        bindings::takes_a_token_to_use,
    },
    report::Cause,
    words::command,
};

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Cause> {
    let Evidence { view, tree, member, facts } = *evidence;
    let pod =
        LivePod { cluster: evidence.cluster(), pod: evidence.workload(), needs: &facts.needs };
    let succession = || Succession::of(view, tree, member);
    let mut suspects = Vec::from_iter(absent_token(evidence));
    suspects.extend(stale::dead_token(pod, succession).filter(|cause| cause.blames_credentials));
    suspects.extend(evidence.causes(|finding| finding.impact == Impact::BreaksProgram));
    suspects.extend(stale::outdated_secrets(pod, succession));
    let likely = |cause: Cause| Cause { problem: format!("Likely: {}", cause.problem), ..cause };

    let mut logs = vec!["kubectl", "logs", "-n", evidence.namespace(), &pod.pod.identity().name];
    logs.extend(symptom.container.iter().flat_map(|container| ["-c", container]));
    let otherwise = Cause::plain(format!("Nothing points to credentials. Run: {}", command(logs)));
    or_else(suspects.into_iter().map(likely).collect(), otherwise)
}

fn absent_token(evidence: &Evidence) -> Option<Cause> {
    let (pod, needs, namespace) =
        (evidence.workload(), &evidence.facts.needs, evidence.namespace());
    if needs.finds_a_token {
        return None;
    }
    let annotations = pod.at("/metadata/annotations");
    let mut repairs = repairs_in(annotations[REPAIRS_ANNOTATION].as_str().unwrap_or_default());
    if repairs.any(|check| TOKEN_TAKERS.contains(&check)) {
        return Some(Cause::blame(format!(
            "The pod has no token, since the policy took its token away (see its annotation \
             {REPAIRS_ANNOTATION}). If it calls the API, list it under tokens.required."
        )));
    }
    let (api, rbac) = (&evidence.view.session.api, &evidence.view.bindings(namespace)?.rbac);
    let mut bindings = rbac.bindings_to(&Grantee::account(namespace, &needs.account)).iter();
    let binding = bindings.find(|binding| takes_a_token_to_use(api, binding))?;
    let who = if pod.at("/spec/automountServiceAccountToken") == false { "pod" } else { "account" };
    // A watcher reads no bindings, and all commands must give one answer. So this blames nothing.
    Some(Cause::plain(format!(
        "{binding} gives rights to ServiceAccount {:?}, but the pod has no token: the {who} turns \
         automountServiceAccountToken off. Set it to true in the pod's spec.",
        needs.account
    )))
}
