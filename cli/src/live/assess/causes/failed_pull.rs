//! Why an image is not pulled. The kubelet's words say of what kind the failure is, and the checks
//! and the registry say who is to blame.

use k8s_openapi::jiff::Timestamp;
use pod_credentials_policy::{CheckId, InspectedImage, Subject, SubjectKind};

use super::evidence::{Evidence, NOT_ABOUT_CREDENTIALS, UNKNOWN, another_cause, or_else};
use crate::{
    evaluate::judge::pulls::{Outcome, Pulls},
    inventory::Key,
    json::{containers, tree_at},
    live::assess::{
        changes::{is_immutable, last_change},
        health::Symptom,
        wordings::{self, PullFailure},
    },
    report::{Cause, Finding},
    words::{credentials_of, some_of},
};

/// One image that the kubelet has failed to pull.
struct FailedPull<'a> {
    symptom: &'a Symptom,
    image: &'a InspectedImage,
    evidence: &'a Evidence<'a>,
}

pub fn explain(symptom: &Symptom, evidence: &Evidence) -> Vec<Cause> {
    if symptom.reason == "InvalidImageName" {
        return evidence.causes(|finding| finding.check == CheckId::ImageInvalid);
    } else if evidence.facts.needs.fails_every_pull {
        let found = evidence.causes(|finding| finding.check == CheckId::PullSecretUnparsable);
        return or_else(found, Cause::blame("A pull Secret cannot be parsed."));
    }
    match image_of(symptom, evidence) {
        Some(image) if symptom.reason == "ErrImageNeverPull" => vec![never_pulled(image)],
        Some(image) => FailedPull { symptom, image, evidence }.explain(),
        None => Vec::new(),
    }
}

