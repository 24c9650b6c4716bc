//! The registry credentials that a Secret or a Docker config has, apart from any pod.

use std::{collections::BTreeSet, rc::Rc};

use crate::{
    advice::pull_secrets::no_credential,
    inspection::RegistryCredential,
    kubernetes::{
        docker_config::DockerConfig,
        image::{DOCKER_HUB, ImageName},
        keyring,
        secret::{Config, Secret},
    },
};

/// A Docker config, as the kubelet reads it.
pub struct Keyring(Rc<DockerConfig>);

impl Keyring {
    /// `secret` is JSON. `None` if the kubelet would ignore it, or could not parse it.
    pub fn of_secret(secret: &str) -> Option<Self> {
        match Secret::of(&serde_json::from_str(secret).ok()?).config() {
            Config::Parsed(config) => Some(Keyring(Rc::clone(config))),
            _ => None,
        }
    }

    /// The error completes a sentence about the file, and quotes nothing from it.
    pub fn of_docker_config(json: &[u8]) -> Result<Self, String> {
        let config = DockerConfig::parse(json, true)
            .map_err(|reason| format!("cannot be parsed: {reason}"))?;
        if config.credentials().next().is_none() {
            return Err(no_credential(&config).to_owned());
        }
        Ok(Keyring(Rc::new(config)))
    }

    /// The hosts that it has credentials for. They may hold `*`.
    pub fn hosts(&self) -> BTreeSet<String> {
        let keys = self.0.credentials().filter_map(|entry| entry.key.as_ref());
        keys.map(|key| if key.is_hub_fallback { DOCKER_HUB.to_owned() } else { key.authority() })
            .collect()
    }

    /// The credentials that the kubelet would try for the image, in its order. They name no Secret.
    pub fn credentials_for(&self, image: &str) -> Vec<RegistryCredential> {
        let Ok(image) = ImageName::parse(image) else { return Vec::new() };
        let entries = keyring::tried_for(&image, &[&self.0]).into_iter().map(|(_, entry)| entry);
        entries
            .filter(|entry| entry.is_credential())
            .map(|entry| RegistryCredential::of("", entry))
            .collect()
    }
}
