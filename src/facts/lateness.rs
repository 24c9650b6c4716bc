//! Which Secrets are expected to be created or filled after the pod.

use rustc_hash::FxHashSet;

use crate::{
    ecosystem::{marks, openshift, secrets_store, spark},
    kubernetes::{is_object_name, pod::Object, secret::Secret},
    settings::{for_pod::PodSettings, pattern::any_name_matches},
};

/// The methods are for a Secret that is absent (`None`), or lacks what the pod needs of it.
pub struct Lateness<'a> {
    settings: &'a PodSettings<'a>,
    is_spark_driver: bool,
    mounts_the_store: bool,
    /// The store cannot make these, as it needs them in order to mount.
    credentials_of_the_store: FxHashSet<String>,
}

impl<'a> Lateness<'a> {
    pub fn of(pod: &Object, settings: &'a PodSettings<'a>) -> Self {
        let stores = secrets_store::mounted_volumes(&pod.spec);
        let credentials = stores.iter().filter_map(|volume| volume.plugin_secret());
        let credentials_of_the_store =
            credentials.map(|reference| reference.name.to_owned()).collect();
        Lateness {
            settings,
            is_spark_driver: spark::is_driver(&pod.metadata),
            mounts_the_store: !stores.is_empty(),
            credentials_of_the_store,
        }
    }

    pub fn of_pull_secret(&self, name: &str, secret: Option<&Secret>) -> bool {
        let comes_from_the_store =
            self.mounts_the_store && !self.credentials_of_the_store.contains(name);
        is_late_for_every_pod(name, secret, self.settings)
            || (comes_from_the_store && is_object_name(name))
    }

    /// For a Secret of a volume or variable.
    pub fn of_used_secret(&self, name: &str, secret: Option<&Secret>) -> bool {
        let is_expected =
            || self.of_pull_secret(name, secret) || (self.is_spark_driver && is_object_name(name));
        secret.is_some_and(Secret::is_unfilled_token)
            || (secret.is_none_or(Secret::is_empty) && is_expected())
    }
}

pub fn is_late_for_every_pod(name: &str, secret: Option<&Secret>, settings: &PodSettings) -> bool {
    is_object_name(name)
        && (openshift::makes_pull_secret(name)
            || any_name_matches(settings.late_secrets, name)
            || secret.is_some_and(marks::will_fill))
}
