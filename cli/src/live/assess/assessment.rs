//! One workload's state, from the three stages together.

use std::{cell::LazyCell, collections::HashSet};

use serde::Serialize;

use super::{
    blockers::{Blockers, cause_of},
    causes::{self, Evidence},
    changes::LivePod,
    fixes::{Succession, for_a_controllers_secret, for_an_immutable_secret},
    health::{Health, Symptom},
    next_pods::{self, NextPod, Source},
    stale,
    view::{ClusterView, SharedFacts},
};
use crate::{
    evaluate::{checks, judge::PodFacts},
    inventory::{OwnerTree, Workload},
    report::{Cause, RunState},
};

pub struct Assessment {
    pub state: State,
    pub health: Health,
    /// The symptoms of the gravest kind that its pods show, since those must be fixed first.
    pub problems: Vec<Problem>,
    /// What would keep one of its next pods from starting.
    pub blockers: Vec<Cause>,
    /// Whatever else is wrong with its templates and pods.
    pub remarks: Vec<Cause>,
    /// What each of its next pods needs.
    pub next_pods: Vec<SharedFacts>,
    /// Something that it needs could not be read.
    pub is_unsure: bool,
}

/// A graver state compares as less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// A pod cannot be created, scheduled or started, or keeps crashing.
    Stuck,
    /// None is stuck, but a new pod would not start.
    Doomed,
    Unready,
    Failed,
    /// The workload runs, with a token that is dead.
    Stale,
    /// The workload shows no fault, but not all could be read.
    Unknown,
    Starting,
    Healthy,
}

#[derive(Clone, Serialize)]
pub struct Problem {
    pub symptom: Option<Symptom>,
    pub causes: Vec<Cause>,
}

