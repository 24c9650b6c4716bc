//! The change to a pod's list of pull Secrets: first append, then drop.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Repair;
use crate::{
    facts::{
        Facts,
        pulls::{PullList, PullSecret, State},
    },
    kubernetes::is_object_name,
};

#[derive(Default)]
pub struct ListEdit {
    pub made: Vec<Repair>,
    /// `None` if nothing changes.
    pub result: Option<PullList>,
    /// The account's list, which a template must spell out in order to change it.
    inherited: Vec<String>,
    appended: Vec<String>,
    /// For each image that gains credentials, the Secret that has them.
    pub gained: FxHashMap<String, String>,
    dropped: FxHashSet<String>,
    drops_impossible_names: bool,
}

/// Which faulty entries go. A pod's list can never be edited again, so the further a drop reaches,
/// the more it must prove.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    /// Entries without a name.
    Unnamed,
    /// Also unparsable Secrets, and names that no Secret could have.
    Hopeless,
    /// Also absent and unusable Secrets, which may be seconds from working.
    All,
}

impl ListEdit {
    pub fn new(facts: &Facts, allowed: &[Repair]) -> Self {
        let mut edit = ListEdit::default();
        if !allowed.iter().any(|repair| repair.edits_the_list()) || facts.pulls_nothing() {
            return edit;
        }
        let may_append =
            allowed.contains(&Repair::AppendCredential) && !facts.missing_credentials().is_empty();
        if !may_append
            && !facts.pull_list().secrets.iter().any(|secret| goes(secret, Reach::All, allowed))
        {
            return edit;
        }
        let mut list = facts.pull_list().clone();
        if facts.inherits_pull_secrets() {
            edit.inherited = list.secrets.iter().map(|secret| secret.name.clone()).collect();
        }
        if may_append {
            edit.append(facts, &mut list);
        }
        for reach in [Reach::All, Reach::Hopeless, Reach::Unnamed] {
            let (gone, kept): (Vec<&Rc<PullSecret>>, Vec<_>) =
                list.secrets.iter().partition(|secret| goes(secret, reach, allowed));
            let reaches_that_far = gone.iter().any(|secret| least_reach(secret) == Some(reach));
            if reaches_that_far && is_safe(facts, reach, &kept) {
                gone.into_iter().for_each(|secret| edit.drop(secret));
                list = facts.pulls.list_of(kept.into_iter().cloned());
                break;
            }
        }
        edit.result = (!edit.made.is_empty()).then_some(list);
        edit
    }

    /// The entries that come after those that the pod keeps.
    pub fn added(&self) -> impl Iterator<Item = &str> {
        self.inherited
            .iter()
            .chain(&self.appended)
            .map(String::as_str)
            .filter(|name| !self.drops(name))
    }

    pub fn drops(&self, name: &str) -> bool {
        match name {
            "" => self.made.contains(&Repair::DropUnnamed),
            _ if is_object_name(name) => self.dropped.contains(name),
            _ => self.drops_impossible_names,
        }
    }

    fn drop(&mut self, secret: &PullSecret) {
        self.made.extend(drop_for(secret).filter(|repair| !self.made.contains(repair)));
        match secret.state {
            State::Impossible => self.drops_impossible_names = true,
            _ => _ = self.dropped.insert(secret.name.clone()),
        }
    }

    fn append(&mut self, facts: &Facts, list: &mut PullList) {
        let mut tried = FxHashSet::default();
        for missing in facts.missing_credentials() {
            let Some(offer) = missing.safe_offer() else { continue };
            if !list.covers(missing.image)
                && list.would_cover(missing.image, offer)
                && tried.insert(offer.name.as_str())
                && !list.would_lose_by(offer)
            {
                list.push(Rc::clone(offer));
                self.appended.push(offer.name.clone());
            }
            if self.appended.contains(&offer.name) {
                let image = facts.pulls.images[missing.image].text;
                self.gained.insert(image.to_owned(), offer.name.clone());
            }
        }
        if !self.appended.is_empty() {
            self.made.push(Repair::AppendCredential);
        }
    }
}

fn goes(secret: &PullSecret, reach: Reach, allowed: &[Repair]) -> bool {
    !secret.is_late
        && least_reach(secret).is_some_and(|least| least <= reach)
        && drop_for(secret).is_some_and(|repair| allowed.contains(&repair))
}

fn drop_for(secret: &PullSecret) -> Option<Repair> {
    match secret.state {
        State::Usable(_) | State::Unknown => None,
        State::Unnamed => Some(Repair::DropUnnamed),
        State::Impossible | State::Absent => Some(Repair::DropMissing),
        State::WrongType(_) | State::NoCredentials(_) => Some(Repair::DropUnusable),
        State::Unparsable(_) => Some(Repair::DropUnparsable),
    }
}

fn least_reach(secret: &PullSecret) -> Option<Reach> {
    match secret.state {
        State::Usable(_) | State::Unknown => None,
        State::Unnamed => Some(Reach::Unnamed),
        State::Impossible | State::Unparsable(_) => Some(Reach::Hopeless),
        State::Absent | State::WrongType(_) | State::NoCredentials(_) => Some(Reach::All),
    }
}

fn is_safe(facts: &Facts, reach: Reach, kept: &[&Rc<PullSecret>]) -> bool {
    let pulls = &facts.pulls;
    // The API server gives the account's list to a pod that is left with none.
    if kept.is_empty() {
        let inherited = facts.account_pull_list();
        return is_sound(inherited) && (reach == Reach::Unnamed || pulls.secures_all(inherited));
    }
    match reach {
        Reach::Unnamed => true,
        Reach::Hopeless => pulls.secures_all(&pulls.list_of(kept.iter().copied().cloned())),
        // Another entry's credentials are no reason: they may be for another project on that host.
        Reach::All => pulls.are_all_public(),
    }
}

/// Expired credentials are sent even for a public image, and fail its pull.
fn is_sound(list: &PullList) -> bool {
    !list.is_partly_unknown
        && list.secrets.iter().all(|secret| secret.is_usable())
        && !list.picks.iter().any(|pick| pick.has_expired())
}
