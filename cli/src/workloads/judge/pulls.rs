//! `--pull`: what comes of the logins that the kubelet would try for each of a pod's images.

use std::time::Duration;

use pod_credentials_policy::{self as policy, Host, InspectedImage, Inspection, Query, Subject};

use super::{Defect, Judge, Weight};
use crate::{
    report::Finding,
    words::logins_of,
    workloads::{
        cluster::Cluster,
        registries::{Login, Manifest, Registries, RegistryAnswer},
    },
};

pub const PULL_DENIED: &str = "pull-denied";
pub const IMAGE_NOT_FOUND: &str = "image-not-found";
const LOOKUP_FAILED: &str = "lookup-failed";

pub struct Pulls<'a> {
    pod: &'a Inspection,
    cluster: &'a Cluster,
    pub images: Vec<Pull<'a>>,
}

pub struct Pull<'a> {
    pub image: &'a InspectedImage,
    pub outcome: Outcome<'a>,
    is_given_to_anyone: bool,
}

pub enum Outcome<'a> {
    Given,
    NoSuchManifest,
    /// The Secret of each login that was tried, by what was refused: the login, or the repository.
    Denied {
        wrong: Vec<&'a str>,
        limited: Vec<&'a str>,
    },
    Unknown(String),
}

impl<'a> Pulls<'a> {
    /// Empty without `--pull`, and for a pod of which the kubelet would pull nothing.
    pub fn of(judge: &Judge<'a>, pod: &'a Inspection) -> Self {
        let pulled = pod.images.iter().filter(|image| image.is_pulled && !pod.fails_every_pull);
        let images = pulled.filter_map(|image| Some(Pull::of(judge.registries?, image))).collect();
        Pulls { pod, cluster: judge.cluster, images }
    }

    /// The policy's host for this pod, which knows what has turned out to be public.
    pub fn host(&self) -> impl Host + use<'a> {
        let is_public =
            |pull: &&Pull| pull.is_given_to_anyone && matches!(pull.outcome, Outcome::Given);
        let public =
            self.images.iter().filter(is_public).map(|pull| pull.image.name.as_str()).collect();
        WithPublicImages { cluster: self.cluster, public }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let defects = self.images.iter().filter_map(|pull| self.defect(pull));
        defects
            .filter_map(|(check, weight, defect)| defect.finding(check, weight, self.pod))
            .collect()
    }

    /// The defect comes with its check. What stays unknown is also noted for the end of the report.
    pub fn defect(&self, pull: &Pull) -> Option<(&'static str, Weight, Defect)> {
        let InspectedImage { name, host, .. } = pull.image;
        let defect = |problem: String, cure: &str| Defect {
            subject: Subject::image(name),
            problem,
            cure: cure.to_owned(),
        };
        match &pull.outcome {
            Outcome::Given => None,
            Outcome::NoSuchManifest => {
                let cure = "Push it, or correct its name or tag: no pull Secret will help.";
                Some((
                    IMAGE_NOT_FOUND,
                    self.weight(),
                    defect(format!("{host} has no image {name:?}."), cure),
                ))
            }
            Outcome::Unknown(reason) => {
                self.cluster.note_error(format!("cannot ask the registry {host}: {reason}"));
                let problem = format!("{host} could not be asked for {name:?}: {reason}.");
                let cure = "Try again, or from where the nodes are.";
                Some((LOOKUP_FAILED, Weight::Doubtful, defect(problem, cure)))
            }
            Outcome::Denied { wrong, limited } if wrong.is_empty() && limited.is_empty() => {
                // The settings say that the node has the login.
                if pull.image.is_public {
                    return None;
                }
                if !self.pod.knows_all_logins {
                    let note =
                        format!("The login for {name} was not tried: its Secret cannot be seen.");
                    self.cluster.note(note);
                    return None;
                }
                let problem = format!("{host} wants a login for {name:?}, and the pod has none.");
                let cure = "Check the image's name, and name a pull Secret for it. If the nodes \
                            have the login, list it under images.public.";
                let weight = if pull.image.is_private { Weight::Firm } else { Weight::Doubtful };
                Some((PULL_DENIED, weight, defect(problem, cure)))
            }
            Outcome::Denied { wrong, limited } => {
                let (problem, cure) = pull.refusal(wrong, limited);
                Some((PULL_DENIED, self.weight(), defect(problem, cure)))
            }
        }
    }

    /// A login that is yet to come may get another answer.
    fn weight(&self) -> Weight {
        if self.pod.knows_all_logins { Weight::Firm } else { Weight::Doubtful }
    }
}

impl<'a> Pull<'a> {
    fn of(registries: &dyn Registries, image: &'a InspectedImage) -> Self {
        let manifest = Manifest::from(image);
        let anonymous = registries.ask(&manifest, None);
        let is_given_to_anyone = anonymous == RegistryAnswer::Given;
        // Once a key matches, the kubelet makes no attempt without one.
        let mut answers = Vec::from_iter(image.logins.is_empty().then_some((None, anonymous)));
        for entry in &image.logins {
            let login = Login::of(entry);
            let answer = registries.ask(&manifest, login.as_ref());
            let is_given = answer == RegistryAnswer::Given;
            answers.push((login.map(|_| entry.secret.as_str()), answer));
            if is_given {
                break;
            }
        }
        Pull { image, outcome: Outcome::of(&answers), is_given_to_anyone }
    }

    fn refusal(&self, wrong: &[&str], limited: &[&str]) -> (String, &'static str) {
        let InspectedImage { name, host, .. } = self.image;
        let refuses = format!("refuses {}", logins_of(wrong));
        let keeps_out = format!("does not let {} pull {name:?}", logins_of(limited));
        let problem = match (wrong, limited) {
            (_, []) => format!("{host} {refuses}, so {name:?} cannot be pulled."),
            ([], _) => format!("{host} {keeps_out}."),
            _ => format!("{host} {refuses}, and {keeps_out}."),
        };
        let cure = if self.is_given_to_anyone {
            "Anyone may pull it, but the kubelet sends a login that matches: mend the login, or \
             take the Secret out of imagePullSecrets."
        } else if limited.is_empty() {
            "Put a working login into the Secret."
        } else {
            "Check the repository's name, and give the login the right to pull it."
        };
        (problem, cure)
    }
}

impl<'a> Outcome<'a> {
    /// Each answer has the Secret of the login that got it, if there was one.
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
                wrong: secrets_that_got(RegistryAnswer::LoginRefused),
                limited: secrets_that_got(RegistryAnswer::Denied),
            },
        }
    }
}

struct WithPublicImages<'a> {
    cluster: &'a Cluster,
    public: Vec<&'a str>,
}

impl Host for WithPublicImages<'_> {
    fn get(&self, query: Query) -> anyhow::Result<Vec<u8>> {
        self.cluster.get(query)
    }

    fn look_up(&self, query: Query) -> policy::Answer {
        self.cluster.look_up(query)
    }

    /// [`Pulls`] reports an absent manifest, whether or not it is under `images.verify`.
    fn find_manifest(&self, _image: &str) -> anyhow::Result<()> {
        Ok(())
    }

    fn elapsed(&self) -> Duration {
        self.cluster.elapsed()
    }

    fn is_public(&self, image: &str) -> bool {
        self.public.contains(&image)
    }
}
