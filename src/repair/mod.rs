//! The plan: which repairs are safe, and are made together.

mod edit;
mod pull_list;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

pub use edit::{ANNOTATION, repairs_in};
use pull_list::ListEdit;

use crate::{
    defect::{Defect, Standing},
    facts::{Facts, api_token::ApiToken, pulls::PullList, tokens::Gap},
    words::Quoted,
};

/// A kind of change. Each is turned on by the action of one check.
#[derive(Clone, Copy, PartialEq)]
pub enum Repair {
    DropUnnamed,
    DropMissing,
    DropUnusable,
    DropUnparsable,
    AppendCredential,
    MountToken,
    RemoveForbiddenToken,
    RemoveIgnoredToken,
}

#[derive(Default)]
pub struct Plan {
    list: ListEdit,
    token: Option<TokenEdit>,
}

enum TokenEdit {
    /// Turns automount on. That does not help the containers of these names.
    Mount { not_helped: FxHashSet<String> },
    /// Turns it off, and removes the injected volume.
    Remove { as_forbidden: bool, as_ignored: bool },
}

impl Repair {
    pub fn edits_the_list(self) -> bool {
        !matches!(
            self,
            Repair::MountToken | Repair::RemoveForbiddenToken | Repair::RemoveIgnoredToken
        )
    }
}

impl Plan {
    /// `None` if nothing can be repaired.
    pub fn new(facts: &Facts, allowed: &[Repair]) -> Option<Self> {
        let token = remove_token(facts, allowed).or_else(|| mount_token(facts, allowed));
        let plan = Plan { list: ListEdit::new(facts, allowed), token };
        (plan.new_list().is_some() || plan.token.is_some()).then_some(plan)
    }

    /// The pod's own list of pull Secrets, if that changes.
    pub fn new_list(&self) -> Option<&PullList> {
        self.list.result.as_ref()
    }

    pub fn changes_the_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn makes(&self, repair: Repair) -> bool {
        match (repair, &self.token) {
            (Repair::MountToken, Some(TokenEdit::Mount { .. })) => true,
            (Repair::RemoveForbiddenToken, Some(TokenEdit::Remove { as_forbidden, .. })) => {
                *as_forbidden
            }
            (Repair::RemoveIgnoredToken, Some(TokenEdit::Remove { as_ignored, .. })) => *as_ignored,
            _ => self.list.made.contains(&repair),
        }
    }

    /// A sentence on what is changed, if the plan fixes this finding of the check with that repair.
    pub fn change_for(&self, repair: Repair, defect: &Defect) -> Option<Cow<'static, str>> {
        let name = &defect.subject.name;
        match (repair, &self.token) {
            _ if !self.makes(repair) => None,
            (Repair::AppendCredential, _) => {
                let secret = Quoted(self.list.gained.get(name)?);
                Some(format!("{secret} is added to imagePullSecrets.").into())
            }
            _ if repair.edits_the_list() => self
                .list
                .drops(name)
                .then_some("It is dropped from the pod's imagePullSecrets.".into()),
            (_, Some(TokenEdit::Mount { not_helped })) => (!not_helped.contains(name))
                .then_some("automountServiceAccountToken is set to true.".into()),
            _ => Some("The token is removed.".into()),
        }
    }
}

fn remove_token(facts: &Facts, allowed: &[Repair]) -> Option<TokenEdit> {
    let is_forbidden = allowed.contains(&Repair::RemoveForbiddenToken)
        && facts.forbids_tokens()
        && matches!(facts.api_token(), Some(ApiToken::Automounted));
    let is_ignored =
        allowed.contains(&Repair::RemoveIgnoredToken) && facts.ignored_automount().is_some();
    ((is_forbidden || is_ignored) && facts.why_it_wants_a_token().is_none())
        .then_some(TokenEdit::Remove { as_forbidden: is_forbidden, as_ignored: is_ignored })
}

fn mount_token(facts: &Facts, allowed: &[Repair]) -> Option<TokenEdit> {
    if !allowed.contains(&Repair::MountToken) || facts.forbids_tokens() {
        return None;
    }
    let is_helped = |gap: &Gap| {
        gap.automount.is_some()
            && gap.standing != Standing::Unconfirmed
            && !gap.is_in_a_token_secret
    };
    let (mut helps, mut not_helped) = (false, FxHashSet::default());
    for gap in facts.token_needs().iter().filter_map(|need| facts.token_gap(need.who)) {
        if is_helped(&gap) {
            helps = true;
        } else {
            not_helped.insert(gap.subject.name);
        }
    }
    helps.then_some(TokenEdit::Mount { not_helped })
}
