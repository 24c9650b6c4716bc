//! Gathering pods, ReplicaSets and Jobs under their owners.

use std::collections::HashMap;

use pod_credentials_policy::PodKind;

use super::Workload;
use crate::report::Identity;

/// More than Kubernetes' own controllers ever stack up. It ends a cycle of owners.
pub const MOST_OWNERS: usize = 8;

#[derive(Clone)]
pub struct Family {
    pub identity: Identity,
    /// Positions among the workloads. The workload itself comes first.
    pub members: Vec<usize>,
}

impl Family {
    pub fn among<'a>(&self, workloads: &'a [Workload]) -> impl Iterator<Item = &'a Workload> {
        self.members.iter().map(|member| &workloads[*member])
    }
}

/// Pods whose owner was not read, such as a custom resource, are gathered under that owner's name.
pub fn families(workloads: &mut [Workload]) -> Vec<Family> {
    let positions: HashMap<Identity, usize> =
        workloads.iter().map(|workload| workload.origin.identity.clone()).zip(0..).collect();
    for workload in workloads.iter_mut() {
        // A workload whose owner was not read stands for itself.
        if workload.origin.identity.kind != PodKind::POD.name {
            workload.owner.take_if(|owner| !positions.contains_key(owner));
        }
    }

    let owner = |member: &usize| positions.get(workloads[*member].owner.as_ref()?).copied();
    let mut families: Vec<Family> = Vec::new();
    // The position tells apart two manifests of one name.
    let mut by_head: HashMap<(Option<usize>, &Identity), usize> = HashMap::new();
    for member in 0..workloads.len() {
        let line = std::iter::successors(Some(member), owner);
        let top = line.take(MOST_OWNERS).last().unwrap_or(member);
        let (head, identity) = match &workloads[top].owner {
            Some(unread) => (None, unread),
            None => (Some(top), &workloads[top].origin.identity),
        };
        let family = *by_head.entry((head, identity)).or_insert_with(|| {
            families.push(Family { identity: identity.clone(), members: Vec::new() });
            families.len() - 1
        });
        let members = &mut families[family].members;
        members.insert(if head == Some(member) { 0 } else { members.len() }, member);
    }
    families
}
