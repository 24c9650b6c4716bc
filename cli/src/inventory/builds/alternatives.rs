//! Which builds never meet in one cluster, as staging and production do not.

use std::collections::{HashMap, HashSet};

use super::{Build, State};
use crate::{input::repository::Roots, report::Identity};

pub struct Alternatives {
    builds: Vec<Traits>,
    /// For each workload, the positions of the builds that hold it.
    holders: HashMap<Identity, Vec<usize>>,
}

struct Traits {
    workloads: HashSet<Identity>,
    roots: Roots,
    is_applied: bool,
}

impl Alternatives {
    pub fn among(builds: &[Build]) -> Self {
        let builds: Vec<Traits> = builds.iter().map(Traits::of).collect();
        let mut holders: HashMap<Identity, Vec<usize>> = HashMap::new();
        for (position, build) in builds.iter().enumerate() {
            for workload in &build.workloads {
                holders.entry(workload.clone()).or_default().push(position);
            }
        }
        Alternatives { builds, holders }
    }

    /// The positions of the other builds: those that vouch for this one's Secrets, and the rest.
    pub fn around(&self, position: usize) -> (Vec<usize>, Vec<usize>) {
        let own = &self.builds[position];
        let mut shares_a_workload = vec![false; self.builds.len()];
        for holder in own.workloads.iter().flat_map(|workload| &self.holders[workload]) {
            shares_a_workload[*holder] = true;
        }
        (0..self.builds.len()).filter(|other| *other != position).partition(|other| {
            let Traits { roots, is_applied, .. } = &self.builds[*other];
            let may_share_a_root =
                roots.is_empty() || own.roots.is_empty() || !roots.is_disjoint(&own.roots);
            *is_applied && may_share_a_root && !shares_a_workload[*other]
        })
    }
}

impl Traits {
    fn of(Build { inventory, roots, state, .. }: &Build) -> Self {
        let judged = inventory.workloads.iter().map(|workload| &workload.origin.identity);
        let unchecked = inventory.unchecked.iter().map(|object| &object.identity);
        Traits {
            workloads: judged.chain(unchecked).cloned().collect(),
            roots: roots.clone(),
            is_applied: *state != State::Unlisted,
        }
    }
}
