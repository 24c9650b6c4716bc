//! Judging each build of the input among the builds that vouch for it.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use serde_json::Value;

use super::{
    add_hints::add_hints,
    checks,
    checks::referrers,
    cluster::{Cluster, Neighbour},
    judge::{Judge, evaluate_all},
    whole::{CheckContext, Unapplied, UsageIndex},
};
use crate::{
    inventory::{
        Form, Inventory, OwnerTree,
        builds::{Alternatives, Build, Input, State},
        creators::Creators,
    },
    report::{Problem, Report, Summary},
};

pub struct Review<'a> {
    /// Its cluster has no input.
    judge: Judge<'a>,
    builds: Vec<Reviewed>,
    alternatives: Alternatives,
    guessed_namespace: Option<&'a str>,
}

struct Reviewed {
    inventory: Arc<Inventory>,
    trees: Vec<OwnerTree>,
    state: State,
    folder: Option<PathBuf>,
}

impl<'a> Review<'a> {
    /// It takes the input's errors and notes into the report.
    pub fn new(
        judge: Judge<'a>,
        input: Input,
        guessed_namespace: Option<&'a str>,
        report: &mut Report,
    ) -> Self {
        let Input { builds, charts, errors, notes } = input;
        report.errors.extend(errors);
        report.notes.extend(notes);
        (0..charts).for_each(|_| report.summary.leave_unchecked("Helm chart", false));
        let alternatives = Alternatives::among(&builds);
        let reviewed = |Build { mut inventory, state, folder, .. }| {
            let trees = OwnerTree::gather(&mut inventory.workloads);
            Reviewed { inventory: Arc::new(inventory), trees, state, folder }
        };
        Review {
            judge,
            builds: builds.into_iter().map(reviewed).collect(),
            alternatives,
            guessed_namespace,
        }
    }

    /// `then` follows each build, with that build's judge.
    pub fn run(
        &self,
        report: &mut Report,
        then: impl Fn(&Judge, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let positions = 0..self.builds.len();
        for (position, build) in
            self.builds.iter().enumerate().filter(|(_, build)| build.state != State::Unlisted)
        {
            let cluster = &self.cluster_of(position);
            let inspect = |namespace: &str, pod: &Value| {
                Judge { cluster, ..self.judge }.inspect(namespace, &pod.to_string())
            };
            _ = build.inventory.creators.set(Creators::find(&build.inventory, inspect));
        }
        let usages: Vec<UsageIndex> =
            positions.clone().map(|position| self.usage_of(position)).collect();
        for position in positions {
            match self.builds[position].state {
                State::Whole => self.judge_build(position, &usages, report, &then)?,
                State::Unbuilt => report.summary.leave_unchecked("kustomization", false),
                State::Failed | State::Unlisted => {}
            }
        }
        let is_nothing = report.summary.checked == 0 && report.summary.in_part.is_empty();
        if is_nothing && report.errors.is_empty() && !report.summary.unchecked.is_empty() {
            report.errors.push(nothing_checked(&report.summary));
        }
        Ok(())
    }

    fn cluster_of(&self, position: usize) -> Cluster {
        let neighbour = |other: usize| {
            let Reviewed { inventory, state, .. } = &self.builds[other];
            Neighbour { inventory: inventory.clone(), is_whole: *state == State::Whole }
        };
        let neighbours = self.alternatives.around(position).0.into_iter().map(neighbour).collect();
        self.judge.cluster.with_input(self.builds[position].inventory.clone(), neighbours)
    }

    /// Mere sources are not judged, so nothing is looked up or noted for them.
    fn usage_of(&self, position: usize) -> UsageIndex {
        let Reviewed { inventory, state, .. } = &self.builds[position];
        let cluster = &match state {
            State::Whole => self.cluster_of(position),
            _ => Cluster::default().with_input(inventory.clone(), Vec::new()),
        };
        UsageIndex::of(&Judge { cluster, ..self.judge }, inventory.clone(), &inventory.workloads)
    }

    fn judge_build(
        &self,
        position: usize,
        usages: &[UsageIndex],
        report: &mut Report,
        then: impl Fn(&Judge, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let Reviewed { inventory, trees, .. } = &self.builds[position];
        let (cluster, pods) = (&self.cluster_of(position), &usages[position].pods);
        let judge = Judge { cluster, rbac: &inventory.rbac, ..self.judge };
        let around = &self.context(position, judge, usages);
        let workloads = &inventory.workloads;

        // What was only guessed to be a pod, or is yet to be filled in, is no fault of the input.
        let is_unreadable = |tree: &&OwnerTree| {
            let (workload, pod) = (&workloads[tree.members[0]], &pods[tree.members[0]]);
            pod.is_none() && (workload.is_unfilled || matches!(workload.form, Form::Found(_)))
        };
        let (unreadable, readable): (Vec<&OwnerTree>, Vec<&OwnerTree>) =
            trees.iter().partition(is_unreadable);
        let readable: Vec<OwnerTree> = readable.into_iter().cloned().collect();
        let objects = evaluate_all(&judge, workloads, &readable, &mut report.errors, |member| {
            let mut judgement = judge.judge(&workloads[member])?;
            if let Some(pod) = &pods[member] {
                add_hints(&mut judgement, around, &workloads[member], pod);
                checks::add_to(&mut judgement.findings, around, &workloads[member], pod);
            }
            Ok(judgement)
        })?;
        let credentials = inventory
            .objects
            .all_listed()
            .iter()
            .filter_map(|one| checks::of_credential(&judge, one));
        let others = inventory.referrers.iter().filter_map(|one| referrers::judge(around, one));
        objects.into_iter().chain(credentials).chain(others).for_each(|object| report.add(object));

        let summary = &mut report.summary;
        unreadable.iter().for_each(|tree| summary.leave_unchecked(&tree.identity.kind, false));
        inventory
            .unchecked
            .iter()
            .for_each(|one| summary.leave_unchecked(&one.sort, one.is_a_referrer));
        inventory.referrers.iter().for_each(|one| summary.check_in_part(&one.origin.identity.kind));
        then(&judge, report)
    }

    fn context<'b>(
        &'b self,
        position: usize,
        judge: Judge<'b>,
        usages: &'b [UsageIndex],
    ) -> CheckContext<'b> {
        let (vouching, others) = self.alternatives.around(position);
        let usages = [position].into_iter().chain(vouching).map(|one| &usages[one]).collect();
        let unapplied = others.into_iter().map(|other| {
            let Reviewed { inventory, state, folder, .. } = &self.builds[other];
            Unapplied {
                inventory,
                folder: folder.as_deref(),
                is_unlisted: *state == State::Unlisted,
            }
        });
        CheckContext::new(judge, usages, unapplied.collect(), self.guessed_namespace)
    }
}

/// Exit code 0 would say that all is well.
fn nothing_checked(summary: &Summary) -> Problem {
    Problem::from(format!(
        "no pod could be checked: the input only leads to some ({}). Pipe in what they render, \
         from `helm template`, `kustomize build`, flate or flux-build",
        summary.unchecked
    ))
}
