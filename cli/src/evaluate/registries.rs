//! What `--pull` asks of registries, and what they answer.

use std::time::SystemTime;

use pod_credentials_policy::InspectedImage;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Manifest {
    pub host: String,
    pub path: String,
    /// A tag or a digest.
    pub reference: String,
}

/// A registry's credentials. The type has no `Debug` or `Display`, so that it cannot stray into a
/// message.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RegistryCredential {
    pub user: Vec<u8>,
    pub password: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RegistryAnswer {
    Given,
    NoSuchManifest,
    /// The credentials are refused, and nothing shows that the registry takes them for anything else.
    CredentialsRefused,
    /// This repository is not for these credentials, or not for anyone without any.
    Denied,
    /// The text is the reason, and is about the registry: "it answered 503".
    Unknown(String),
}

impl From<&InspectedImage> for Manifest {
    fn from(InspectedImage { host, path, version, .. }: &InspectedImage) -> Self {
        Manifest { host: host.clone(), path: path.clone(), reference: version.clone() }
    }
}

impl From<&pod_credentials_policy::RegistryCredential> for RegistryCredential {
    fn from(credential: &pod_credentials_policy::RegistryCredential) -> Self {
        RegistryCredential { user: credential.user.clone(), password: credential.password.clone() }
    }
}

/// The registries of a run, which any thread may ask.
pub trait Registries: Sync {
    fn ask(&self, manifest: &Manifest, credential: Option<&RegistryCredential>) -> RegistryAnswer;

    /// Those of `--node-credentials` for the image, in the kubelet's order.
    fn node_credentials(&self, image: &str) -> Vec<pod_credentials_policy::RegistryCredential>;

    /// No answer is older than this.
    fn answers_since(&self) -> SystemTime {
        SystemTime::now()
    }

    /// An image on any other host is judged as without `--pull`.
    fn may_ask(&self, _host: &str) -> bool {
        true
    }
}
