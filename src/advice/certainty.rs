//! Which absences are certain, and the words for a slip.

use crate::{
    defect::Defect,
    facts::Facts,
    words::{MOST_OFFERS, Quoted},
};

/// For the defects of one check, whose subjects are absent Secrets, keys or accounts.
pub fn of_absences(facts: &Facts, mut defects: Vec<Defect>) -> Vec<Defect> {
    for (count, defect) in defects.iter_mut().enumerate() {
        let meant = (count < MOST_OFFERS).then(|| facts.meant_by(&defect.subject)).flatten();
        defect.is_certain = meant.is_some() || !facts.may_be_on_its_way(&defect.subject);
        if let Some(meant) = meant {
            defect.cure = format!("Did you mean {}?", Quoted(&meant)).into();
            defect.command = None;
        }
    }
    defects
}

/// A pull Secret that gives no login is a certain fault only if some image is known to want one.
pub fn of_pull_secrets(facts: &Facts, mut defects: Vec<Defect>) -> Vec<Defect> {
    if defects.is_empty() {
        return defects;
    }
    let (is_private, lost) = (facts.lacks_a_private_login(), facts.lost_logins().first());
    for defect in &mut defects {
        defect.is_certain = is_private || (lost.is_some() && defect.is_certain);
        // Without a command, the cure is about the name itself.
        if let Some(lost) = lost.filter(|_| defect.command.is_some()) {
            let hint = format!("The old template had its login from {}. ", Quoted(&lost.secret));
            defect.cure.to_mut().insert_str(0, &hint);
        }
    }
    defects
}
