//! `--pull`: what comes of the credentials that the kubelet would try for each of a pod's images.

use std::{mem, time::SystemTime};

use pod_credentials_policy::{
    Action, Actions, Answer, Check, CheckId, Defect, Host, Impact, InspectedImage, Inspection,
    Query, Standing, Subject, Topic,
};

use super::Judge;
use crate::{
    evaluate::{
        cluster::Cluster,
        registries::{Manifest, Registries, RegistryAnswer, RegistryCredential},
    },
    report::Finding,
    words::credentials_of,
};

pub const PULL_DENIED: Check = Check {
    default: Action::Reject,
    topic: Topic::CommandLine,
    summary: "The registry refuses all credentials that the kubelet would try for an image.",
    symptom: "`ImagePullBackOff` with 401, 403 or \"pull access denied\".",
    cause: "A wrong or revoked password, or credentials without rights to this repository. It is \
        found only with `--pull`. With no credentials to try it only warns, since the node may \
        have some, unless the image is under `images.private`. Under `images.public` a refusal \
        only warns, since the kubelet goes on to the node's credentials.",
    fix: "Put working credentials into the Secret that the message names.",
    ..Check::new(CheckId::PullDenied, Impact::BlocksStart)
};

pub struct Pulls<'a> {
    pod: &'a Inspection,
    cluster: &'a Cluster,
    asks_registries: bool,
    pub images: Vec<Pull<'a>>,
}

pub struct Pull<'a> {
    pub image: &'a InspectedImage,
    pub outcome: Outcome<'a>,
    is_given_to_anyone: bool,
    /// What the pod's own credentials came to, if the nodes' were tried after them.
    before_the_nodes: Option<Outcome<'a>>,
    /// The Secret of each refused credential that is an expired token.
    expired: Vec<&'a str>,
}

pub enum Outcome<'a> {
    Given,
    NoSuchManifest,
    /// The Secret of each credential that was tried, by what was refused: the credentials, or the repository.
    Denied {
        wrong: Vec<&'a str>,
        limited: Vec<&'a str>,
    },
    Unknown(String),
}

