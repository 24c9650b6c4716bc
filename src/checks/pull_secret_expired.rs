use std::cell::LazyCell;

use crate::{
    advice::pull_secrets,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{
        Facts,
        coverage::UsedCredential,
        pulls::{PulledImage, has_expired},
    },
    impact::Impact,
    kubernetes::keyring::Pick,
};

pub const CHECK: Check = Check {
    topic: Topic::PullSecrets,
    summary: "The password for an image is a token that has expired.",
    symptom: "`ImagePullBackOff` with 401 or 403, for an image that used to be pulled.",
    cause: "An Amazon ECR token or a JWT is past the time written in it.",
    fix: "Renew the Secret, and check the job that should have done so.",
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretExpired, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let credentials = facts.used_credentials().into_iter();
    let expired = credentials.filter(|credential| has_expired(credential.entry, facts.lookups));
    let impact = LazyCell::new(|| impact(facts));
    let describe = |credential: UsedCredential| Defect {
        impact: Some(*impact),
        basis: facts.basis_of_content(credential.secret),
        ..pull_secrets::expired(credential.secret, credential.key)
    };
    expired.map(describe).collect()
}

/// The kubelet goes on to the pod's other credentials, and then to the node's.
fn impact(facts: &Facts) -> Impact {
    let list = facts.pull_list();
    let of_an_image = |(image, pick): (&PulledImage, &Pick)| {
        if !image.is_pulled || !pick.has_expired() {
            Impact::None
        } else if image.is_public || list.is_partly_unknown {
            Impact::MayBlockPull
        } else {
            Impact::BlocksStart
        }
    };
    facts.pulls.images.iter().zip(&list.picks).map(of_an_image).max().unwrap_or(Impact::None)
}
