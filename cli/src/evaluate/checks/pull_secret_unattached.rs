//! The module sees credentials that an update drops. Here they are some that the namespace has.

use std::collections::HashSet;

use pod_credentials_policy::{CheckId, Defect, InspectedImage, Inspection, Subject};

use super::Manifest;
use crate::{
    evaluate::{
        credential_index::AvailableSecret,
        judge::{
            Judge,
            pulls::{Outcome, Pulls},
        },
    },
    report::Finding,
};

pub(super) fn check(Manifest { namespace, pod, context, findings, .. }: &Manifest) -> Vec<Defect> {
    defects(&context.judge, pod, findings, |image| context.secret_for(image, namespace))
}

/// The check is silent if one of the pod's `findings` says why the credentials are lacking.
pub fn defects(
    judge: &Judge,
    pod: &Inspection,
    findings: &[Finding],
    secret_for: impl Fn(&InspectedImage) -> Option<AvailableSecret>,
) -> Vec<Defect> {
    let explains = |finding: &Finding| {
        finding.is_about_pull_credentials()
            || matches!(finding.check, CheckId::ServiceAccountMissing | CheckId::FieldMisplaced)
    };
    if !pod.knows_all_credentials || findings.iter().any(explains) {
        return Vec::new();
    }
    // With `--pull`, the registry has the last word on the need.
    let pulls = Pulls::of(judge, pod);
    let lacks_credentials = |image: &&InspectedImage| {
        image.credentials.is_empty()
            && !matches!(
                pulls.outcome_of(&image.name),
                Some(Outcome::Given | Outcome::NoSuchManifest)
            )
    };
    let mut seen = HashSet::new();
    let defects = pod.images.iter().filter(lacks_credentials).filter_map(|image| {
        let secret = secret_for(image)?;
        seen.insert(secret.name.clone()).then(|| defect(image, &secret))
    });
    defects.collect()
}

fn defect(image: &InspectedImage, secret: &AvailableSecret) -> Defect {
    let problem = format!("{:?} has no credentials, though {}.", image.name, secret.in_words());
    let fix = format!(
        "Add {:?} to imagePullSecrets, or list the image under images.public.",
        secret.name
    );
    Defect::new(Subject::secret(&secret.name), problem, fix)
}
