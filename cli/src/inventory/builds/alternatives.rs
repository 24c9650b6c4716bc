//! Which builds never meet in one cluster, as staging and production do not.

use std::collections::{HashMap, HashSet};

use super::{Build, State};
use crate::report::Identity;

/// For each workload, the positions of the builds that hold it.
pub struct Alternatives(HashMap<Identity, Vec<usize>>);

impl Alternatives {
    pub fn among(builds: &[Build]) -> Self {
        let mut holders: HashMap<Identity, Vec<usize>> = HashMap::new();
        for (position, build) in builds.iter().enumerate().filter(|_| builds.len() > 1) {
            workloads_of(build)
                .for_each(|workload| holders.entry(workload.clone()).or_default().push(position));
        }
        Alternatives(holders)
    }

    /// The positions of the builds that hold one of this one's workloads too.
    pub fn sharing_with(&self, build: &Build) -> HashSet<usize> {
        workloads_of(build).filter_map(|workload| self.0.get(workload)).flatten().copied().collect()
    }
}

/// Two builds that one root applies are one cluster, even if they share a workload.
pub fn may_share_a_cluster(own: &Build, other: &Build, share_a_workload: bool) -> bool {
    let are_both_rooted = !own.roots.is_empty() && !other.roots.is_empty();
    other.state != State::Unlisted
        && if are_both_rooted { !own.roots.is_disjoint(&other.roots) } else { !share_a_workload }
}

fn workloads_of(Build { inventory, .. }: &Build) -> impl Iterator<Item = &Identity> {
    let judged = inventory.workloads.iter().map(|workload| &workload.origin.identity);
    judged.chain(inventory.unchecked.iter().map(|object| &object.identity))
}
