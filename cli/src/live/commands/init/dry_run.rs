//! Trying the proposed settings on the cluster, and fixing it with the overrides that `enforce` needs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use pod_credentials_policy::{CheckId, Finding, Outcome};
use serde_json::{Value, json};

use super::{
    excerpts::Excerpts,
    installs::{Answers, Installs},
    profile::WorkloadProfile,
    proposed::{Proposal, ProposedSettings},
    tokens,
};
use crate::{
    evaluate::judge::{Judge, hints::TOKEN_TAKERS},
    threads,
    words::some_of,
};

/// Milder checks can change a repair, and so bring out another finding.
const MOST_ROUNDS: usize = 4;

/// An override in the making. Workloads with one selector share it.
#[derive(Default)]
struct Exception {
    selector: Value,
    checks: BTreeSet<CheckId>,
    workloads: BTreeSet<String>,
    problems: BTreeSet<String>,
}

/// Gives the errors: what could not be judged, or kept from harm.
pub fn let_the_pod_run(
    proposed: &mut ProposedSettings,
    judge: &Judge,
    profiles: &[WorkloadProfile],
) -> Result<Vec<String>> {
    let installs = Installs::of_the_chart()?;
    let excerpts = Excerpts::of(proposed);
    let mut answers = threads::map_with_progress("Trying the settings", profiles, |profile| {
        installs.ask(judge.cluster, &excerpts.settings_for(profile), profile)
    });
    excuse_blindness(judge, &mut answers);

    let mut exceptions: BTreeMap<String, Exception> = BTreeMap::new();
    for _ in 1..MOST_ROUNDS {
        let mut pod_still_runs = true;
        for (profile, answers) in profiles.iter().zip(&answers) {
            let harms = harms(judge, profile, answers);
            if !harms.is_empty() && !profile.cannot_start {
                pod_still_runs = false;
                exceptions.entry(profile.selector().to_string()).or_default().add(profile, &harms);
            }
        }
        if pod_still_runs {
            break;
        }
        proposed.overrides = exceptions.values().map(Exception::proposal).collect();
        let excerpts = Excerpts::of(proposed);
        let again = threads::map_with_progress("Trying the overrides", profiles, |profile| {
            let ask = || installs.ask(judge.cluster, &excerpts.settings_for(profile), profile);
            excerpts.may_override(profile).then(ask)
        });
        for (old, new) in answers.iter_mut().zip(again) {
            if let Some(new) = new {
                *old = new;
            }
        }
        excuse_blindness(judge, &mut answers);
    }
    Ok(note_the_rest(proposed, judge, profiles, &answers))
}

/// What this user may not read, the policy's server will.
fn excuse_blindness(judge: &Judge, answers: &mut [Answers]) {
    if judge.cluster.errors().is_empty() {
        return;
    }
    for Answers { enforced, hardened, .. } in answers {
        enforced.retain(|finding| finding.check != CheckId::LookupFailed);
        hardened.retain(|finding| finding.check != CheckId::LookupFailed);
    }
}

/// What `enforce` would refuse, and a token that it would take though a binding names its account.
fn harms<'a>(judge: &Judge, profile: &WorkloadProfile, answers: &'a Answers) -> Vec<&'a Finding> {
    let is_bound =
        |account| !tokens::bindings(judge.rbac, &profile.identity.namespace, account).is_empty();
    let does_harm = |finding: &&Finding| match finding.outcome {
        Outcome::Rejected => true,
        Outcome::Repaired if TOKEN_TAKERS.contains(&finding.check) => {
            profile.accounts().into_iter().any(is_bound)
        }
        _ => false,
    };
    answers.enforced.iter().filter(does_harm).collect()
}

/// Notes in the proposed settings what gets no override, and gives the errors.
fn note_the_rest(
    proposed: &mut ProposedSettings,
    judge: &Judge,
    profiles: &[WorkloadProfile],
    answers: &[Answers],
) -> Vec<String> {
    let mut errors = Vec::new();
    for (profile, answers) in profiles.iter().zip(answers) {
        let identity = profile.identity;
        let with_checks = |findings: &[&Finding]| {
            let checks: BTreeSet<CheckId> = findings.iter().map(|one| one.check).collect();
            format!("{identity}: {}", some_of(checks))
        };
        errors.extend(answers.fault.iter().map(|fault| format!("{identity}: {fault}")));

        let harms = harms(judge, profile, answers);
        let (refusals, others): (Vec<&Finding>, Vec<&Finding>) =
            answers.hardened.iter().partition(|one| one.outcome == Outcome::Rejected);
        match (harms.is_empty(), profile.cannot_start) {
            (false, true) => proposed.refused.push(with_checks(&harms)),
            (false, false) => errors.push(format!("no override keeps {identity} from harm")),
            (true, _) if refusals.is_empty() => {}
            (true, _) => proposed.refused_if_hardened.push(with_checks(&refusals)),
        }
        // A pod that is refused is not repaired, but will be once it is fixed.
        if others.iter().any(|one| one.check == CheckId::TokenForbidden) {
            proposed.tokenless.push(identity.to_string());
        }
    }
    errors
}

impl Exception {
    fn add(&mut self, profile: &WorkloadProfile, harms: &[&Finding]) {
        self.selector = profile.selector();
        self.checks.extend(harms.iter().map(|harm| harm.check));
        self.workloads.insert(profile.identity.to_string());
        self.problems.extend(harms.iter().map(|harm| harm.problem.clone()));
    }

    fn proposal(&self) -> Proposal {
        let checks: Value = self.checks.iter().map(|check| (check.name(), "warn")).collect();
        let problems: Vec<&str> = self.problems.iter().map(String::as_str).collect();
        let reason = format!("{}: {}", some_of(&self.workloads), problems.join(" "));
        Proposal::new(json!({"match": self.selector, "checks": checks}), reason)
    }
}
