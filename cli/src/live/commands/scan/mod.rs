//! `scan`: the policy's verdict on each workload of a cluster, and whether it will start again.

pub mod command;
mod scope;
mod verdicts;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::SystemTime,
};

use anyhow::Result;
use pod_credentials_policy::{CheckId, Inspection};

pub use self::scope::Scope;
use crate::{
    evaluate::judge::{Judge, evaluate_all},
    inventory::OwnerTree,
    live::{
        assess::assess,
        session::{Session, SettingsSource},
    },
    report::{Identity, Report},
    threads,
    words::some_of,
};

/// These checks need manifests.
const CHECKS_OF_FILES: [CheckId; 4] = [
    CheckId::FieldMisplaced,
    CheckId::HookOrder,
    CheckId::ServiceAccountUnbound,
    CheckId::TokenUnused,
];

#[derive(Default)]
pub struct Scanned {
    pub report: Report,
    /// Every kind of workload was listed to its end.
    pub is_complete: bool,
    /// Those for which something could not be read.
    pub unsure: HashSet<Identity>,
    /// When the credentials that are in use expire.
    pub expiries: BTreeMap<RegistryCredentials, SystemTime>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RegistryCredentials {
    pub namespace: String,
    pub secret: String,
    pub registry: String,
}

pub fn scan(session: &Session, scope: &Scope) -> Result<Scanned> {
    let mut scanned = Scanned::default();
    let view = &scope.load(session, &mut scanned.report)?;
    scanned.is_complete = scanned.report.errors.is_empty();
    let (judge, workloads) = (view.judge(), &view.workloads);
    let objects = evaluate_all(
        &judge,
        workloads,
        &Vec::from_iter(&view.trees),
        &mut scanned.report.errors,
        |member| verdicts::of_a_member(view, member),
    )?;

    let trees: HashMap<&Identity, &OwnerTree> =
        view.trees.iter().map(|tree| (&tree.identity, tree)).collect();
    let assessments =
        threads::map_with_progress("Asking how workloads are doing", &objects, |object| {
            assess(view, trees[&object.identity])
        });
    for (mut object, assessment) in objects.into_iter().zip(assessments) {
        let tree = trees[&object.identity];
        let assessment = assessment.with_secret_creators(view, tree);
        verdicts::add_the_state(&mut object, &assessment);
        scanned.report.notes.extend(verdicts::note_on_a_needless_annotation(
            &object,
            &assessment,
            view,
            tree,
        ));
        for facts in assessment.next_pods.iter().filter_map(|facts| facts.as_ref().as_ref().ok()) {
            scanned.add_expiries(&object.identity.namespace, &facts.needs);
        }
        if assessment.is_unsure {
            scanned.unsure.insert(object.identity.clone());
        }
        scanned.report.add(object);
    }
    let notes = notes_on_the_settings(session, &judge).into_iter().chain(view.notes());
    scanned.report.notes.extend(notes.map(Into::into));
    judge.add_remarks_to(&mut scanned.report);
    Ok(scanned)
}

/// A check is taken to be wanted if the settings name it.
fn notes_on_the_settings(session: &Session, judge: &Judge) -> Vec<String> {
    let mut notes = Vec::new();
    if let SettingsSource::Defaults(reason) = session.settings_source {
        notes.push(format!("The settings are the defaults: {reason}."));
    }
    let wanted: Vec<&CheckId> =
        CHECKS_OF_FILES.iter().filter(|check| judge.policy.turns_on(**check)).collect();
    if !wanted.is_empty() {
        let wanted = some_of(wanted);
        notes.push(format!("The settings turn on {wanted}, which cannot run without manifests: use `podcreds check`."));
    }
    notes.extend(session.note_on_untried_credentials());
    notes
}

impl Scanned {
    fn add_expiries(&mut self, namespace: &str, pod: &Inspection) {
        for image in pod.images.iter().filter(|image| image.is_pulled) {
            for (credential, end) in image
                .credentials
                .iter()
                .filter_map(|credential| Some((credential, credential.expires?)))
            {
                let credentials = RegistryCredentials {
                    namespace: namespace.to_owned(),
                    secret: credential.secret.clone(),
                    registry: image.host.clone(),
                };
                let first = self.expiries.entry(credentials).or_insert(end);
                *first = end.min(*first);
            }
        }
    }
}
