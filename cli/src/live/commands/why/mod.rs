//! `why`: what is wrong with one pod or workload, in a few lines.

pub mod command;
mod diagnosis;
mod text;

use std::collections::HashSet;

use anyhow::{Result, bail};

use self::diagnosis::Diagnosis;
use super::target::Target;
use crate::{
    inventory::{OwnerTree, Workload},
    live::{
        assess::{ClusterView, Reach, State, assess},
        session::Session,
        snapshot::{OldRevisions, Snapshot},
    },
    report::Identity,
};

/// Names that differ in more characters are not offered.
const NEAR: usize = 2;

fn diagnose(session: &Session, target: &Target) -> Result<Diagnosis> {
    let Session { api, namespace, .. } = session;
    let Snapshot { mut workloads, mut errors } =
        Snapshot::take(api, Some(namespace), OldRevisions::Kept)?;
    let mut trees = OwnerTree::gather(&mut workloads);
    let Some(identity) =
        known_among(&workloads).find(|one| one.name == target.name && target.is_of_kind(&one.kind))
    else {
        if !errors.is_empty() {
            bail!("{target} was not found: {}", errors.join("; "));
        }
        bail!("there is no {target} in namespace {namespace}{}", offer(&workloads, target));
    };
    let tree = OwnerTree::under(identity, &workloads);
    let members: HashSet<&usize> = tree.members.iter().collect();
    trees.retain(|whole| whole.members.iter().any(|member| members.contains(member)));
    let view = &ClusterView::load(session, workloads, trees, Reach::BindingsAndOtherPods)?;
    let assessment = assess(view, &tree).with_stale_credentials(view, &tree);

    let cluster = view.judge().cluster;
    // The role `view` may read no Secret. Where Kubernetes shows the trouble, that is enough.
    let has_a_symptom = assessment.problems.iter().any(|problem| problem.symptom.is_some());
    let refusals = if has_a_symptom { cluster.refusals() } else { Vec::new() };
    errors.extend(cluster.errors().into_iter().filter(|error| !refusals.contains(error)));
    session.sum_up(&mut errors);
    let diagnosis = Diagnosis::of(tree.identity, assessment, !errors.is_empty());

    let mut notes = Vec::from_iter(cluster.notes().into_iter().map(|note| note.text));
    notes.extend(view.notes());
    notes.extend(
        refusals
            .iter()
            .map(|error| format!("This rests on Kubernetes' words, as podcreds {error}.")),
    );
    if diagnosis.state >= State::Starting {
        notes.extend(session.note_on_untried_credentials());
    }
    Ok(Diagnosis { notes, errors, ..diagnosis })
}

/// The workloads, and their owners of any kind.
fn known_among(workloads: &[Workload]) -> impl Iterator<Item = &Identity> {
    let owners = workloads.iter().filter_map(|workload| workload.owner.as_ref());
    workloads.iter().map(Workload::identity).chain(owners)
}

/// The end of a sentence that names a workload with nearly that name, or nothing.
fn offer(workloads: &[Workload], target: &Target) -> String {
    let distances = known_among(workloads)
        .map(|one| (strsim::damerau_levenshtein(&one.name, &target.name), one));
    let nearest = distances.filter(|(distance, _)| *distance <= NEAR).min_by_key(|pair| pair.0);
    nearest.map(|(_, one)| format!(", but there is {} {}", one.kind, one.name)).unwrap_or_default()
}
