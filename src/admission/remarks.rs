//! What a refusal adds to a finding's fix.

use super::allow;
use crate::{
    basis::Basis,
    check_id::CheckId,
    ecosystem::clients::Client,
    subject::SubjectKind,
    verdict::{Case, Circumstances, Excuses},
};

/// For an update that is refused for something which its client may yet apply.
pub fn mention_the_rest_of_the_deploy(case: &mut Case, client: Client) {
    let absent = case.defect.absent.as_ref().map(|absent| absent.kind);
    let is_a_key = matches!(case.defect.basis, Basis::KeyTypo | Basis::MissingKeyOrAccount);
    let remark = match (client, absent) {
        (Client::OneObject, _) => return,
        (_, Some(SubjectKind::Secret)) => {
            " If it comes later in this deploy, apply it first, or have the policy's administrator \
             list it under lateSecrets."
        }
        (Client::Other, _) if absent.is_some() || is_a_key => {
            " If it comes later in this deploy, apply it first."
        }
        _ => return,
    };
    case.defect.fix.to_mut().push_str(remark);
}

/// The offer is made once, and only if the annotation would lift the whole refusal.
pub fn offer_the_annotation(cases: &mut [Case], circumstances: Circumstances, kind: &str) {
    let allowing = |allowed: &'static [CheckId]| Circumstances {
        excuses: Excuses { allowed, ..circumstances.excuses },
        ..circumstances
    };
    let rejecting = (0..cases.len()).filter(|index| circumstances.reject(&cases[*index]));
    let Some(first) = rejecting.min_by_key(|index| cases[*index].check.id) else { return };
    if cases.iter().any(|case| allowing(CheckId::ALL).reject(case)) {
        return;
    }
    // The new value takes the place of any old one, so it repeats what that still lifts.
    let to_lift = cases.iter().filter(|case| allowing(&[]).reject(case));
    let annotation = allow::annotation_for(to_lift.map(|case| case.check.id));
    *cases[first].defect.fix.to_mut() +=
        &format!(" (To go ahead anyway, annotate the {kind} with {annotation}.)");
}
