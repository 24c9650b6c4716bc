//! Judging a whole inventory, with each workload reported once.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, value::to_raw_value};

use crate::{
    cluster::Cluster,
    engine::Engine,
    input::settings::Settings,
    inventory::{Inventory, Subject},
    judge::{Judge, Judgement},
    kinds,
    live::Live,
    report::{Finding, Identity, Object, Problem, Report, Summary, Verdict},
};

/// More than Kubernetes' own controllers ever stack up. It ends a cycle of owners.
const MOST_OWNERS: usize = 8;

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
    for (identity, members) in families(&mut subjects)? {
        let place = subjects[members[0]].place.clone();
        let mut object = Object {
            identity,
            place,
            verdict: Verdict::Accepted,
            findings: vec![],
            changes: vec![],
        };
        let (mut seen, mut is_readable) = (HashSet::new(), false);
        for subject in members.iter().map(|member| &subjects[*member]) {
            let Judgement { findings, changes, fault } = judge.judge(subject)?;
            progress.inc(1);
            if let Some(fault) = fault {
                errors.push(problem(subject, &fault));
                continue;
            }
            is_readable = true;
            let is_owned = subject.identity != object.identity;
            let seen_in = || format!("{} {}", subject.identity.kind, subject.identity.name);
            let new: Vec<Finding> =
                findings.into_iter().filter(|finding| !seen.contains(&gist(finding))).collect();
            seen.extend(new.iter().map(gist));
            object.findings.extend(
                new.into_iter()
                    .map(|finding| Finding { seen_in: is_owned.then(seen_in), ..finding }),
            );
            if object.changes.is_empty() {
                object.changes = changes;
            }
        }
        object.verdict = Verdict::of(&object.findings);
        objects.extend(is_readable.then_some(object));
    }
    notes.extend(judge.cluster.take_notes());
    Ok(Report { summary: Summary::of(&objects), objects, errors, notes })
}

/// Each workload with the positions of itself, which comes first, and of all that it owns. Pods
/// whose owner was not read, such as a custom resource, are gathered under that owner's name.
fn families(subjects: &mut [Subject]) -> Result<Vec<(Identity, Vec<usize>)>> {
    let positions: HashMap<Identity, usize> =
        subjects.iter().map(|subject| subject.identity.clone()).zip(0..).collect();
    let owner = |member: &usize| positions.get(subjects[*member].owner.as_ref()?).copied();
    let mut families: Vec<(Identity, Vec<usize>)> = Vec::new();
    let (mut by_head, mut orphans) = (HashMap::new(), Vec::new());
    for member in 0..subjects.len() {
        let top = std::iter::successors(Some(member), owner).take(MOST_OWNERS).last();
        let top = top.unwrap_or(member);
        let (head, identity) = match &subjects[top] {
            Subject { owner: Some(owner), identity, .. } if identity.kind == kinds::POD.name => {
                (None, owner)
            }
            Subject { owner, identity, .. } => {
                orphans.extend((top == member && owner.is_some()).then_some(top));
                (Some(top), identity)
            }
        };
        let family = *by_head.entry((head, identity)).or_insert(families.len());
        if family == families.len() {
            families.push((identity.clone(), Vec::new()));
        }
        let members = &mut families[family].1;
        members.insert(if head == Some(member) { 0 } else { members.len() }, member);
    }
    orphans.into_iter().try_for_each(|orphan| disown(&mut subjects[orphan]))?;
    Ok(families)
}

/// The policy leaves a ReplicaSet or Job to its owner, but that was not read. A ReplicaSet that is
/// scaled to zero is only history.
fn disown(subject: &mut Subject) -> Result<()> {
    let mut object: Value = serde_json::from_str(subject.json.get())?;
    if object["spec"]["replicas"] != 0 {
        object["metadata"]["ownerReferences"].take();
        subject.json = to_raw_value(&object)?;
    }
    Ok(())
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
