//! `scan`: the policy's verdict on each workload of a cluster, and whether it will start again.

pub mod command;
mod scope;
mod state;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::SystemTime,
};

use anyhow::Result;
use pod_credentials_policy::{CheckId, Inspection};

pub use self::scope::Scope;
use self::state::Observer;
use crate::{
    evaluate::judge::{Judge, hints::TOKEN_TAKERS, survey},
    inventory::{Workload, family::Family},
    live::{
        assess::{
            health::Events,
            outlook::{ClusterLogins, Outlook, pattern_among},
        },
        bindings::Bindings,
        session::Session,
    },
    report::{Identity, JudgedObject, Report},
    threads,
    words::some_of,
};

/// They need manifests.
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
    /// When each login in use ends, by its namespace, Secret and registry.
    pub expiries: BTreeMap<[String; 3], SystemTime>,
}

pub fn scan(session: &Session, scope: &Scope) -> Result<Scanned> {
    let mut scanned = Scanned::default();
    let report = &mut scanned.report;
    let (workloads, mut families) = scope.take(&session.api, report)?;
    scanned.is_complete = report.errors.is_empty();
    let spared = scope::apply_namespace_selector(session, &mut families, report)?;
    let policy = &session.judge().policy.sparing(&spared)?;
    let judge = &Judge { policy, ..session.judge() };
    report.notes.extend(
        session.note_on_settings().into_iter().chain(note_on_idle_checks(judge)).map(Into::into),
    );

    let objects = verdicts(session, scope, judge, &workloads, &families, report)?;
    let members: HashMap<&Identity, Vec<&Workload>> = families
        .iter()
        .map(|family| (&family.identity, family.among(&workloads).collect()))
        .collect();
    let patterns: Vec<Option<Inspection>> =
        threads::map(&objects, |JudgedObject { identity, .. }| {
            judge.inspect(
                &identity.namespace,
                &pattern_among(&members[identity])?.current_pod().ok()??,
            )
        });
    let pods = || {
        let all = objects.iter().zip(&patterns);
        all.filter_map(|(object, pod)| Some((object.identity.namespace.as_str(), pod.as_ref()?)))
    };
    scanned.expiries = expiries(pods());
    let logins = &ClusterLogins::new(
        *judge,
        pods(),
        scope.may_ask_other_pods().then(|| session.api.clone()),
    );
    let is_repaired = session.expects_repairs();
    let observer = Observer::new(Outlook { judge, logins, is_repaired }, Events::new(&session.api));

    let pairs = Vec::from_iter(objects.iter().zip(&patterns));
    let observations =
        threads::map_with_progress("Asking how workloads are doing", &pairs, |(object, pod)| {
            observer.observe(object, &members[&object.identity], pod.as_ref())
        });
    for (mut object, observation) in objects.into_iter().zip(observations) {
        let observation = observation?;
        scanned.unsure.extend(observation.is_unsure.then(|| object.identity.clone()));
        observation.add_to(&mut object);
        report.add(object);
    }
    report.notes.extend(observer.events.note().map(Into::into));
    report.add_remarks(judge.cluster.notes(), judge.cluster.errors());
    Ok(scanned)
}

fn verdicts(
    session: &Session,
    scope: &Scope,
    judge: &Judge,
    workloads: &[Workload],
    families: &[Family],
    report: &mut Report,
) -> Result<Vec<JudgedObject>> {
    let objects = survey(judge, workloads, families, &mut report.errors, |member| {
        judge.judge(&workloads[member])
    })?;

    // The bindings are read only if a finding's hint could name one. The rest is remembered.
    let mut findings = objects.iter().flat_map(|object| &object.findings);
    if scope.is_a_watchers || !findings.any(|finding| TOKEN_TAKERS.contains(&finding.check)) {
        return Ok(objects);
    }
    let bindings = Bindings::read(&session.api, scope.namespaces.first().map(String::as_str));
    report.notes.extend(bindings.notes().map(Into::into));
    let judge = Judge { rbac: &bindings.rbac, ..*judge };
    survey(&judge, workloads, families, &mut Vec::new(), |member| judge.judge(&workloads[member]))
}

/// A check is taken to be wanted if the settings name it.
fn note_on_idle_checks(judge: &Judge) -> Vec<String> {
    let note = |checks: &[CheckId], need: &str| {
        let wanted: Vec<&CheckId> =
            checks.iter().filter(|check| judge.policy.turns_on(**check)).collect();
        (!wanted.is_empty()).then(|| {
            format!("The settings turn on {}, which cannot run without {need}.", some_of(wanted))
        })
    };
    let of_pulls = note(&[CheckId::PullDenied], "--pull").filter(|_| judge.registries.is_none());
    note(&CHECKS_OF_FILES, "manifests: use `podcreds check`").into_iter().chain(of_pulls).collect()
}

fn expiries<'a>(
    pods: impl Iterator<Item = (&'a str, &'a Inspection)>,
) -> BTreeMap<[String; 3], SystemTime> {
    let mut expiries = BTreeMap::new();
    for (namespace, pod) in pods {
        for image in pod.images.iter().filter(|image| image.is_pulled) {
            for (login, end) in
                image.logins.iter().filter_map(|login| Some((login, login.expires?)))
            {
                let key = [namespace, &login.secret, &image.host].map(str::to_owned);
                expiries
                    .entry(key)
                    .and_modify(|first: &mut SystemTime| *first = end.min(*first))
                    .or_insert(end);
            }
        }
    }
    expiries
}
