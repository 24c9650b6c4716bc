//! The pods and workloads among the users.

use pod_credentials_policy::Inspection;

use super::{
    Use,
    wanted::{INHERITS, PULLS, Wanted},
};
use crate::{evaluate::judge::Judge, inventory::Workload, live::assess::changes::LivePod};

/// Each way once. One that only an old revision has comes last.
pub fn uses_by<'a>(
    judge: &Judge,
    wanted: &Wanted,
    members: impl Iterator<Item = &'a Workload>,
) -> Vec<Use> {
    let (mut current, mut old) = (Vec::new(), Vec::new());
    for member in members {
        // A rollback would bring an old revision's template back.
        let is_old =
            member.is_past && member.owner.as_ref().is_some_and(|owner| owner.kind == "Deployment");
        let pod = if is_old { member.pod() } else { member.current_pod() };
        let Some(needs) = pod.and_then(|pod| judge.inspect(&member.identity().namespace, pod))
        else {
            continue;
        };
        let uses = uses_in(judge, wanted, member, &needs);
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
fn uses_in(judge: &Judge, wanted: &Wanted, member: &Workload, needs: &Inspection) -> Vec<Use> {
    let (cluster, namespace) = (judge.cluster, &member.identity().namespace);
    let uses = wanted.uses_in(cluster, namespace, needs, &[]);
    if uses.is_empty() || !member.is_a_pod() {
        return uses;
    }
    let is_wanted = |name: &str| wanted.use_of(cluster, namespace, name, Use::plain("")).is_some();
    let outdated = LivePod { cluster, pod: member, needs }.outdated_secrets(is_wanted);
    wanted.uses_in(
        cluster,
        namespace,
        needs,
        &Vec::from_iter(outdated.iter().map(|(name, _)| *name)),
    )
}
