//! Asking only the registries that the user has named, and seldom.

use std::{
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

use anyhow::Result;
use wildmatch::WildMatch;

use crate::{
    evaluate::registries::{Login, Manifest, Registries, RegistryAnswer},
    live::registry::RegistryClient,
    threads::Memo,
};

pub struct NamedRegistries {
    client: RegistryClient,
    hosts: Vec<WildMatch>,
    answers: Memo<(Manifest, Option<Login>), RegistryAnswer>,
    /// No answer is older than this.
    since: Instant,
}

impl NamedRegistries {
    pub fn new(hosts: &[String], node_credentials: Option<PathBuf>) -> Result<Self> {
        Ok(NamedRegistries {
            client: RegistryClient::new(node_credentials)?,
            hosts: hosts.iter().map(|glob| WildMatch::new(glob)).collect(),
            answers: Memo::default(),
            since: Instant::now(),
        })
    }

    /// It keeps the answers for `interval`. A failure is not kept, or a short one would raise the alarm.
    pub fn for_the_next_round(&self, interval: Duration) -> Result<Self> {
        let (answers, since) = match self.since.elapsed() < interval {
            true => (self.answers.entries(), self.since),
            false => (Vec::new(), Instant::now()),
        };
        let is_an_answer = |answer: &RegistryAnswer| !matches!(answer, RegistryAnswer::Unknown(_));
        Ok(NamedRegistries {
            client: self.client.renewed()?,
            hosts: self.hosts.clone(),
            answers: answers.into_iter().filter(|(_, answer)| is_an_answer(answer)).collect(),
            since,
        })
    }
}

impl Registries for NamedRegistries {
    fn ask(&self, manifest: &Manifest, login: Option<&Login>) -> RegistryAnswer {
        self.answers.get(&(manifest.clone(), login.cloned()), || self.client.ask(manifest, login))
    }

    fn node_credentials(&self, image: &str) -> Vec<pod_credentials_policy::Login> {
        self.client.node_credentials(image)
    }

    fn answers_since(&self) -> SystemTime {
        SystemTime::now() - self.since.elapsed()
    }

    fn may_ask(&self, host: &str) -> bool {
        self.hosts.iter().any(|glob| glob.matches(host))
    }
}
