//! `secret-missing` and `secret-key-missing`, for a reference that is optional. The pod starts without
//! its settings, so that is reported only if the input shows what was meant.

use std::collections::BTreeSet;

use pod_credentials_policy::{
    Defect, Impact, Kind, Reference, Standing, Subject, is_a_likely_typo, is_object_name,
};

use super::Manifest;
use crate::evaluate::{cluster::Presence, whole::Evidence};

pub fn absent_secrets(manifest: &Manifest) -> Vec<Defect> {
    let Manifest { pod, context, namespace, .. } = manifest;
    let mut seen: BTreeSet<&String> =
        pod.references.iter().filter(|one| !one.optional).map(|one| &one.secret).collect();
    let is_also_used = |name: &str| pod.references.iter().any(|one| one.secret == name);
    let shows_a_mistake = |reference: &&Reference| {
        let key = manifest.key(Kind::Secret, &reference.secret);
        // The cluster is asked last, and so only if the answer matters.
        is_object_name(key.name)
            && !context.judge.cluster.is_made(key)
            && Evidence::of_an_absence(context, key, &is_also_used).shows_a_mistake()
            && context.judge.cluster.state_of(key) == Presence::Missing
    };
    let defect = |Reference { secret, named_by, .. }: &Reference| {
        let problem = format!(
            "{named_by} would read Secret {secret:?}, which does not exist in namespace {namespace:?}."
        );
        Defect {
            absent: Some(Subject::secret(secret)),
            ..optional(Subject::secret(secret), problem, String::new())
        }
    };
    pod.references
        .iter()
        .filter(|one| seen.insert(&one.secret))
        .filter(shows_a_mistake)
        .map(defect)
        .collect()
}

pub fn absent_keys(manifest: &Manifest) -> Vec<Defect> {
    let (cluster, references) = (manifest.context.judge.cluster, &manifest.pod.references);
    let mut defects = Vec::new();
    for Reference { secret, named_by, keys, .. } in
        references.iter().filter(|one| one.optional && !one.keys.is_empty())
    {
        let object = manifest.key(Kind::Secret, secret);
        let known = if cluster.is_made(object) {
            cluster.state_of(object).keys().unwrap_or_default()
        } else {
            BTreeSet::new()
        };
        let is_read = |key: &String| {
            references.iter().any(|one| one.secret == *secret && one.keys.contains(key))
        };
        for key in keys.iter().filter(|key| !known.contains(*key)) {
            let Some(meant) = known.iter().find(|own| is_a_likely_typo(key, own) && !is_read(own))
            else {
                continue;
            };
            let subject = Subject::secret(secret).with_key(key);
            if !cluster.is_assumed_to_have(object, key)
                && manifest.findings.iter().all(|one| one.subject.as_ref() != Some(&subject))
            {
                let problem = format!(
                    "{named_by} would read key {key:?} of Secret {secret:?}, which has no such key."
                );
                defects.push(optional(subject, problem, format!(" Did you mean {meant:?}?")));
            }
        }
    }
    defects
}

fn optional(subject: Subject, problem: String, offer: String) -> Defect {
    let fix = format!("The reference is optional, so the pod starts without it.{offer}");
    Defect {
        impact: Some(Impact::None),
        standing: Standing::Doubtful,
        ..Defect::new(subject, problem, fix)
    }
}