impl FailedPull<'_> {
    fn explain(&self) -> Vec<Cause> {
        let FailedPull { symptom, image, evidence } = *self;
        let InspectedImage { host, name, .. } = image;
        let pulls = Pulls::of(&evidence.view.judge(), &evidence.facts.needs);
        let plain = |message: String| vec![Cause::plain(message)];
        let only_the_manifest = format!(
            "{host} gives this machine the image's manifest, which does not show that a node can pull it."
        );
        match (wordings::of_a_pull(&symptom.reason, &symptom.message, name), pulls.outcome_of(name))
        {
            (PullFailure::Other(cause), _) => vec![another_cause(cause)],
            (PullFailure::Platform, _) => {
                vec![another_cause("the image has no build for the node's platform")]
            }
            (PullFailure::Limit, _) => plain(format!(
                "{host} limits pulls. Credentials, or a mirror, may raise the limit."
            )),
            (PullFailure::Refusal, Some(Outcome::Given)) => self.refused_though_given(),
            (PullFailure::Absence, Some(Outcome::Given)) => self.is_given_now(),
            (PullFailure::Untold, Some(Outcome::Given)) => {
                plain(format!("The kubelet no longer says why. {only_the_manifest}"))
            }
            (PullFailure::Unknown, Some(Outcome::Given)) => {
                plain(format!("{UNKNOWN} {only_the_manifest}"))
            }
            (PullFailure::Absence, _) | (_, Some(Outcome::NoSuchManifest)) => or_else(
                evidence.causes(|finding| {
                    finding.is_about_the_image_itself() && self.is_about_it(finding)
                }),
                Cause::plain(format!(
                    "{host} has no image {name:?}. {NOT_ABOUT_CREDENTIALS}. Push it, or correct its tag."
                )),
            ),
            // The node may have credentials of its own, and have failed at something else.
            (PullFailure::Unknown, _) if image.credentials.is_empty() => Vec::new(),
            (PullFailure::Refusal, _) | (_, Some(Outcome::Denied { .. }))
                if image.credentials.is_empty() =>
            {
                self.without_credentials()
            }
            (PullFailure::Refusal, _) | (_, Some(Outcome::Denied { .. })) => self.refused(),
            (PullFailure::Untold, _) => {
                plain("The kubelet no longer says why. Use --pull to ask the registry.".into())
            }
            (PullFailure::Unknown, _) => Vec::new(),
        }
    }

    /// The kubelet's word wins, unless the registry's is newer and the kubelet has not tried since.
    fn refused_though_given(&self) -> Vec<Cause> {
        let InspectedImage { host, name, credentials, .. } = self.image;
        let registries = self.evidence.view.judge().registries;
        let asked = registries.and_then(|all| Timestamp::try_from(all.answers_since()).ok());
        let is_outdated = self.symptom.is_of_a_gone_pod && self.symptom.last_seen < asked;
        let has_a_stale_copy =
            self.secrets().any(|secret| is_immutable(self.evidence.cluster(), secret));
        if !has_a_stale_copy && (is_outdated || self.has_changed_since()) {
            return self.is_given_now();
        } else if credentials.is_empty() {
            return self.without_credentials();
        }
        let problem = format!(
            "{host} refused {} on the node, though it gives {name:?} to this machine with the same Secret.",
            self.tried()
        );
        let fix = if has_a_stale_copy {
            ""
        } else {
            "If that was a short fault of the registry, the kubelet's next try succeeds. Otherwise the node gets another answer, such as a mirror's."
        };
        vec![self.denial(problem).with_fix(fix)]
    }

    fn is_given_now(&self) -> Vec<Cause> {
        vec![Cause::plain(format!(
            "{} gives the image now, and the kubelet tries again within five minutes. If that \
             fails too, the node gets another answer than this machine.",
            self.image.host
        ))]
    }

    fn refused(&self) -> Vec<Cause> {
        let (InspectedImage { host, name, .. }, tried) = (self.image, self.tried());
        let otherwise = if self.symptom.is_of_a_gone_pod && self.has_changed_since() {
            Cause::plain(format!(
                "{host} refused {tried}, which has changed since. Use --pull to try it."
            ))
        } else {
            self.denial(format!("{host} refuses {tried} for {name:?}."))
                .with_fix("Use --pull to tell a wrong password from a lack of rights.")
        };
        let of_the_registry = self
            .evidence
            .causes(|finding| finding.check == CheckId::PullDenied && self.is_about_it(finding));
        let is_about_a_tried_secret = |finding: &Finding| {
            finding.is_about_pull_credentials()
                && self
                    .secrets()
                    .any(|secret| finding.about(SubjectKind::Secret) == Some(secret.name))
        };
        [or_else(of_the_registry, otherwise), self.evidence.causes(is_about_a_tried_secret)]
            .concat()
    }

    fn without_credentials(&self) -> Vec<Cause> {
        let (InspectedImage { host, name, .. }, needs) = (self.image, &self.evidence.facts.needs);
        let (lack, fix) = match &self.symptom.absent_pull_secrets {
            _ if needs.knows_all_credentials => (
                "the pod has none for it".to_owned(),
                "Check the image's name, and name a pull Secret.",
            ),
            Some(names) => {
                (format!("the kubelet cannot find the pull Secret {names}"), "Create it.")
            }
            None => {
                let secrets =
                    some_of(needs.pull_secrets.iter().map(|name| format!("Secret {name:?}")));
                (
                    format!("gets none that it takes from {secrets}"),
                    "Check the password there, and the host that it is for.",
                )
            }
        };
        // A finding with a key is about the credentials that a Secret has for another image.
        let is_about_a_whole_secret = |finding: &Finding| {
            finding
                .subject
                .as_ref()
                .is_some_and(|one| one.kind != SubjectKind::Image && one.key.is_none())
        };
        let findings = self.evidence.causes(|finding| {
            finding.is_about_pull_credentials()
                && (self.is_about_it(finding) || is_about_a_whole_secret(finding))
        });
        or_else(
            findings,
            self.denial(format!("{host} wants credentials for {name:?}, and {lack}."))
                .with_fix(fix),
        )
    }

    fn denial(&self, problem: String) -> Cause {
        let secret = self.secrets().next().map(|secret| secret.name.to_owned());
        Cause { secret, ..Cause::blame(problem) }
            .about(Some(CheckId::PullDenied), Subject::image(&self.image.name))
    }

    fn is_about_it(&self, finding: &Finding) -> bool {
        finding.about(SubjectKind::Image) == Some(&self.image.name)
    }

    /// The Secrets whose credentials the kubelet tries.
    fn secrets(&self) -> impl Iterator<Item = Key<'_>> {
        self.image
            .credentials
            .iter()
            .map(|credential| Key::secret(self.evidence.namespace(), &credential.secret))
    }

    fn tried(&self) -> String {
        credentials_of(&Vec::from_iter(self.secrets().map(|secret| secret.name)))
    }

    fn has_changed_since(&self) -> bool {
        let changed = self
            .secrets()
            .filter_map(|secret| last_change(self.evidence.cluster(), secret, &[]))
            .max();
        self.symptom.last_seen.zip(changed).is_some_and(|(seen, changed)| seen < changed)
    }
}

/// This follows the kubelet's `pkg/kubelet/images/image_manager.go`.
fn never_pulled(InspectedImage { name, .. }: &InspectedImage) -> Cause {
    Cause::plain(format!(
        "The pull policy is Never, and the node lacks {name:?}. Or it has it, but pulled it with \
         credentials that this pod lacks: from Kubernetes 1.35 the kubelet checks that. Load the image, \
         or name that pull Secret."
    ))
}

/// The container's own, unless the message names another, such as that of a volume.
fn image_of<'a>(symptom: &Symptom, evidence: &'a Evidence) -> Option<&'a InspectedImage> {
    let images = &evidence.facts.needs.images;
    let named = images.iter().find(|image| symptom.message.contains(&format!("{:?}", image.name)));
    named.or_else(|| {
        let (name, spec) =
            (symptom.container.as_deref()?, tree_at(evidence.workload().pod()?, "/spec"));
        let container = containers(&spec).find(|one| one["name"] == name)?;
        images.iter().find(|image| container["image"] == image.name)
    })
}
