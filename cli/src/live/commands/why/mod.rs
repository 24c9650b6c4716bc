//! `why`: what is wrong with one pod, workload or other object, in a few lines.

pub mod command;
mod diagnosis;
mod managed;
mod object;
mod text;

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use pod_credentials_policy::{Kind, PodKind};

use self::{
    diagnosis::Diagnosis,
    managed::{Managed, manager_of},
    object::{Lookup, Object},
};
use super::target::Target;
use crate::{
    inventory::{OwnerTree, Workload},
    knowledge::managers::{self, HELM_RELEASE},
    live::{
        api::Filter,
        assess::{ClusterView, Reach, State, assess},
        session::Session,
        snapshot::{OldRevisions, Snapshot},
    },
    report::Identity,
    words::command,
};

/// Names that differ in more characters are not offered.
const NEAR: usize = 2;

fn diagnose(session: &Session, target: &Target) -> Result<Diagnosis> {
    let Session { api, namespace, .. } = session;
    if [Kind::Secret, Kind::ServiceAccount].iter().any(|kind| target.is_of_kind(kind.name())) {
        let uses = command(["podcreds", "uses", &target.to_string(), "-n", namespace]);
        bail!("{target} has no pods of its own. To see which use it, run: {uses}");
    }
    if target.is_of_kind("helm") {
        let release = Identity {
            kind: HELM_RELEASE.to_owned(),
            namespace: namespace.clone(),
            name: target.name.clone(),
        };
        let diagnosis = of_a_manager(
            session,
            Managed::by_a_helm_release(&release),
            Diagnosis::of_no_pods(release),
        )?;
        ensure!(
            !diagnosis.parts.is_empty() || !diagnosis.errors.is_empty(),
            "no workload in namespace {namespace} is of the Helm release {:?}",
            target.name
        );
        return Ok(diagnosis);
    }
    let is_built_in = PodKind::ALL
        .iter()
        .any(|kind| target.is_of_kind(kind.name) && target.may_be_of_group(kind.group));
    let lookup = if is_built_in { Lookup::default() } else { Lookup::of(api, namespace, target) };
    match &lookup.object {
        Some(manager) if managers::is_a_manager(&manager.group, &manager.identity.kind) => {
            let own = Diagnosis::of_no_pods(manager.identity.clone()).with_the_status_of(manager);
            of_a_manager(session, Managed::by(api, manager), own)
        }
        _ => of_an_object(session, target, lookup),
    }
}

fn of_an_object(session: &Session, target: &Target, lookup: Lookup) -> Result<Diagnosis> {
    let Session { api, namespace, .. } = session;
    let Snapshot { mut workloads, errors } =
        Snapshot::take(api, Some(namespace), OldRevisions::Kept)?;
    let mut trees = OwnerTree::gather(&mut workloads);
    let is_meant = |one: &&Identity| {
        one.name == target.name
            && (target.is_of_kind(&one.kind) || lookup.kinds.contains(&one.kind))
    };
    let Some(identity) = known_among(&workloads).find(is_meant) else {
        let errors =
            Vec::from_iter(errors.into_iter().chain(lookup.error.map(|error| error.to_string())));
        return match lookup.object {
            Some(object) => of_an_object_without_pods(&object, errors),
            None if !errors.is_empty() => bail!("{target} was not found: {}", errors.join("; ")),
            None => {
                bail!("there is no {target} in namespace {namespace}{}", offer(&workloads, target))
            }
        };
    };
    let tree = OwnerTree::under(identity, &workloads);
    let members: HashSet<&usize> = tree.members.iter().collect();
    trees.retain(|whole| whole.members.iter().any(|member| members.contains(member)));
    let view = &ClusterView::load(session, workloads, trees, Reach::RelatedAndOtherPods)?;

    let mut diagnosis = of_a_tree(view, &tree);
    if let Some(object) = &lookup.object {
        diagnosis = diagnosis.with_the_status_of(object);
    }
    diagnosis.notes.extend(
        lookup.error.map(|error| format!("The status of {} was not read: {error}.", tree.identity)),
    );
    Ok(with_notes_and_errors(diagnosis, view, errors))
}

fn of_an_object_without_pods(object: &Object, errors: Vec<String>) -> Result<Diagnosis> {
    let diagnosis = Diagnosis::of_no_pods(object.identity.clone()).with_the_status_of(object);
    ensure!(
        diagnosis.has_a_status,
        "{} has no pods, and no status that says how it is doing",
        object.identity
    );
    Ok(diagnosis.with_errors(errors))
}

/// `own` is what the manager's status says.
fn of_a_manager(session: &Session, managed: Managed, own: Diagnosis) -> Result<Diagnosis> {
    let (mut workloads, mut errors) = (Vec::new(), managed.errors.clone());
    for namespace in &managed.namespaces {
        match Snapshot::list(&session.api, Some(namespace), Filter::All, OldRevisions::Kept) {
            Ok(snapshot) => {
                workloads.extend(snapshot.workloads);
                errors.extend(snapshot.errors);
            }
            Err(error) => errors.push(error.to_string()),
        }
    }
    let mut trees = OwnerTree::gather(&mut workloads);
    trees.retain(|tree| managed.includes(tree, &workloads));
    let view = &ClusterView::load(session, workloads, trees, Reach::RelatedAndOtherPods)?;

    let of_a_status =
        |inner: &Object| Diagnosis::of_no_pods(inner.identity.clone()).with_the_status_of(inner);
    let inner =
        managed.inner_managers.iter().map(of_a_status).filter(|one| !one.problems.is_empty());
    let parts = inner.chain(view.trees.iter().map(|tree| of_a_tree(view, tree)));
    Ok(with_notes_and_errors(own.with_parts(parts.collect(), view.trees.len()), view, errors))
}

fn of_a_tree(view: &ClusterView, tree: &OwnerTree) -> Diagnosis {
    let assessment =
        assess(view, tree).with_stale_credentials(view, tree).with_secret_creators(view, tree);
    Diagnosis {
        managed_by: manager_of(tree, &view.workloads),
        ..Diagnosis::of(tree.identity.clone(), assessment)
    }
}

fn with_notes_and_errors(
    mut diagnosis: Diagnosis,
    view: &ClusterView,
    mut errors: Vec<String>,
) -> Diagnosis {
    let cluster = view.judge().cluster;
    // The role `view` may read no Secret. Where Kubernetes shows the trouble, that is enough.
    let refusals = if diagnosis.has_a_symptom() { cluster.refusals() } else { Vec::new() };
    errors.extend(cluster.errors().into_iter().filter(|error| !refusals.contains(error)));
    view.session.sum_up(&mut errors);
    diagnosis = diagnosis.with_errors(errors);

    let notes = &mut diagnosis.notes;
    notes.extend(cluster.notes().into_iter().map(|note| note.text).chain(view.notes()));
    notes.extend(
        refusals
            .iter()
            .map(|error| format!("This rests on Kubernetes' words, as podcreds {error}.")),
    );
    if diagnosis.state >= State::Starting {
        notes.extend(view.session.note_on_untried_credentials());
    }
    diagnosis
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
