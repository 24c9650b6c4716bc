//! Why an image is not pulled. The kubelet's words say of what kind the failure is, and the checks
//! and the registry say who is to blame.

use pod_credentials_policy::{CheckId, InspectedImage, Subject};

use super::{
    Evidence, Explanation,
    causes::{NOT_ABOUT_CREDENTIALS, or_else},
};
use crate::{
    json::containers,
    live::health::Symptom,
    words::logins_of,
    workloads::judge::pulls::{Outcome, Pulls},
};

/// These phrases are those of containerd, CRI-O and Docker.
const ABSENCE: [&str; 3] = [": not found", "manifest unknown", "name unknown"];
const LIMIT: [&str; 2] = [": 429", "toomanyrequests"];
const REFUSAL: [&str; 11] = [
    "401 unauthorized",
    "403 forbidden",
    ": 401",
    ": 403",
    "access denied",
    "authentication required",
    "denied:",
    "invalid username",
    "is denied",
    "no basic auth",
    "unauthorized:",
];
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

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Absence,
    Limit,
    Refusal,
    /// The kubelet only says that it backs off.
    Untold,
    Other,
}

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Explanation> {
    if symptom.reason == "InvalidImageName" {
        return evidence.of_checks(&[CheckId::ImageInvalid]);
    } else if evidence.pod.fails_every_pull {
        return or_else(
            evidence.of_checks(&[CheckId::PullSecretUnparsable]),
            "A pull Secret cannot be parsed.",
        );
    }
    let Some(image) = image_of(symptom, evidence) else { return Vec::new() };
    let InspectedImage { host, name, .. } = image;
    let failure = Failure::of(symptom, image);
    let pulls = Pulls::of(evidence.judge, &evidence.pod);
    let outcome =
        pulls.images.iter().find(|pull| pull.image.name == *name).map(|pull| &pull.outcome);
    let of_registry = |check: CheckId| {
        let mut findings = evidence.of_checks(&[check]);
        findings.retain(|finding| finding.subject == Some(Subject::image(name)));
        findings
    };
    let plain = |message: String| vec![Explanation::plain(message)];
    match (failure, outcome) {
        (Failure::Other, _) => Vec::new(),
        (Failure::Limit, _) => {
            plain(format!("{host} limits pulls. A login, or a mirror, may raise the limit."))
        }
        (_, Some(Outcome::Given)) => plain(format!(
            "{host} gives the image now, and the kubelet tries again within five minutes. If that \
             fails too, the node gets another answer than this machine."
        )),
        (Failure::Absence, _) | (_, Some(Outcome::NoSuchManifest)) => or_else(
            of_registry(CheckId::ImageNotFound),
            format!(
                "{host} has no image {name:?}. {NOT_ABOUT_CREDENTIALS} Push it, or correct its tag."
            ),
        ),
        (Failure::Refusal, _) | (_, Some(Outcome::Denied { .. })) => {
            refusal(image, of_registry(CheckId::PullDenied), evidence)
        }
        (Failure::Untold, _) => {
            plain("The kubelet no longer says why. Use --pull to ask the registry.".into())
        }
    }
}

fn refusal(
    image: &InspectedImage,
    of_registry: Vec<Explanation>,
    evidence: &Evidence,
) -> Vec<Explanation> {
    let InspectedImage { host, name, logins, .. } = image;
    let secrets: Vec<&str> = logins.iter().map(|login| login.secret.as_str()).collect();
    if !secrets.is_empty() {
        let refusal = format!(
            "{host} refuses {} for {name:?}. Use --pull to tell a wrong password from a lack \
             of rights.",
            logins_of(&secrets)
        );
        return [or_else(of_registry, refusal), evidence.of_checks(&BAD_LOGIN_CHECKS)].concat();
    }
    let lack = match evidence.pod.knows_all_logins {
        true => "the pod has none for it. Check the image's name, and name a pull Secret",
        false => "a pull Secret of the pod could not be read",
    };
    let findings = [of_registry, evidence.of_checks(&NO_LOGIN_CHECKS)].concat();
    or_else(findings, format!("{host} wants a login for {name:?}, and {lack}."))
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

impl Failure {
    fn of(symptom: &Symptom, image: &InspectedImage) -> Self {
        let back_off = format!("Back-off pulling image {:?}", image.name);
        let words = symptom.message.trim_start_matches(&back_off);
        let own_name = format!("{}:{}", image.path, image.version);
        let words = words.replace(&own_name, "").to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        // Of several logins, one that got as far as "not found" was accepted.
        if says(&ABSENCE) {
            Failure::Absence
        } else if says(&LIMIT) {
            Failure::Limit
        } else if says(&REFUSAL) {
            Failure::Refusal
        } else if words.is_empty() {
            Failure::Untold
        } else {
            Failure::Other
        }
    }
}
