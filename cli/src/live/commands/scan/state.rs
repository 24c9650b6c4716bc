//! How one workload is doing, and whether its credentials are at fault.

use anyhow::Result;
use pod_credentials_policy::{CheckId, Inspection, Kind};

use crate::{
    evaluate::{
        checks::{pod_stuck, pull_secret_unattached, verdicts},
        cluster::Presence,
        judge::pulls::{Outcome, Pulls},
    },
    inventory::{Key, Workload},
    live::assess::{
        causes,
        causes::{Evidence, Explanation},
        health::{Events, Health, Symptom},
        outlook::{Outlook, pattern_among},
    },
    report::{Finding, JudgedObject, RunState, Verdict},
};

pub struct Observer<'a> {
    outlook: Outlook<'a>,
    pub events: Events<'a>,
    has_errors: bool,
}

pub struct Observation {
    state: RunState,
    credential_fault: Option<RunState>,
    findings: Vec<Finding>,
    stoppers: Vec<Explanation>,
    /// Something that it needs could not be read.
    pub is_unsure: bool,
}

impl<'a> Observer<'a> {
    pub fn new(outlook: Outlook<'a>, events: Events<'a>) -> Self {
        Observer { outlook, events, has_errors: !outlook.judge.cluster.errors().is_empty() }
    }

    /// `next` is what its next pod needs, unless it will have none.
    pub fn observe(
        &self,
        object: &JudgedObject,
        members: &[&Workload],
        next: Option<&Inspection>,
    ) -> Result<Observation> {
        let health = Health::of(members, &self.events);
        // Whatever stops a start is a finding too.
        let stoppers =
            if object.findings.is_empty() { Vec::new() } else { self.outlook.stoppers(members)? };
        let blamed = health.distinct_obstacles().into_iter().find_map(|(member, symptom)| {
            Some((symptom, self.blame(symptom, members[member], None)?))
        });
        // A CronJob's next run will end as its last one did.
        let last_run = health
            .last_failure()
            .filter(|_| object.identity.kind == "CronJob" && stoppers.is_empty());
        let foretold = last_run.and_then(|(member, symptom)| {
            let cause = self.blame(symptom, members[member], pattern_among(members));
            Some((symptom, cause.filter(|_| !symptom.stage.has_run())?))
        });

        let is_doomed = !stoppers.is_empty() || foretold.is_some();
        let (state, credential_fault) = match health.state() {
            RunState::Broken if blamed.is_some() => (RunState::Broken, Some(RunState::Broken)),
            RunState::Broken => {
                let is_doomed_too = stoppers.iter().any(|stopper| stopper.blames_credentials);
                (RunState::Broken, is_doomed_too.then_some(RunState::Doomed))
            }
            _ if is_doomed => (RunState::Doomed, Some(RunState::Doomed)),
            state => (state, None),
        };
        let (symptom, cause) = blamed.or(foretold).unzip();
        let symptom = symptom.or(health.obstacles().next().map(|(_, symptom)| symptom));
        let stuck = symptom.zip(next).and_then(|(symptom, pod)| {
            let defect = pod_stuck::defect(&object.identity, &symptom.place(), &symptom.quote())?;
            let finding = Finding::from(pod.actions.finding(&pod_stuck::CHECK, defect)?);
            let is_told = |cause: &Explanation| object.findings.iter().any(|one| cause.is_of(one));
            Some(Finding {
                hint: cause.filter(|cause| !is_told(cause)).map(|cause| cause.message),
                ..finding
            })
        });
        Ok(Observation {
            state,
            credential_fault,
            findings: next
                .and_then(|pod| self.unattached(object, pod))
                .into_iter()
                .chain(stuck)
                .collect(),
            stoppers,
            is_unsure: self.has_errors
                && next.is_some_and(|pod| self.is_unsure(&object.identity.namespace, pod)),
        })
    }

    /// The first cause that is about credentials, and that `template` has not mended.
    fn blame(
        &self,
        symptom: &Symptom,
        member: &Workload,
        template: Option<&Workload>,
    ) -> Option<Explanation> {
        let judge = self.outlook.judge;
        let evidence = Evidence::of(judge, member).ok()?;
        let template = template.and_then(|template| Evidence::of(judge, template).ok());
        let is_mended =
            |cause: &Explanation| template.as_ref().is_some_and(|new| new.mends(cause, &evidence));
        causes::explain(symptom, &evidence)
            .into_iter()
            .find(|cause| cause.blames_credentials && !is_mended(cause))
    }

    /// Secrets are never listed, so only the logins of other workloads are at hand.
    fn unattached(&self, object: &JudgedObject, pod: &Inspection) -> Option<Finding> {
        let (judge, namespace) = (self.outlook.judge, &object.identity.namespace);
        let secret_for = |image: &_| {
            self.outlook.logins.known.available_for(image, namespace, judge.cluster, |_| false)
        };
        let find = || pull_secret_unattached::defects(judge, pod, &object.findings, secret_for);
        verdicts(CheckId::PullSecretUnattached, &pod.actions, find).pop()
    }

    fn is_unsure(&self, namespace: &str, pod: &Inspection) -> bool {
        let judge = self.outlook.judge;
        let secrets =
            pod.references.iter().map(|reference| &reference.secret).chain(&pod.pull_secrets);
        let mut keys =
            secrets.map(|name| (Kind::Secret, name)).chain([(Kind::ServiceAccount, &pod.account)]);
        keys.any(|(kind, name)| {
            matches!(judge.cluster.state_of(Key { kind, namespace, name }), Presence::Unreadable(_))
        }) || Pulls::of(judge, pod)
            .images
            .iter()
            .any(|pull| matches!(pull.outcome, Outcome::Unknown(_)))
    }
}

impl Observation {
    pub fn add_to(self, object: &mut JudgedObject) {
        for finding in &mut object.findings {
            let stopper = self.stoppers.iter().find(|stopper| stopper.is_of(finding));
            finding.hint =
                stopper.and_then(|stopper| stopper.reason.clone()).or(finding.hint.take());
        }
        object.findings.extend(self.findings);
        object.verdict = Verdict::of(&object.findings);
        (object.state, object.credential_fault) = (Some(self.state), self.credential_fault);
    }
}
