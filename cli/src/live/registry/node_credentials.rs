//! `--node-credentials`: a Docker config that stands for the nodes' own, as on EKS, GKE and AKS.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use pod_credentials_policy::{Keyring, RegistryCredential};

use crate::input::{limits::Budget, text};

/// The default has none.
#[derive(Default)]
pub struct NodeCredentials {
    pub path: Option<PathBuf>,
    config: String,
}

impl NodeCredentials {
    pub fn read(path: Option<PathBuf>) -> Result<Self> {
        let read = |path: &Path| {
            let config = text::read(path, &mut Budget::default())?;
            Keyring::of_docker_config(config.as_bytes()).map_err(|fault| anyhow!("it {fault}"))?;
            anyhow::Ok(config)
        };
        let config = path.as_deref().map(|path| {
            read(path).with_context(|| format!("--node-credentials {}", path.display()))
        });
        Ok(NodeCredentials { config: config.transpose()?.unwrap_or_default(), path })
    }

    pub fn for_image(&self, image: &str) -> Vec<RegistryCredential> {
        let keyring = Keyring::of_docker_config(self.config.as_bytes());
        keyring.map(|keyring| keyring.credentials_for(image)).unwrap_or_default()
    }
}
