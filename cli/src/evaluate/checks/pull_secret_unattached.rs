//! The module sees a login that an update drops. Here it is one that the namespace has.

use std::collections::HashSet;

use pod_credentials_policy::{CheckId, Defect, InspectedImage, Inspection, Subject};

use super::Manifest;
use crate::evaluate::{
    judge::{
        Judge,
        pulls::{Outcome, Pulls},
    },
    whole::{clues, clues::LoginAtHand},
};

/// Each says why a pod lacks a login.
pub const LOGIN_FAULTS: [CheckId; 9] = [
    CheckId::PullSecretEmpty,
    CheckId::PullSecretMissing,
    CheckId::PullSecretUnusable,
    CheckId::PullSecretUnparsable,
    CheckId::PullSecretRequired,
    CheckId::PullSecretUnmatched,
    CheckId::PullSecretShadowed,
    CheckId::PullSecretExpired,
    CheckId::PullDenied,
];

pub(super) fn check(manifest: &Manifest) -> Vec<Defect> {
    let Manifest { namespace, pod, around, .. } = manifest;
    let may_explain = [CheckId::ServiceAccountMissing, CheckId::FieldMisplaced];
    if manifest.has_a_finding_of(&LOGIN_FAULTS) || manifest.has_a_finding_of(&may_explain) {
        return Vec::new();
    }
    let mut seen = HashSet::new();
    let defects = lacking(&around.judge, pod).into_iter().filter_map(|image| {
        let login = clues::login_at_hand(around, namespace, image)?;
        seen.insert(login.secret.clone()).then(|| defect(image, &login))
    });
    defects.collect()
}

/// The images that surely have no login. With `--pull`, the registry has the last word on the need.
pub fn lacking<'a>(judge: &Judge, pod: &'a Inspection) -> Vec<&'a InspectedImage> {
    let pulls = Pulls::of(judge, pod);
    let answered = pulls
        .images
        .iter()
        .filter(|pull| matches!(pull.outcome, Outcome::Given | Outcome::NoSuchManifest));
    let is_open = |name: &str| answered.clone().any(|pull| pull.image.name == name);
    let images = pod.images.iter().filter(|_| pod.knows_all_logins);
    images.filter(|image| image.logins.is_empty() && !is_open(&image.name)).collect()
}

pub fn defect(image: &InspectedImage, login: &LoginAtHand) -> Defect {
    let problem = format!("{:?} has no login, though {}.", image.name, login.in_words());
    let cure = format!(
        "Add {:?} to imagePullSecrets, or list the image under images.public.",
        login.secret
    );
    Defect::new(Subject::secret(&login.secret), problem, cure)
}
