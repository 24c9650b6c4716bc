//! Words for the want of a token.

use std::fmt::Display;

use crate::{
    check_id::CheckId,
    defect::Defect,
    facts::{
        Facts,
        tokens::{Automount, Gap},
    },
    kubernetes::token::TOKEN_DIRECTORY,
    words::Quoted,
};

/// `verb` says how sure the need is.
pub fn gap_defect(facts: &Facts, gap: Gap, verb: &str, reason: &str) -> Defect {
    const SET_IT: &str = "Set automountServiceAccountToken: true on the pod.";
    let account = Quoted(facts.spec().account_name());
    let (cause, cure): (&dyn Display, _) = match gap.automount {
        None => (
            &format_args!("the volume at {TOKEN_DIRECTORY} holds none"),
            "Remove that mount, or project a token into it.",
        ),
        Some(Automount::OffByThePod) => {
            (&"the pod sets automountServiceAccountToken: false", "Set it to true.")
        }
        Some(Automount::OffByTheAccount) => {
            (&format_args!("ServiceAccount {account} turns automount off"), SET_IT)
        }
        Some(Automount::Unknown) => {
            (&format_args!("ServiceAccount {account} may turn automount off"), SET_IT)
        }
        Some(Automount::On | Automount::Past) => {
            (&"none was mounted when the pod was created", "Create the pod again.")
        }
    };
    let problem = format!("{} {verb} the API ({reason}), but has no token: {cause}.", gap.subject);
    Defect {
        standing: gap.standing,
        basis: gap.basis,
        absent: gap.absent,
        yields_to: gap.is_in_a_token_secret.then_some(CheckId::TokenSecretInvalid),
        ..Defect::new(gap.subject, problem, cure)
    }
}
