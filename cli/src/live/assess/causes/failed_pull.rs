//! Why an image is not pulled. The kubelet's words say of what kind the failure is, and the checks
//! and the registry say who is to blame.

use pod_credentials_policy::{CheckId, InspectedImage, Kind, Subject};

use super::{Evidence, Explanation, NOT_ABOUT_CREDENTIALS, another_cause, or_else};
use crate::{
    evaluate::judge::pulls::{Outcome, Pulls},
    inventory::Key,
    json::containers,
    live::assess::{health::Symptom, times, wordings, wordings::PullFailure},
    words::{logins_of, some_of},
};

/// Each leaves an image without a login, or with a bad one.
const NO_LOGIN_CHECKS: [CheckId; 6] = [
    CheckId::PullSecretEmpty,
    CheckId::PullSecretMissing,
    CheckId::PullSecretRequired,
    CheckId::PullSecretShadowed,
    CheckId::PullSecretUnmatched,
    CheckId::PullSecretUnusable,
];
const BAD_LOGIN_CHECKS: [CheckId; 2] = [CheckId::PullSecretExpired, CheckId::PullSecretNewline];

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    if symptom.reason == "InvalidImageName" {
        return evidence.of_checks(&[CheckId::ImageInvalid]);
    } else if evidence.pod.fails_every_pull {
        let otherwise = Explanation::blame("A pull Secret cannot be parsed.");
        return or_else(evidence.of_checks(&[CheckId::PullSecretUnparsable]), otherwise);
    }
    let Some(image) = image_of(symptom, evidence) else { return Vec::new() };
    if symptom.reason == "ErrImageNeverPull" {
        return vec![never_pulled(image)];
    }
    let InspectedImage { host, name, .. } = image;
    let pulls = Pulls::of(evidence.judge, &evidence.pod);
    let outcome = pulls.outcome_of(name);
    let plain = |message: String| vec![Explanation::plain(message)];
    match (wordings::of_a_pull(&symptom.reason, &symptom.message, name), outcome) {
        (PullFailure::Other(cause), _) => vec![another_cause(cause)],
        (PullFailure::Platform, _) => {
            vec![another_cause("the image has no build for the node's platform")]
        }
        (PullFailure::Limit, _) => {
            plain(format!("{host} limits pulls. A login, or a mirror, may raise the limit."))
        }
        (_, Some(Outcome::Given)) => plain(format!(
            "{host} gives the image now, and the kubelet tries again within five minutes. If that \
             fails too, the node gets another answer than this machine."
        )),
        (PullFailure::Absence, _) | (_, Some(Outcome::NoSuchManifest)) => or_else(
            evidence.of_an_image(CheckId::ImageNotFound, name),
            Explanation::plain(format!(
                "{host} has no image {name:?}. {NOT_ABOUT_CREDENTIALS}. Push it, or correct its tag."
            )),
        ),
        (PullFailure::Refusal, _) | (_, Some(Outcome::Denied { .. })) => match image.logins[..] {
            [] => lacking_login(symptom, image, evidence),
            _ => refused_login(symptom, image, evidence),
        },
        (PullFailure::Untold, _) => {
            plain("The kubelet no longer says why. Use --pull to ask the registry.".into())
        }
        (PullFailure::Unknown, _) => Vec::new(),
    }
}

/// This follows the kubelet's `pkg/kubelet/images/image_manager.go`.
fn never_pulled(InspectedImage { name, .. }: &InspectedImage) -> Explanation {
    Explanation::plain(format!(
        "The pull policy is Never, and the node lacks {name:?}. Or it has it, but pulled it with a \
         login that this pod lacks: from Kubernetes 1.35 the kubelet checks that. Load the image, \
         or name that pull Secret."
    ))
}

fn refused_login(
    symptom: &Symptom,
    image: &InspectedImage,
    evidence: &Evidence,
) -> Vec<Explanation> {
    let InspectedImage { host, name, logins, .. } = image;
    let secrets: Vec<&str> = logins.iter().map(|login| login.secret.as_str()).collect();
    let has_changed_since = |name: &&str| {
        let key = Key { kind: Kind::Secret, namespace: evidence.namespace, name };
        symptom
            .last_seen
            .is_some_and(|seen| times::last_change(evidence.judge.cluster, key) > Some(seen))
    };
    let logins = logins_of(&secrets);
    let otherwise = match secrets.iter().any(has_changed_since) {
        true => Explanation::plain(format!(
            "{host} refused {logins}, which has changed since. Use --pull to try it."
        )),
        false => denial(
            image,
            format!(
                "{host} refuses {logins} for {name:?}. Use --pull to tell a wrong password from a lack of rights."
            ),
        ),
    };
    let of_the_registry = or_else(evidence.of_an_image(CheckId::PullDenied, name), otherwise);
    [of_the_registry, evidence.of_checks(&BAD_LOGIN_CHECKS)].concat()
}

fn lacking_login(
    symptom: &Symptom,
    image: &InspectedImage,
    evidence: &Evidence,
) -> Vec<Explanation> {
    let InspectedImage { host, name, .. } = image;
    let lack = match &symptom.absent_pull_secrets {
        _ if evidence.pod.knows_all_logins => {
            "the pod has none for it. Check the image's name, and name a pull Secret".to_owned()
        }
        Some(names) => format!("the kubelet cannot find the pull Secret {names}. Create it"),
        None => format!(
            "gets none that it takes from {}. Check the password there, and the host that it is for",
            some_of(evidence.pod.pull_secrets.iter().map(|name| format!("Secret {name:?}")))
        ),
    };
    let findings =
        [evidence.of_an_image(CheckId::PullDenied, name), evidence.of_checks(&NO_LOGIN_CHECKS)];
    or_else(
        findings.concat(),
        denial(image, format!("{host} wants a login for {name:?}, and {lack}.")),
    )
}

fn denial(image: &InspectedImage, message: String) -> Explanation {
    let (check, subject) = (Some(CheckId::PullDenied), Some(Subject::image(&image.name)));
    Explanation { check, subject, ..Explanation::blame(message) }
}

/// The container's own, unless the message names another, such as that of a volume.
fn image_of<'a>(symptom: &Symptom, evidence: &'a Evidence) -> Option<&'a InspectedImage> {
    let images = &evidence.pod.images;
    let named = images.iter().find(|image| symptom.message.contains(&format!("{:?}", image.name)));
    named.or_else(|| {
        let name = symptom.container.as_deref()?;
        let container = containers(&evidence.json["spec"]).find(|one| one["name"] == name)?;
        images.iter().find(|image| container["image"] == image.name)
    })
}
