//! The plan: which of the repairs that findings offer are made, together.

mod edit;

use std::collections::BTreeSet;

use crate::{
    checks::Context,
    finding::{Finding, Repair},
    pulls::{PullList, State},
    words::Quoted,
};

#[derive(Default)]
pub struct Plan {
    appended: Vec<String>,
    dropped: BTreeSet<String>,
    /// The account's list, which a template must spell out in order to change it.
    inherited: Vec<String>,
    /// Setting it to false also removes the injected volume.
    automount: Option<bool>,
}

impl Plan {
    /// `None` if nothing is to be repaired.
    pub fn new(context: &Context, findings: &[Finding]) -> Option<Self> {
        let mut plan = Plan::default();
        let (mut to_append, mut to_drop) = (Vec::new(), BTreeSet::new());
        for finding in
            findings.iter().filter(|finding| context.settings.action(finding.check).repairs())
        {
            match &finding.repair {
                Some(Repair::AppendPullSecret { name, image }) => {
                    to_append.push((name.as_str(), *image))
                }
                Some(Repair::DropPullSecret(name)) => _ = to_drop.insert(name.clone()),
                Some(Repair::MountToken) => plan.automount = Some(true),
                Some(Repair::RemoveToken) => plan.automount = Some(false),
                None => {}
            }
        }
        if !to_append.is_empty() || !to_drop.is_empty() {
            let mut list = context.pull_list();
            if context.inherits_pull_secrets() {
                plan.inherited = list.secrets.iter().map(|secret| secret.name.clone()).collect();
            }
            plan.appended = append(context, &mut list, &to_append);
            plan.dropped = droppable(context, &list, to_drop);
        }
        (plan.changes_pull_secrets() || plan.automount.is_some()).then_some(plan)
    }

    pub fn changes_pull_secrets(&self) -> bool {
        !self.appended.is_empty() || !self.dropped.is_empty()
    }

    /// A sentence on what the plan does about a finding, if it mends it.
    pub fn mending(&self, finding: &Finding) -> Option<String> {
        match finding.repair.as_ref()? {
            Repair::AppendPullSecret { name, .. } => self
                .appended
                .contains(name)
                .then(|| format!("{} is added to imagePullSecrets.", Quoted(name))),
            Repair::DropPullSecret(name) => self
                .dropped
                .contains(name)
                .then(|| "It is dropped from the pod's imagePullSecrets.".to_owned()),
            Repair::MountToken => (self.automount == Some(true))
                .then(|| "automountServiceAccountToken is set to true.".to_owned()),
            Repair::RemoveToken => {
                (self.automount == Some(false)).then(|| "The token is removed.".to_owned())
            }
        }
    }
}

fn append(context: &Context, list: &mut PullList, offers: &[(&str, usize)]) -> Vec<String> {
    let mut appended = Vec::new();
    let mut tried = BTreeSet::new();
    for &(name, image) in offers {
        let secret = context.pulls.secret(name);
        if !list.covers(image) && list.would_cover(image, &secret) && tried.insert(name) {
            // An entry without a login can take Docker Hub's fallback away from another image.
            if (0..list.picks.len())
                .all(|other| !list.covers(other) || list.would_cover(other, &secret))
            {
                list.push(secret);
                appended.push(name.to_owned());
            }
        }
    }
    appended
}

/// A pod's list can never be edited again, and a missing Secret may be on its way. So a named entry
/// goes only if no image could need it.
fn droppable(context: &Context, list: &PullList, mut names: BTreeSet<String>) -> BTreeSet<String> {
    let without = |names: &BTreeSet<String>| {
        let rest = context.pulls.list(
            &mut list
                .secrets
                .iter()
                .map(|secret| secret.name.as_str())
                .filter(|name| !names.contains(*name)),
        );
        // The API server gives the account's list to a pod that is left with none.
        if rest.secrets.is_empty() { (context.account_pull_list(), true) } else { (rest, false) }
    };
    if names.iter().any(|name| !name.is_empty()) && !context.pulls.secures_all(&without(&names).0) {
        names.retain(String::is_empty);
    }
    if !names.is_empty()
        && let (inherited, true) = without(&names)
        && (inherited.is_partly_unknown
            || inherited.secrets.iter().any(|secret| secret.state != State::Usable))
    {
        names.clear();
    }
    names
}
