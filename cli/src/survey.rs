//! Judging a whole inventory, with each workload reported once.

use std::{collections::HashSet, sync::Arc};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use crate::{
    cluster::Cluster,
    engine::Engine,
    family::{Family, families},
    input::settings::Settings,
    inventory::{Inventory, Subject},
    judge::{Judge, Judgement},
    live::Live,
    report::{Finding, Identity, Object, Problem, Report, Summary, Verdict},
};

pub fn survey(
    inventory: Inventory,
    live: Option<Live>,
    engine: &Engine,
    settings: &Settings,
) -> Result<Report> {
    let Inventory { mut subjects, objects: input, mut errors, mut notes } = inventory;
    let progress = match live {
        Some(_) => ProgressBar::new(subjects.len() as u64).with_finish(ProgressFinish::AndClear),
        None => ProgressBar::hidden(),
    };
    let judge = Judge { cluster: Arc::new(Cluster::new(input, live)), engine, settings };
    let mut objects = Vec::new();
    for Family { identity, members } in families(&mut subjects)? {
        let mut judgements = Vec::new();
        for subject in members.iter().map(|member| &subjects[*member]) {
            match judge.judge(subject)? {
                Judgement { fault: Some(fault), .. } => errors.push(problem(subject, &fault)),
                judgement => judgements.push((subject, judgement)),
            }
            progress.inc(1);
        }
        objects.extend(combine(identity, judgements));
    }
    notes.extend(judge.cluster.take_notes());
    Ok(Report { summary: Summary::of(&objects), objects, errors, notes })
}

/// `None` if no member of the family could be read.
fn combine(identity: Identity, judgements: Vec<(&Subject, Judgement)>) -> Option<Object> {
    let place = judgements.first()?.0.place.clone();
    let (mut findings, mut changes, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for (Subject { identity: member, .. }, mut judgement) in judgements {
        judgement.findings.retain(|finding| !seen.contains(&gist(finding)));
        for mut finding in judgement.findings {
            seen.insert(gist(&finding));
            finding.seen_in =
                (*member != identity).then(|| format!("{} {}", member.kind, member.name));
            findings.push(finding);
        }
        if changes.is_empty() {
            changes = judgement.changes;
        }
    }
    Some(Object { identity, place, verdict: Verdict::of(&findings), findings, changes })
}

/// What stays the same from one replica to the next: not the cure, nor a random volume name.
fn gist(finding: &Finding) -> (String, String) {
    let problem = finding.message.split(". ").next().unwrap_or_default();
    let stable = problem.split("kube-api-access-").next().unwrap_or_default();
    (finding.check.clone(), stable.to_owned())
}

/// The policy speaks of a request, which the user never wrote.
fn problem(subject: &Subject, fault: &str) -> Problem {
    let reason = fault.split_once(": ").map_or(fault, |(_, reason)| reason);
    let reason = reason.trim_start_matches("request.object.").trim_end_matches('.');
    let hint =
        if reason.ends_with("a string") { " (numbers, y, n, on and off need quotes)" } else { "" };
    let message = format!("{}: {reason}{hint}", subject.identity);
    Problem { place: subject.place.clone(), message }
}
