//! What an update shows about an absence: a likely typo, or an image that needs credentials.

use crate::{
    basis::Basis,
    defect::Defect,
    facts::Facts,
    words::{MOST_OFFERS, Quoted},
};

/// For the defects of one check, whose subjects are absent Secrets, keys or accounts.
pub fn with_likely_typos(facts: &Facts, mut defects: Vec<Defect>) -> Vec<Defect> {
    for (count, defect) in defects.iter_mut().enumerate() {
        defect.basis = facts.basis_of_absence(&defect.subject);
        if count < MOST_OFFERS
            && let Some(meant) = facts.meant_by(&defect.subject)
        {
            let is_a_key = defect.subject.key.is_some();
            let typo = if is_a_key { Basis::KeyTypo } else { Basis::NameTypoOrContent };
            defect.basis = defect.basis.min(typo);
            defect.fix = format!("Did you mean {}?", Quoted(&meant)).into();
            defect.command = None;
        }
    }
    defects
}

/// An image is known to need credentials if it is private, or had some in the old template.
pub fn with_lost_credentials(facts: &Facts, mut defects: Vec<Defect>) -> Vec<Defect> {
    if defects.is_empty() {
        return defects;
    }
    let (is_private, lost) = (facts.lacks_a_private_credential(), facts.lost_credentials().first());
    for defect in &mut defects {
        defect.image_may_be_public = !is_private && lost.is_none();
        // Without a command, the fix is about the name itself.
        if let Some(lost) = lost.filter(|_| defect.command.is_some()) {
            let hint =
                format!("The old template had its credentials from {}. ", Quoted(&lost.secret));
            defect.fix.to_mut().insert_str(0, &hint);
        }
    }
    defects
}
