//! Asking only the registries that the user has named, and seldom.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;
use wildmatch::WildMatch;

use crate::{
    evaluate::registries::{Manifest, Registries, RegistryAnswer, RegistryCredential},
    live::registry::{BackOff, RegistryClient},
    threads::Memo,
};

type Question = (Manifest, Option<RegistryCredential>);

pub struct NamedRegistries {
    client: RegistryClient,
    hosts: Vec<WildMatch>,
    answers: Memo<Question, RegistryAnswer>,
    /// A registry with a short fault can deny an image, or call it unknown.
    denials: Arc<BackOff<Question, RegistryAnswer>>,
    /// No answer is older than this.
    since: Instant,
}

impl NamedRegistries {
    pub fn new(hosts: &[String], node_credentials: Option<PathBuf>) -> Result<Self> {
        Ok(NamedRegistries {
            client: RegistryClient::new(node_credentials)?,
            hosts: hosts.iter().map(|glob| WildMatch::new(glob)).collect(),
            answers: Memo::default(),
            denials: no_denials(),
            since: Instant::now(),
        })
    }

    /// A copy that keeps each yes for `interval`, and no other answer for longer.
    pub fn for_the_next_round(&self, interval: Duration) -> Result<Self> {
        let (mut answers, denials, since) = match self.since.elapsed() < interval {
            true => (self.answers.entries(), Arc::clone(&self.denials), self.since),
            false => (Vec::new(), no_denials(), Instant::now()),
        };
        answers.retain(|(_, answer)| *answer == RegistryAnswer::Given);
        denials.begin_a_round();
        Ok(NamedRegistries {
            client: self.client.renewed()?,
            hosts: self.hosts.clone(),
            answers: answers.into_iter().collect(),
            denials,
            since,
        })
    }

    /// The client backs off by itself from credentials that were refused.
    fn ask_unless_denied(&self, question: &Question) -> RegistryAnswer {
        self.denials.recall(question).unwrap_or_else(|| {
            let answer = self.client.ask(&question.0, question.1.as_ref());
            if matches!(answer, RegistryAnswer::Denied | RegistryAnswer::NoSuchManifest) {
                self.denials.keep(question.clone(), answer.clone());
            }
            answer
        })
    }
}

fn no_denials() -> Arc<BackOff<Question, RegistryAnswer>> {
    Arc::new(BackOff::new(Arc::new(Instant::now)))
}

impl Registries for NamedRegistries {
    fn ask(&self, manifest: &Manifest, credential: Option<&RegistryCredential>) -> RegistryAnswer {
        let question = (manifest.clone(), credential.cloned());
        self.answers.get(&question, || self.ask_unless_denied(&question))
    }

    fn node_credentials(&self, image: &str) -> Vec<pod_credentials_policy::RegistryCredential> {
        self.client.node_credentials(image)
    }

    fn answers_since(&self) -> SystemTime {
        SystemTime::now() - self.since.elapsed()
    }

    fn may_ask(&self, host: &str) -> bool {
        self.hosts.iter().any(|glob| glob.matches(host))
    }
}
