//! Asking registries for a manifest as a node's runtime does: first without credentials, and with them
//! only when challenged. HEAD is used where it is allowed, so nothing is counted as a pull.
//!
//! `oci-client` would not do. It sends credentials to a token service without TLS, keeps one credential
//! for each host, hides a token service's refusal, and follows any failed HEAD with a GET.

use std::{path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;

use super::{
    back_off::Clock,
    client::Client,
    credentials::Credentials,
    exchange::{self, Opening},
    node_credentials::NodeCredentials,
};
use crate::{
    evaluate::registries::{Manifest, Registries, RegistryAnswer, RegistryCredential},
    threads::Memo,
};

/// Each question is asked once, whichever threads have it.
pub struct RegistryClient {
    client: Client,
    credentials: Credentials,
    of_the_nodes: NodeCredentials,
    openings: Memo<Manifest, Arc<Opening>>,
    answers: Memo<(Manifest, RegistryCredential), RegistryAnswer>,
}

impl Registries for RegistryClient {
    /// The caller makes sure that the credentials' key matches the manifest's host.
    fn ask(&self, manifest: &Manifest, credential: Option<&RegistryCredential>) -> RegistryAnswer {
        let open = || Arc::new(exchange::open(&self.client, manifest));
        match (&*self.openings.get(manifest, open), credential) {
            (Opening::Answered(answer), _) => answer.clone(),
            (Opening::Challenged(challenged), None) => challenged.anonymous.clone(),
            (Opening::Challenged(challenged), Some(credential)) if challenged.is_own_host => {
                let ask = || self.credentials.ask(&self.client, challenged, credential);
                self.answers.get(&(manifest.clone(), credential.clone()), ask)
            }
            (Opening::Challenged(challenged), Some(_)) => match &challenged.anonymous {
                RegistryAnswer::Denied => exchange::withheld_from(&challenged.at),
                answer => answer.clone(),
            },
        }
    }

    fn node_credentials(&self, image: &str) -> Vec<pod_credentials_policy::RegistryCredential> {
        self.of_the_nodes.for_image(image)
    }
}

impl RegistryClient {
    pub fn new(node_credentials: Option<PathBuf>) -> Result<Self> {
        let of_the_nodes = NodeCredentials::read(node_credentials)?;
        Ok(RegistryClient { of_the_nodes, ..Self::with(Client::new()?, Arc::new(Instant::now)) })
    }

    pub(super) fn with(client: Client, clock: Clock) -> Self {
        Self::of(client, Credentials::new(clock))
    }

    /// A client for the next round. It has forgotten every answer, and every host that it gave up
    /// on. Credentials that were refused outright are sent again ever more seldom.
    pub fn renewed(&self) -> Result<RegistryClient> {
        let of_the_nodes = NodeCredentials::read(self.of_the_nodes.path.clone())?;
        Ok(RegistryClient {
            of_the_nodes,
            ..Self::of(self.client.renewed()?, self.credentials.renewed())
        })
    }

    fn of(client: Client, credentials: Credentials) -> Self {
        RegistryClient {
            client,
            credentials,
            of_the_nodes: NodeCredentials::default(),
            openings: Memo::default(),
            answers: Memo::default(),
        }
    }
}
