//! `why`: what is wrong with one pod or workload, in a few lines.

pub mod command;
mod members;
mod text;

use anyhow::Result;
use pod_credentials_policy::PodKind;
use serde::Serialize;

use self::members::Members;
use super::target::Target;
use crate::{
    evaluate::judge::Judge,
    inventory::Workload,
    live::{
        assess::{
            causes,
            causes::{Evidence, Explanation},
            health::{Events, Health, PodState, Stage, Symptom, one_of_each},
            outlook::{ClusterLogins, Outlook, pattern_among},
        },
        bindings::Bindings,
        session::{Session, SettingsSource},
        snapshot::Snapshot,
    },
    report::Identity,
    threads,
};

#[derive(Serialize)]
pub struct Diagnosis {
    #[serde(flatten)]
    pub identity: Identity,
    pub state: Condition,
    /// It continues a sentence that begins with the object.
    pub summary: String,
    pub problems: Vec<Problem>,
    /// Findings that explain no problem.
    pub also: Vec<Explanation>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Stuck,
    Unready,
    Failed,
    /// It has no trouble now, but would not start again.
    Doomed,
    /// It runs, with a token that is dead.
    Stale,
    Starting,
    /// It shows no fault, but not all could be read.
    Unknown,
    Healthy,
}

#[derive(Serialize)]
pub struct Problem {
    pub symptom: Option<Symptom>,
    pub causes: Vec<Explanation>,
}

impl Diagnosis {
    pub fn of(session: &Session, target: &Target) -> Result<Self> {
        let Session { api, namespace, settings_source, .. } = session;
        let Snapshot { workloads, mut errors } = Snapshot::take(api, Some(namespace))?;
        let members = Members::find(&workloads, namespace, target, &errors)?;
        let events = Events::new(api);
        let health = Health::of(&members.all, &events);
        let (trouble, symptoms) = symptoms(&health).unzip();
        let symptoms = symptoms.unwrap_or_default();

        let may_be_the_token = symptoms.iter().any(|(_, symptom)| symptom.stage.has_run());
        let bindings = may_be_the_token.then(|| Bindings::read(api, Some(namespace)));
        let judge = session.judge();
        let judge = &Judge { rbac: bindings.as_ref().map_or(judge.rbac, |own| &own.rbac), ..judge };
        let explain = |(member, symptom): &(usize, &Symptom)| {
            Problem::of(judge, symptom, members.all[*member], &members)
        };
        let mut problems = symptoms.iter().map(explain).collect::<Result<Vec<_>>>()?;
        let mut also = remarks(judge, &members)?;

        let mut state = trouble;
        if state.is_none() {
            let logins = &ClusterLogins::new(*judge, [].into_iter(), Some(api.clone()));
            let is_repaired = session.expects_repairs();
            let stoppers =
                Outlook { judge, logins, is_repaired }.stoppers(&members.with_their_top())?;
            let dead_tokens =
                also.iter().filter(|one| one.check.is_none() && one.blames_credentials);
            let candidates =
                [(Condition::Doomed, stoppers), (Condition::Stale, dead_tokens.cloned().collect())];
            if let Some((condition, causes)) =
                candidates.into_iter().find(|(_, causes)| !causes.is_empty())
            {
                state = Some(condition);
                problems.push(Problem { symptom: None, causes });
            }
        }
        let told: Vec<&Explanation> = problems.iter().flat_map(|problem| &problem.causes).collect();
        also.retain(|remark| !told.iter().any(|cause| cause.is_about_the_same_as(remark)));

        let mut notes = Vec::from_iter(judge.cluster.notes().into_iter().map(|note| note.text));
        notes.extend(
            session
                .note_on_settings()
                .filter(|_| matches!(settings_source, SettingsSource::Installed(_))),
        );
        notes.extend(events.note().into_iter().chain(bindings.iter().flat_map(Bindings::notes)));
        // The role `view` may read no Secret. Where Kubernetes shows the trouble, that is enough.
        let refusals = if trouble.is_some() { judge.cluster.refusals() } else { Vec::new() };
        errors.extend(judge.cluster.errors().into_iter().filter(|error| !refusals.contains(error)));
        notes.extend(
            refusals
                .iter()
                .map(|error| format!("This rests on Kubernetes' words, as podcreds {error}.")),
        );
        session.sum_up(&mut errors);

        let state = state.unwrap_or(if !errors.is_empty() {
            Condition::Unknown
        } else if health.running() < health.live().max(members.wanted_pods()) {
            Condition::Starting
        } else {
            Condition::Healthy
        });
        let summary = summary(state, symptoms.first().map(|(_, symptom)| symptom.stage), &health);
        Ok(Diagnosis { identity: members.identity, state, summary, problems, also, notes, errors })
    }
}

