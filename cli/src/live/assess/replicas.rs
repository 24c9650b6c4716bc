//! Telling the pods that are alike, so that only one of them is put to the policy.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;

use crate::inventory::{ObjectText, OwnerTree, Workload};

/// These say where a pod runs, and no check reads them.
const PLACEMENT: [&str; 3] = ["affinity", "hostname", "nodeName"];
/// The API server names each pod's token volume so, with five random characters after it.
const TOKEN_VOLUME: &str = "kube-api-access-";
const RANDOM_END: usize = 5;

/// Each member from which containers may yet be started, with the first member that is like it.
pub fn with_their_first_replicas(tree: &OwnerTree, workloads: &[Workload]) -> Vec<(usize, usize)> {
    let mut firsts = HashMap::new();
    let mut first_like = |member: usize| {
        let workload = &workloads[member];
        match workload.owner_position {
            Some(owner) if workload.repeats_its_owner => owner,
            _ if workload.is_a_pod()
                && let Some(likeness) = likeness(&workload.json) =>
            {
                *firsts.entry((&workload.owner, likeness)).or_insert(member)
            }
            _ => member,
        }
    };
    let current = tree.members.iter().filter(|member| !workloads[**member].is_past);
    current.map(|member| (*member, first_like(*member))).collect()
}

/// A pod's labels and spec, without what differs from one replica to the next.
fn likeness(pod: &ObjectText) -> Option<String> {
    let mut spec: BTreeMap<&str, &RawValue> = serde_json::from_str(pod.at("/spec")?).ok()?;
    spec.retain(|field, _| !PLACEMENT.contains(field));
    let spec = serde_json::to_string(&spec).ok()?;
    let mut pieces = spec.split(TOKEN_VOLUME);
    let mut likeness = pod.at("/metadata/labels").unwrap_or_default().to_owned();
    likeness.extend(pieces.next());
    likeness.extend(pieces.map(|piece| piece.get(RANDOM_END..).unwrap_or(piece)));
    Some(likeness)
}
