//! What `scan` reports of one workload: the policy's verdict, beside its assessment.

use anyhow::Result;
use pod_credentials_policy::{Actions, CheckId, Level, allow};

use crate::{
    evaluate::{
        checks::{self, pod_stuck, pull_secret_unattached},
        judge::{Judge, Judgement, hints::TOKEN_TAKERS},
    },
    inventory::OwnerTree,
    live::assess::{Assessment, ClusterView},
    report::{Finding, Identity, JudgedObject, Note, Verdict},
};

const NEEDLESS: &str = "workloads no longer need their annotation pod-credentials/allow";

/// A member that is like an earlier one has nothing to add.
pub fn of_a_member(view: &ClusterView, member: usize) -> Result<Judgement> {
    let workload = &view.workloads[member];
    if workload.is_past || view.first_replica(member) != member {
        return Ok(Judgement::default());
    }
    let (namespace, shared) = (&workload.identity().namespace, view.facts_of(member));
    let Ok(facts) = &*shared else { return view.judge().judge_stored(workload, &shared) };

    // The bindings are read only if a finding's hint could name one.
    let takes_a_token = facts.findings().any(|finding| TOKEN_TAKERS.contains(&finding.check));
    let bindings = if takes_a_token { view.bindings(namespace) } else { None };
    let judge = Judge { rbac: bindings.map_or(view.judge().rbac, |all| &all.rbac), ..view.judge() };
    let mut judgement = judge.judge_stored(workload, &shared)?;

    // Secrets are never listed, so only those of other workloads are available.
    let secret_for =
        |image: &_| view.credentials.available_for(image, namespace, judge.cluster, |_| false);
    let find =
        || pull_secret_unattached::defects(&judge, &facts.needs, &judgement.findings, secret_for);
    judgement.findings.extend(checks::verdicts(
        CheckId::PullSecretUnattached,
        &facts.needs.actions,
        find,
    ));

    if judgement.findings.iter().any(|finding| finding.is_a_refusal) {
        let refusals = judge.refusals_of(workload, &facts.needs)?;
        let is_real = |finding: &Finding| {
            refusals
                .iter()
                .any(|real| (real.check, &real.subject) == (finding.check, &finding.subject))
        };
        for finding in judgement.findings.iter_mut().filter(|one| one.is_a_refusal && !is_real(one))
        {
            withdraw_refusal(finding, &facts.needs.actions);
        }
    }
    Ok(judgement)
}

/// Admission would let this very object through. A check that the settings set to `reject` still
/// fails the scan.
fn withdraw_refusal(finding: &mut Finding, actions: &Actions) {
    finding.withdraw_refusal();
    if !checks::named(finding.check).is_some_and(|check| actions.is_set_to_reject(check)) {
        finding.level = Level::Warn;
    }
}

pub fn add_the_state(object: &mut JudgedObject, assessment: &Assessment) {
    for finding in &mut object.findings {
        let causes = || assessment.causes().filter(|cause| cause.is_of(finding));
        let reason = causes().find_map(|cause| cause.reason.clone());
        let better_fix = causes().find_map(|cause| cause.better_fix.clone());
        finding.hint = reason.or(finding.hint.take());
        if let Some(fix) = better_fix.filter(|_| finding.level != Level::Repair) {
            finding.replace_fix(&fix);
        }
    }
    object.findings.extend(stuck_pods(assessment, &object.identity));
    object.verdict = Verdict::of(&object.findings);
    object.state = Some(assessment.run_state());
    let (fault, cause) = assessment.credential_fault().unzip();
    (object.credential_fault, object.credential_cause) = (fault, cause.cloned());
}

fn stuck_pods(assessment: &Assessment, workload: &Identity) -> Option<Finding> {
    let symptom = assessment.telling_symptom()?;
    let actions = &assessment.next_pods.first()?.as_ref().as_ref().ok()?.needs.actions;
    let defect = pod_stuck::defect(workload, &symptom.place(), &symptom.quote());
    let mut finding = checks::verdicts(CheckId::PodStuck, actions, || vec![defect]).pop()?;
    withdraw_refusal(&mut finding, actions);
    Some(finding)
}

/// The annotation would also let the next real mistake through.
pub fn note_on_a_needless_annotation(
    object: &JudgedObject,
    assessment: &Assessment,
    view: &ClusterView,
    tree: &OwnerTree,
) -> Option<Note> {
    let root = tree
        .among(&view.workloads)
        .next()
        .filter(|root| *root.identity() == tree.identity && !root.is_past)?;
    let allowed = allow::checks_in(root.at("/metadata/annotations")[allow::ALLOW].as_str()?);
    let is_needed = object
        .findings
        .iter()
        .any(|finding| allowed.contains(&finding.check) && finding.check != CheckId::PodStuck);
    let text =
        format!("{} no longer needs its annotation {}: remove it.", object.identity, allow::ALLOW);
    (!is_needed && !assessment.is_unsure).then(|| Note::among(NEEDLESS, text))
}