/// The tree is one of the view's, or is made of their members.
pub fn assess(view: &ClusterView, tree: &OwnerTree) -> Assessment {
    let health = Health::of(tree, &view.workloads, &view.events);
    let (trouble, symptoms) = gravest_symptoms(&health);
    let explain = |(member, symptom): (usize, &Symptom)| Problem::of(view, tree, member, symptom);
    let problems: Vec<Problem> = symptoms.into_iter().map(explain).collect();

    let sources = next_pods::sources(view, tree).into_iter();
    let next_pods: Vec<NextPod> = sources.filter_map(|source| NextPod::of(view, source)).collect();
    let (mut blockers, mut remarks, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
    for next in &next_pods {
        let found = Blockers::of(view, tree, next);
        let causes =
            found.causes.into_iter().map(|cause| with_its_source(view, tree, next.source, cause));
        blockers.extend(
            causes.map(|cause| for_an_immutable_secret(view, &tree.identity.namespace, cause)),
        );
        remarks.extend(found.unneeded_losses);
        doubts.extend(found.doubts);
    }
    if blockers.is_empty() {
        blockers.extend(failure_of_the_last_run(view, tree, &health));
    }
    remarks.extend(remarks_on(view, tree));

    // A doubt matters only if nothing else settles the answer.
    if trouble == Some(State::Stuck) || !blockers.is_empty() {
        doubts.clear();
    }
    let is_unsure = !doubts.is_empty()
        || next_pods.iter().any(|next| next.facts.as_ref().as_ref().is_ok_and(PodFacts::is_unsure));
    doubts.into_iter().for_each(|doubt| view.judge().cluster.note_error(doubt));

    let states = [
        trouble,
        (!blockers.is_empty()).then_some(State::Doomed),
        is_unsure.then_some(State::Unknown),
        (health.running() < health.live().max(wanted_pods(view, tree))).then_some(State::Starting),
    ];
    Assessment {
        state: states.into_iter().flatten().min().unwrap_or(State::Healthy),
        health,
        problems,
        blockers: each_once(blockers),
        remarks: each_once(remarks),
        next_pods: next_pods.into_iter().map(|next| next.facts).collect(),
        is_unsure,
    }
}

impl Assessment {
    /// Adds the tokens and variables that its pods hold from before a change. They keep no pod from
    /// starting, and finding them takes a look at every replica.
    pub fn with_stale_credentials(mut self, view: &ClusterView, tree: &OwnerTree) -> Self {
        let mut found = Vec::new();
        for member in tree.members.iter().copied() {
            let workload = &view.workloads[member];
            if workload.is_a_pod()
                && !workload.is_past
                && let Ok(facts) = &*view.facts_of(member)
            {
                let pod =
                    LivePod { cluster: view.judge().cluster, pod: workload, needs: &facts.needs };
                let succession = || Succession::of(view, tree, member);
                found.extend(stale::dead_token(pod, succession));
                found.extend(stale::outdated_secrets(pod, succession));
            }
        }
        let (dead_tokens, others): (Vec<Cause>, _) =
            each_once(found).into_iter().partition(|one| one.blames_credentials);
        self.remarks.splice(..0, others);
        if !dead_tokens.is_empty() && self.state > State::Stale {
            self.state = State::Stale;
            self.problems.push(Problem { symptom: None, causes: dead_tokens });
        } else {
            self.remarks.splice(..0, dead_tokens);
        }
        self
    }

    /// Leads from each faulty Secret to the object for which a controller creates it.
    pub fn with_secret_creators(mut self, view: &ClusterView, tree: &OwnerTree) -> Self {
        let of_problems = self.problems.iter_mut().flat_map(|problem| &mut problem.causes);
        for cause in of_problems.chain(&mut self.blockers).chain(&mut self.remarks) {
            let better_fix = cause.better_fix.take();
            cause.better_fix = better_fix
                .or_else(|| for_a_controllers_secret(view, &tree.identity.namespace, cause));
        }
        self
    }

    /// The state in the words of `scan` and `watch`.
    pub fn run_state(&self) -> RunState {
        match self.state {
            State::Stuck => RunState::Broken,
            State::Doomed => RunState::Doomed,
            _ if self.health.running() > 0 => RunState::Running,
            _ => RunState::Idle,
        }
    }

    /// Whether its credentials break it now or doom it, and the cause that an alert names.
    pub fn credential_fault(&self) -> Option<(RunState, &Cause)> {
        let blames = |cause: &&Cause| cause.blames_credentials;
        if self.state != State::Stuck {
            return Some((RunState::Doomed, foremost(&self.blockers)?));
        }
        let blamed: Vec<&Cause> =
            self.problems.iter().flat_map(|problem| &problem.causes).filter(blames).collect();
        let blocker = foremost(self.blockers.iter().filter(blames));
        let is_a_blocker = |cause: &&Cause| {
            self.blockers.iter().any(|one| blames(&one) && one.culprit() == cause.culprit())
        };
        match foremost(blamed.iter().copied()) {
            None => Some((RunState::Doomed, blocker?)),
            // An alert lasts only as long as its labels do, so it keeps those that it had while doomed.
            Some(_) if blamed.iter().any(is_a_blocker) => Some((RunState::Broken, blocker?)),
            Some(cause) => Some((RunState::Broken, cause)),
        }
    }

    /// Why a pod is stuck, or why a doomed workload's last run failed. One for which credentials are
    /// to blame comes first.
    pub fn telling_symptom(&self) -> Option<&Symptom> {
        let blamed = self
            .problems
            .iter()
            .find(|one| one.causes.iter().any(|cause| cause.blames_credentials));
        match self.state {
            State::Stuck => blamed.or(self.problems.first())?.symptom.as_ref(),
            State::Doomed => blamed?.symptom.as_ref().filter(|symptom| symptom.is_of_a_gone_pod),
            _ => None,
        }
    }

    pub fn causes(&self) -> impl Iterator<Item = &Cause> {
        let of_problems = self.problems.iter().flat_map(|problem| &problem.causes);
        of_problems.chain(&self.blockers).chain(&self.remarks)
    }
}

impl Problem {
    fn of(view: &ClusterView, tree: &OwnerTree, member: usize, symptom: &Symptom) -> Self {
        let succession = Succession::of(view, tree, member);
        let facts = view.facts_of(member);
        let mut causes = match &*facts {
            Ok(facts) => causes::explain(symptom, &Evidence { view, tree, member, facts }),
            Err(unreadable) => {
                vec![Cause::plain(format!("Its spec cannot be read: {unreadable}."))]
            }
        };
        if causes.iter().all(|cause| succession.is_free_of(cause)) {
            causes.sort_by_key(|cause| cause.secret.is_none());
            causes.truncate(1);
        }
        let is_the_only_cause = causes.len() == 1;
        let causes = causes.into_iter().map(|cause| succession.advise(cause, is_the_only_cause));
        Problem { symptom: Some(symptom.clone()), causes: causes.collect() }
    }
}

/// Each symptom comes with the position of the member that shows it.
fn gravest_symptoms(health: &Health) -> (Option<State>, Vec<(usize, &Symptom)>) {
    let kinds = [
        (State::Stuck, health.distinct_obstacles()),
        (State::Unready, health.distinct_unreadiness()),
        (State::Failed, Vec::from_iter(health.last_failure())),
    ];
    let gravest = kinds.into_iter().find(|(_, symptoms)| !symptoms.is_empty());
    gravest.map_or((None, Vec::new()), |(state, symptoms)| (Some(state), symptoms))
}

/// A fault that is not in the workload's own template would otherwise be sought there in vain.
fn with_its_source(view: &ClusterView, tree: &OwnerTree, source: Source, cause: Cause) -> Cause {
    let is_the_outermost = |member: usize| view.workloads[member].owner_position.is_none();
    let place = match source {
        Source::Template(member)
            if !is_the_outermost(member) && *view.workloads[member].identity() != tree.identity =>
        {
            let identity = view.workloads[member].identity();
            format!(
                "{} {} still makes pods from an earlier template.",
                identity.kind, identity.name
            )
        }
        Source::KeptRevision(_) => {
            "The pods below the partition come from an earlier template.".to_owned()
        }
        _ => return cause,
    };
    let reasons: Vec<String> = [place].into_iter().chain(cause.reason).collect();
    Cause { reason: Some(reasons.join(" ")), ..cause }
}

/// A CronJob's next run will end as its last one did, unless something has changed since.
fn failure_of_the_last_run(view: &ClusterView, tree: &OwnerTree, health: &Health) -> Option<Cause> {
    if tree.identity.kind != "CronJob" {
        return None;
    }
    let (member, symptom) =
        health.last_failed_run().filter(|(_, symptom)| !symptom.stage.has_run())?;
    let succession = Succession::of(view, tree, member);
    let mut causes = Problem::of(view, tree, member, symptom).causes;
    causes.retain(|cause| cause.blames_credentials && !succession.is_free_of(cause));
    foremost(&causes).cloned()
}

/// The findings of its templates and pods that the settings do not ignore.
fn remarks_on(view: &ClusterView, tree: &OwnerTree) -> Vec<Cause> {
    let mut remarks = Vec::new();
    for member in view.distinct_members(tree) {
        let facts = view.facts_of(member);
        let Ok(facts) = &*facts else { continue };
        let is_ignored =
            |id| checks::named(id).is_some_and(|check| facts.needs.actions.ignores(check));
        let succession = LazyCell::new(|| Succession::of(view, tree, member));
        let findings =
            facts.findings().filter(|one| !one.repeats_an_error && !is_ignored(one.check));
        remarks.extend(
            findings.map(|finding| succession.advise(cause_of(finding, &facts.needs), false)),
        );
    }
    remarks
}

/// Gives zero for a kind that has no `replicas`.
fn wanted_pods(view: &ClusterView, tree: &OwnerTree) -> usize {
    let root = tree.among(&view.workloads).find(|member| *member.identity() == tree.identity);
    let replicas = root.and_then(|root: &Workload| root.at("/spec/replicas").as_u64());
    replicas.and_then(|count| count.try_into().ok()).unwrap_or(0)
}

/// A Secret comes before an image. The order is fixed, so that each round names the same cause.
fn foremost<'a>(causes: impl IntoIterator<Item = &'a Cause>) -> Option<&'a Cause> {
    causes.into_iter().min_by_key(|cause| {
        (cause.secret.is_none(), cause.check.is_none(), cause.check, cause.culprit())
    })
}

fn each_once(mut causes: Vec<Cause>) -> Vec<Cause> {
    let mut seen = HashSet::new();
    causes.retain(|cause| seen.insert((cause.check, cause.subject.clone())));
    causes
}
