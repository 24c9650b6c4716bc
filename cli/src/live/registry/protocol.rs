//! Asking registries for a manifest as a node's runtime does: first without a login, and with one
//! only when challenged. HEAD is used where it is allowed, so nothing is counted as a pull.
//!
//! `oci-client` would not do. It sends a login to a token service without TLS, keeps one login
//! for each host, hides a token service's refusal, and follows any failed HEAD with a GET.

use std::{path::PathBuf, sync::Arc, time::Instant};

use anyhow::Result;

use super::{
    back_off::Clock,
    client::Client,
    exchange::{self, Opening},
    logins::Logins,
    node_credentials::NodeCredentials,
};
use crate::{
    evaluate::registries::{Login, Manifest, Registries, RegistryAnswer},
    threads::Memo,
};

/// Each question is asked once, whichever threads have it.
pub struct RegistryClient {
    client: Client,
    logins: Logins,
    of_the_nodes: NodeCredentials,
    openings: Memo<Manifest, Arc<Opening>>,
    answers: Memo<(Manifest, Login), RegistryAnswer>,
}

impl Registries for RegistryClient {
    /// The caller vouches that the login's key matches the manifest's host.
    fn ask(&self, manifest: &Manifest, login: Option<&Login>) -> RegistryAnswer {
        let open = || Arc::new(exchange::open(&self.client, manifest));
        match (&*self.openings.get(manifest, open), login) {
            (Opening::Answered(answer), _) => answer.clone(),
            (Opening::Challenged(challenged), None) => challenged.anonymous.clone(),
            (Opening::Challenged(challenged), Some(login)) if challenged.is_own_host => {
                let ask = || self.logins.ask(&self.client, challenged, login);
                self.answers.get(&(manifest.clone(), login.clone()), ask)
            }
            (Opening::Challenged(challenged), Some(_)) => match &challenged.anonymous {
                RegistryAnswer::Denied => exchange::withheld_from(&challenged.at),
                answer => answer.clone(),
            },
        }
    }

    fn node_credentials(&self, image: &str) -> Vec<pod_credentials_policy::Login> {
        self.of_the_nodes.for_image(image)
    }
}

impl RegistryClient {
    pub fn new(node_credentials: Option<PathBuf>) -> Result<Self> {
        let of_the_nodes = NodeCredentials::read(node_credentials)?;
        Ok(RegistryClient { of_the_nodes, ..Self::with(Client::new()?, Arc::new(Instant::now)) })
    }

    pub(super) fn with(client: Client, clock: Clock) -> Self {
        Self::of(client, Logins::new(clock))
    }

    /// A client for the next round. It has forgotten every answer, and every host that it gave up
    /// on. Credentials that were refused outright are sent again ever more seldom.
    pub fn renewed(&self) -> Result<RegistryClient> {
        let of_the_nodes = NodeCredentials::read(self.of_the_nodes.path.clone())?;
        Ok(RegistryClient {
            of_the_nodes,
            ..Self::of(self.client.renewed()?, self.logins.renewed())
        })
    }

    fn of(client: Client, logins: Logins) -> Self {
        RegistryClient {
            client,
            logins,
            of_the_nodes: NodeCredentials::default(),
            openings: Memo::default(),
            answers: Memo::default(),
        }
    }
}
