use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::{Defect, Standing},
    facts::{Facts, pulls::State, update::LostCredential},
    impact::Impact,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::PullSecrets,
    summary: "The pod does not use a pull Secret that exists for its image's registry.",
    symptom: "`ImagePullBackOff` with \"no basic auth credentials\", at once or on the first node \
        that lacks the image.",
    cause: "The new template drops `imagePullSecrets`, or moves to a ServiceAccount without the \
        Secret. `podcreds` also sees credentials that another Secret of the namespace has. It is \
        not reported if another finding explains the missing credentials.",
    fix: "Add that Secret to `imagePullSecrets`. If the image needs no credentials, list it under \
        `images.public`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretUnattached, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let fault_of_the_list = LazyCell::new(|| fault_of_the_list(facts));
    let (mut defects, mut seen) = (Vec::new(), FxHashSet::default());
    for lost in facts.lost_credentials().iter().filter(|lost| seen.insert(&lost.secret)) {
        let (image, name) = (Quoted(facts.pulls.images[lost.image].text), Quoted(&lost.secret));
        let problem = format!(
            "{image} has no credentials, though the old template had them from Secret {name}."
        );
        let fix = format!(
            "Add {name} to imagePullSecrets. An administrator can list a public image under images.public."
        );
        let is_unknown = facts.pull_list().is_partly_unknown;
        defects.push(Defect {
            standing: if is_unknown { Standing::Unconfirmed } else { Standing::Firm },
            basis: facts.basis_of_the_pull_list(),
            yields_to: fault_of_the_list.or_else(|| fault_of_the_credential(facts, lost)),
            ..Defect::new(Subject::secret(&lost.secret), problem, fix)
        });
    }
    defects
}

fn fault_of_the_list(facts: &Facts) -> Option<CheckId> {
    let is_the_accounts = |name: &str| facts.account().is_some_and(|account| account.lists(name));
    let of_an_entry = facts.pull_list().secrets.iter().find_map(|secret| match secret.state {
        State::Unnamed => Some(CheckId::PullSecretEmpty),
        State::Absent | State::Impossible => Some(CheckId::PullSecretMissing),
        State::WrongType(_) | State::NoCredentials(_) => Some(CheckId::PullSecretUnusable),
        State::Unparsable(_) => Some(CheckId::PullSecretUnparsable),
        _ if secret.is_idle() && facts.pod.images.are_known() && !is_the_accounts(&secret.name) => {
            Some(CheckId::PullSecretUnmatched)
        }
        State::Usable(_) | State::Unknown => None,
    });
    let lacks_its_account = facts.inherits_pull_secrets() && facts.absent_account().is_some();
    of_an_entry.or(lacks_its_account.then_some(CheckId::ServiceAccountMissing))
}

fn fault_of_the_credential(facts: &Facts, lost: &LostCredential) -> Option<CheckId> {
    let list = facts.pull_list();
    let mut of_the_account = facts.account_pull_list().secrets.iter();
    if list.picks[lost.image].has_expired() {
        Some(CheckId::PullSecretExpired)
    } else if of_the_account.any(|secret| list.would_cover(lost.image, secret)) {
        facts.names_pull_secrets().then_some(CheckId::PullSecretShadowed)
    } else {
        None
    }
}
