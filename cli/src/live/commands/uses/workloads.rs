//! The pods and workloads among the users.

use pod_credentials_policy::Inspection;
use serde_json::Value;

use super::{
    Use,
    wanted::{INHERITS, PULLS, Wanted},
};
use crate::{
    evaluate::judge::Judge, inventory::Workload, json::entries, live::assess::times::LivePod,
};

/// Each way once. One that only an old revision has comes last.
pub fn uses_by<'a>(
    judge: &Judge,
    wanted: &Wanted,
    members: impl Iterator<Item = &'a Workload>,
) -> Vec<Use> {
    let (mut current, mut old) = (Vec::new(), Vec::new());
    for member in members {
        let namespace = &member.origin.identity.namespace;
        let (pod, is_old) = match member.current_pod() {
            Ok(Some(pod)) => (pod, false),
            _ if let Some(template) = old_revision(member) => (template, true),
            _ => continue,
        };
        let Some(needs) = judge.inspect(namespace, &pod) else { continue };
        let uses = uses_in(judge, wanted, namespace, &pod, &needs);
        if is_old { &mut old } else { &mut current }
            .extend(uses.into_iter().map(|way| Use { old_revision: is_old, ..way }));
    }

    let mut distinct: Vec<Use> = Vec::new();
    for new in current.into_iter().chain(old) {
        // A pod's copy of its account's list looks like a list of its own.
        let is_the_same = |known: &&mut Use| {
            (&known.how, &known.keys, known.optional) == (&new.how, &new.keys, new.optional)
                || (known.how == INHERITS && new.how == PULLS)
        };
        match distinct.iter_mut().find(is_the_same) {
            Some(known) => known.outdated |= new.outdated,
            None => distinct.push(new),
        }
    }
    distinct
}

/// Only the Secrets of a user are read, to learn when they changed.
fn uses_in(
    judge: &Judge,
    wanted: &Wanted,
    namespace: &str,
    json: &Value,
    needs: &Inspection,
) -> Vec<Use> {
    let cluster = judge.cluster;
    let uses = wanted.uses_in(cluster, namespace, needs, &[]);
    if uses.is_empty() || entries(&json["status"]["containerStatuses"]).next().is_none() {
        return uses;
    }
    let is_wanted = |name: &str| wanted.use_of(cluster, namespace, name, Use::plain("")).is_some();
    let outdated = LivePod { cluster, namespace, json, needs }.outdated_secrets(is_wanted);
    wanted.uses_in(
        cluster,
        namespace,
        needs,
        &Vec::from_iter(outdated.iter().map(|(name, _)| *name)),
    )
}

/// A rollback would bring its template back.
fn old_revision(member: &Workload) -> Option<Value> {
    let is_a_deployments = member.owner.as_ref().is_some_and(|owner| owner.kind == "Deployment");
    Some(member.tree().ok().filter(|_| is_a_deployments)?.pointer_mut("/spec/template")?.take())
}