impl<'a> Pulls<'a> {
    /// `None` if its registry was not asked.
    pub fn outcome_of(&self, image: &str) -> Option<&Outcome<'a>> {
        self.images.iter().find(|pull| pull.image.name == image).map(|pull| &pull.outcome)
    }

    /// Empty without `--pull`, and for a pod of which the kubelet would pull nothing.
    pub fn of(judge: &Judge<'a>, pod: &'a Inspection) -> Self {
        let pulled = pod.images.iter().filter(|image| image.is_pulled && !pod.fails_every_pull);
        let registries =
            |image: &InspectedImage| judge.registries.filter(|all| all.may_ask(&image.host));
        let now = judge.cluster.now();
        let images =
            pulled.filter_map(|image| Some(Pull::of(registries(image)?, image, now))).collect();
        Pulls { pod, cluster: judge.cluster, asks_registries: judge.registries.is_some(), images }
    }

    /// The policy's host for this pod, which knows what has turned out to be public.
    pub fn host(&self) -> impl Host + use<'a> {
        let is_public = |pull: &&Pull| {
            (pull.is_given_to_anyone || pull.before_the_nodes.is_some())
                && matches!(pull.outcome, Outcome::Given)
        };
        let public =
            self.images.iter().filter(is_public).map(|pull| pull.image.name.as_str()).collect();
        WithPublicImages { cluster: self.cluster, asks_registries: self.asks_registries, public }
    }

    pub fn findings(&self, actions: &Actions) -> Vec<Finding> {
        let defects = self.images.iter().filter_map(|pull| self.defect(pull));
        let finding = |(id, defect)| actions.finding(Check::of(id).unwrap_or(&PULL_DENIED), defect);
        let with_its_error = |finding: Finding| Finding {
            repeats_an_error: finding.check == CheckId::LookupFailed,
            ..finding
        };
        defects.filter_map(finding).map(Finding::from).map(with_its_error).collect()
    }

    /// The defect comes with its check. What stays unknown is also noted for the end of the report.
    fn defect(&self, pull: &Pull) -> Option<(CheckId, Defect)> {
        let InspectedImage { name, host, .. } = pull.image;
        let defect = |check: CheckId, standing: Standing, problem: String, fix: &'static str| {
            // The node's own credentials, or some that are yet to come, may get another answer.
            let is_open = standing == Standing::Doubtful && check != CheckId::LookupFailed;
            let impact = is_open.then_some(Impact::MayBlockPull);
            let defect = Defect::new(Subject::image(name), problem, fix);
            Some((check, Defect { impact, standing, ..defect }))
        };
        match &pull.outcome {
            Outcome::Given => {
                let Some(Outcome::Denied { wrong, limited }) = &pull.before_the_nodes else {
                    return None;
                };
                let refused = [&wrong[..], limited].concat();
                let problem = format!("{host} refuses {} for {name:?}.", credentials_of(&refused));
                let fix = "The nodes' own credentials pull it. Correct the Secret, or take it out of imagePullSecrets.";
                let defect = Defect {
                    impact: Some(Impact::None),
                    standing: Standing::Doubtful,
                    ..Defect::new(Subject::image(name), problem, fix)
                };
                (!refused.is_empty()).then_some((CheckId::PullDenied, defect))
            }
            Outcome::NoSuchManifest => {
                let fix = "Push it, or correct its name or tag: no pull Secret will help.";
                defect(
                    CheckId::ImageNotFound,
                    self.standing(),
                    format!("{host} has no image {name:?}."),
                    fix,
                )
            }
            Outcome::Unknown(reason) => {
                self.cluster.note_error(format!("cannot ask the registry {host}: {reason}"));
                let problem = format!("{host} could not be asked for {name:?}: {reason}.");
                let fix = "Try again, or from where the nodes are.";
                defect(CheckId::LookupFailed, Standing::Doubtful, problem, fix)
            }
            Outcome::Denied { wrong, limited } if pull.before_the_nodes.is_some() => {
                let (of_the_pod, fix) = match (&wrong[..], &limited[..]) {
                    ([], []) => (
                        String::new(),
                        "Let the nodes pull it, or name a pull Secret. If the file of --node-credentials is out of date, write it again.",
                    ),
                    _ => (
                        pull.refusal(wrong, limited).0 + " ",
                        "Put working credentials into the Secret, or let the nodes pull it.",
                    ),
                };
                let problem =
                    format!("{of_the_pod}{host} refuses the nodes' credentials for {name:?}.");
                defect(CheckId::PullDenied, self.standing(), problem, fix)
            }
            Outcome::Denied { wrong, limited } if wrong.is_empty() && limited.is_empty() => {
                self.cluster.note_unverified(name);
                // The settings say that the node has the credentials.
                if pull.image.is_public {
                    return None;
                }
                if !self.pod.knows_all_credentials {
                    let note = format!(
                        "The credentials for {name} were not tried: their Secret cannot be seen."
                    );
                    self.cluster.note(note);
                    return None;
                }
                let problem =
                    format!("{host} wants credentials for {name:?}, and the pod has none.");
                let fix = "Check the image's name, and name a pull Secret for it. If the nodes \
                            have the credentials, list it under images.public.";
                let standing =
                    if pull.image.is_private { Standing::Firm } else { Standing::Doubtful };
                defect(CheckId::PullDenied, standing, problem, fix)
            }
            Outcome::Denied { wrong, limited } => {
                let (problem, fix) = pull.refusal(wrong, limited);
                // The kubelet goes on to the node's credentials, and the settings say that those work.
                let standing =
                    if pull.image.is_public { Standing::Doubtful } else { self.standing() };
                defect(CheckId::PullDenied, standing, problem, fix)
            }
        }
    }

    /// Credentials that are yet to come may get another answer.
    fn standing(&self) -> Standing {
        if self.pod.knows_all_credentials { Standing::Firm } else { Standing::Doubtful }
    }
}

impl<'a> Pull<'a> {
    fn of(registries: &dyn Registries, image: &'a InspectedImage, now: SystemTime) -> Self {
        let manifest = Manifest::from(image);
        let anonymous = registries.ask(&manifest, None);
        let is_given_to_anyone = anonymous == RegistryAnswer::Given;
        let mut answers = Vec::from_iter(image.is_tried_anonymously.then_some((None, anonymous)));
        let credentials = if image.is_tried_anonymously && is_given_to_anyone {
            &[]
        } else {
            &*image.credentials
        };
        let mut expired = Vec::new();
        for credential in credentials {
            let mut answer = registries.ask(&manifest, Some(&RegistryCredential::from(credential)));
            let is_refused =
                matches!(answer, RegistryAnswer::Denied | RegistryAnswer::CredentialsRefused);
            // A 403 for an expired token reads like a lack of rights, but no right would help.
            if is_refused && credential.expires.is_some_and(|end| end <= now) {
                answer = RegistryAnswer::CredentialsRefused;
                expired.push(credential.secret.as_str());
            }
            let is_given = answer == RegistryAnswer::Given;
            answers.push((Some(credential.secret.as_str()), answer));
            if is_given {
                break;
            }
        }
        let (mut outcome, mut before_the_nodes) = (Outcome::of(&answers), None);
        if matches!(outcome, Outcome::Denied { .. }) {
            let of_the_nodes = answers_to_the_nodes(registries, image, now);
            if !of_the_nodes.is_empty() {
                answers.extend(of_the_nodes.into_iter().map(|answer| (None, answer)));
                before_the_nodes = Some(mem::replace(&mut outcome, Outcome::of(&answers)));
            }
        }
        Pull { image, outcome, is_given_to_anyone, before_the_nodes, expired }
    }

