//! Which findings of `check` are errors: those that the input proves. docs/reference/cli.md has this table.

use pod_credentials_policy::{Level, Standing};

use super::whole::Evidence;
use crate::report::Finding;

#[derive(Clone, Copy)]
pub struct Circumstances {
    /// Otherwise the check's action is `warn` or `fix`, or `warnOnly` is set.
    pub may_reject: bool,
    pub is_set_to_reject: bool,
    /// The cluster was asked, and nothing else is to make the object.
    pub is_absent_in_the_cluster: bool,
    /// The build was made without a part that may make Secrets and accounts.
    pub is_partial: bool,
    /// The base's build lacked as much, so a difference between the two still counts.
    pub is_as_partial_as_the_base: bool,
    /// The object may differ from what is applied.
    pub is_inexact: bool,
}

/// The first row that fits decides. A finding with no evidence is about what is in the input.
pub fn level(
    finding: &Finding,
    evidence: Option<&Evidence>,
    circumstances: Circumstances,
) -> Level {
    let may_be_held_against_it =
        matches!(finding.standing, Standing::Firm | Standing::PerhapsRepairable);
    match (finding.level, evidence) {
        (Level::Repair, _) => Level::Repair,
        _ if circumstances.is_inexact => Level::Warn,
        (Level::Reject, _) if circumstances.is_set_to_reject => Level::Reject,
        (level, None) => level,
        _ if !circumstances.may_reject || !may_be_held_against_it => Level::Warn,
        (_, Some(evidence)) if proves_a_fault(evidence, circumstances) => Level::Reject,
        _ => Level::Warn,
    }
}

fn proves_a_fault(evidence: &Evidence, circumstances: Circumstances) -> bool {
    match evidence {
        Evidence::KeyIsAbsent
        | Evidence::ImpossibleName
        | Evidence::NeverSynced
        | Evidence::SealedForAnother(_) => true,
        Evidence::KeyIsNull(_) => false,
        Evidence::MadeInBase | Evidence::LikelyTypoOfTheBase(_) => {
            !circumstances.is_partial || circumstances.is_as_partial_as_the_base
        }
        _ if circumstances.is_partial => false,
        Evidence::LikelyTypo(_) | Evidence::NotListed { is_in_doubt: false, .. } => true,
        _ => circumstances.is_absent_in_the_cluster,
    }
}
