//! The object that is asked about, and all that it owns.

use std::{collections::HashSet, iter};

use anyhow::{Result, bail};

use crate::{
    inventory::{Workload, family::MOST_OWNERS},
    live::commands::target::Target,
    report::Identity,
};

/// Names that differ in more characters are not offered.
const NEAR: usize = 2;

pub struct Members<'a> {
    pub identity: Identity,
    /// Owners come before what they own.
    pub all: Vec<&'a Workload>,
    /// The outermost of its own owners, if one was read.
    top: Option<&'a Workload>,
}

impl<'a> Members<'a> {
    /// It may be of a kind that was not listed, if it owns something that was.
    pub fn find(
        workloads: &'a [Workload],
        namespace: &str,
        target: &Target,
        list_errors: &[String],
    ) -> Result<Self> {
        let own = workloads.iter().map(|workload| &workload.origin.identity);
        let known = own.chain(workloads.iter().filter_map(|workload| workload.owner.as_ref()));
        let is_target = |one: &&Identity| one.name == target.name && target.is_of_kind(&one.kind);
        let Some(identity) = known.clone().find(is_target) else {
            if !list_errors.is_empty() {
                bail!("{target} was not found: {}", list_errors.join("; "));
            }
            let distances =
                known.map(|one| (strsim::damerau_levenshtein(&one.name, &target.name), one));
            let nearest =
                distances.filter(|(distance, _)| *distance <= NEAR).min_by_key(|pair| pair.0);
            let offer = nearest.map(|(_, one)| format!(", but there is {} {}", one.kind, one.name));
            bail!("there is no {target} in namespace {namespace}{}", offer.unwrap_or_default());
        };

        let (mut owners, mut all) = (HashSet::from([identity]), Vec::new());
        for workload in workloads {
            let is_owned = workload.owner.as_ref().is_some_and(|owner| owners.contains(owner));
            if is_owned || workload.origin.identity == *identity {
                owners.insert(&workload.origin.identity);
                all.push(workload);
            }
        }
        let owner_of = |member: &&Workload| {
            workloads.iter().find(|owner| Some(&owner.origin.identity) == member.owner.as_ref())
        };
        let top =
            iter::successors(all.first().and_then(owner_of), owner_of).take(MOST_OWNERS).last();
        Ok(Members { identity: identity.clone(), all, top })
    }

    /// New pods are made from the outermost template, whichever member is asked about.
    pub fn with_their_top(&self) -> Vec<&'a Workload> {
        self.top.into_iter().chain(self.all.iter().copied()).collect()
    }

    /// Gives zero for a kind that has no `replicas`.
    pub fn wanted_pods(&self) -> usize {
        let head = self.all.iter().find(|member| member.origin.identity == self.identity);
        let replicas = head.and_then(|head| head.tree().ok()?["spec"]["replicas"].as_u64());
        replicas.and_then(|count| count.try_into().ok()).unwrap_or(0)
    }
}