    fn refusal(&self, wrong: &[&str], limited: &[&str]) -> (String, &'static str) {
        let InspectedImage { name, host, .. } = self.image;
        let refuses = format!("refuses {}", credentials_of(wrong));
        let keeps_out = format!("does not let {} pull {name:?}", credentials_of(limited));
        let mut problem = match (wrong, limited) {
            (_, []) => format!("{host} {refuses}, so {name:?} cannot be pulled."),
            ([], _) => format!("{host} {keeps_out}."),
            _ => format!("{host} {refuses}, and {keeps_out}."),
        };
        if !self.expired.is_empty() {
            problem += &format!(
                " By this machine's clock, {} have expired.",
                credentials_of(&self.expired)
            );
        }
        let fix = if self.is_given_to_anyone {
            "Anyone may pull it, but the kubelet sends credentials that match: fix the credentials, or \
             take the Secret out of imagePullSecrets."
        } else if self.image.is_public {
            "It is under images.public, so the node's own credentials may still pull it. Fix the \
             credentials, or take the Secret out of imagePullSecrets."
        } else if limited.is_empty() {
            "Put working credentials into the Secret."
        } else {
            "Check the repository's name, and give the credentials the right to pull it."
        };
        (problem, fix)
    }
}

/// The kubelet tries the node's own credentials after the pod's.
fn answers_to_the_nodes(
    registries: &dyn Registries,
    image: &InspectedImage,
    now: SystemTime,
) -> Vec<RegistryAnswer> {
    let mut answers = Vec::new();
    for credential in registries.node_credentials(&image.name) {
        // A node renews its token, so an old one in the file says nothing about the nodes.
        answers.push(match credential.expires {
            Some(end) if end <= now => {
                RegistryAnswer::Unknown("its token in --node-credentials has expired".to_owned())
            }
            _ => {
                registries.ask(&Manifest::from(image), Some(&RegistryCredential::from(&credential)))
            }
        });
        if answers.last() == Some(&RegistryAnswer::Given) {
            break;
        }
    }
    answers
}

impl<'a> Outcome<'a> {
    /// Each answer has the Secret of the credentials that got it, if there was one.
    fn of(answers: &[(Option<&'a str>, RegistryAnswer)]) -> Self {
        let any = |wanted: RegistryAnswer| answers.iter().any(|(_, answer)| *answer == wanted);
        let secrets_that_got = |wanted: RegistryAnswer| {
            let got = answers.iter().filter(|(_, answer)| *answer == wanted);
            got.filter_map(|(secret, _)| *secret).collect()
        };
        let unknown = answers.iter().find_map(|(_, answer)| match answer {
            RegistryAnswer::Unknown(reason) => Some(reason),
            _ => None,
        });
        match unknown {
            _ if any(RegistryAnswer::Given) => Outcome::Given,
            Some(reason) => Outcome::Unknown(reason.clone()),
            None if any(RegistryAnswer::NoSuchManifest) => Outcome::NoSuchManifest,
            None => Outcome::Denied {
                wrong: secrets_that_got(RegistryAnswer::CredentialsRefused),
                limited: secrets_that_got(RegistryAnswer::Denied),
            },
        }
    }
}

struct WithPublicImages<'a> {
    cluster: &'a Cluster,
    asks_registries: bool,
    public: Vec<&'a str>,
}

impl Host for WithPublicImages<'_> {
    fn look_up(&self, query: Query) -> Answer {
        self.cluster.look_up(query)
    }

    /// [`Pulls`] reports an absent manifest, whether or not it is under `images.verify`.
    fn find_manifest(&self, image: &str) -> Answer {
        if self.asks_registries {
            Answer::Found(Vec::new())
        } else {
            self.cluster.find_manifest(image)
        }
    }

    fn is_public(&self, image: &str) -> bool {
        self.public.contains(&image)
    }
}