impl Problem {
    fn of(judge: &Judge, symptom: &Symptom, member: &Workload, members: &Members) -> Result<Self> {
        let evidence = Evidence::of(judge, member)?;
        let mut causes = causes::explain(symptom, &evidence);
        let template = pattern_among(&members.with_their_top())
            .filter(|top| top.origin.identity.kind != PodKind::POD.name);
        if let Some(template) = template.filter(|top| top.origin.identity != member.origin.identity)
        {
            let new = Evidence::of(judge, template)?;
            if causes.iter().all(|cause| new.mends(cause, &evidence)) {
                causes.truncate(1);
                causes
                    .iter_mut()
                    .for_each(|cause| cause.message = only_the_old_one_is_wrong(member));
            }
        }
        Ok(Problem { symptom: Some(symptom.clone()), causes })
    }
}

fn only_the_old_one_is_wrong(member: &Workload) -> String {
    let Identity { kind, namespace, name } = &member.origin.identity;
    if kind != PodKind::POD.name {
        return format!(
            "That has been mended since {kind} {name} was made, so a new one will not have this fault."
        );
    }
    let command =
        shlex::try_join(["kubectl", "-n", namespace, "delete", "pod", name]).unwrap_or_default();
    format!(
        "Its template or account has been mended, and only the old pod is wrong: delete the pod. Run: {command}"
    )
}

/// Each symptom comes with the position of the member that shows it.
type Symptoms<'a> = Vec<(usize, &'a Symptom)>;

/// Gives only the symptoms of the gravest kind, since those must be cured first.
fn symptoms(health: &Health) -> Option<(Condition, Symptoms<'_>)> {
    let unready = health.pods.iter().filter_map(|pod| match &pod.state {
        PodState::Unready(symptom) => Some((pod.member, symptom)),
        _ => None,
    });
    let kinds = [
        (Condition::Stuck, health.distinct_obstacles()),
        (Condition::Unready, one_of_each(unready)),
        (Condition::Failed, Vec::from_iter(health.last_failure())),
    ];
    kinds.into_iter().find(|(_, symptoms)| !symptoms.is_empty())
}

/// The findings of all members, and the credentials that are newer than a pod, each once.
fn remarks(judge: &Judge, members: &Members) -> Result<Vec<Explanation>> {
    let of_each = threads::map(&members.all, |member| {
        if member.current_pod()?.is_none() {
            return anyhow::Ok(Vec::new());
        }
        let evidence = Evidence::of(judge, member)?;
        let outdated =
            causes::dead_token(&evidence).into_iter().chain(causes::outdated_secrets(&evidence));
        Ok(outdated.chain(evidence.findings.iter().cloned()).collect())
    });
    let mut remarks: Vec<Explanation> = Vec::new();
    for remark in of_each.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        if !remarks.iter().any(|told| told.is_about_the_same_as(&remark)) {
            remarks.push(remark);
        }
    }
    Ok(remarks)
}

fn summary(state: Condition, stage: Option<Stage>, health: &Health) -> String {
    let words = match (state, stage) {
        (Condition::Stuck, Some(Stage::Creation)) => "cannot create its pods",
        (Condition::Stuck, Some(Stage::Crash | Stage::Ended)) => "keeps crashing",
        (Condition::Stuck, _) => "cannot start",
        (Condition::Unready, _) => "runs, but is not ready",
        (Condition::Failed, _) => "has failed",
        (Condition::Doomed, _) => "has no trouble now, but would not start again on a fresh node",
        (Condition::Stale, _) => "runs, but its token is dead",
        (Condition::Starting, _) => "is starting",
        (Condition::Unknown, _) => "shows no fault, but could not be checked in full",
        (Condition::Healthy, _) => "is healthy",
    };
    match (health.running(), health.live()) {
        (_, 0) if matches!(state, Condition::Failed | Condition::Unknown) => format!("{words}."),
        (_, 0) => format!("{words}: it has no pods now."),
        (running, 1) => format!("{words}: {running} of 1 pod runs."),
        (running, live) => format!("{words}: {running} of {live} pods run."),
    }
}
