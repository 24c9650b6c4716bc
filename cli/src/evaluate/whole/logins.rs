//! The logins that are at hand in a namespace.

use std::collections::{BTreeSet, HashMap, HashSet};

use pod_credentials_policy::{InspectedImage, Inspection, Kind, login_hosts};

use crate::inventory::{Found, Key, Objects};

/// Anyone can publish on these, so a login for one owner's images says nothing of another's.
const SHARED_HOSTS: [&str; 7] =
    ["docker.io", "gcr.io", "ghcr.io", "gitlab.com", "nvcr.io", "pkg.dev", "quay.io"];
const ANY_HOST: &str = "*";

/// The images that one login is taken to be for: those of a host, or of an owner on a shared one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Realm {
    host: String,
    owner: Option<String>,
}

#[derive(Default)]
pub struct Logins {
    /// The Secrets with which pods pull from each realm.
    in_use: HashMap<Realm, BTreeSet<String>>,
    /// The listed Secrets that have a login for each host.
    listed: HashMap<String, Vec<String>>,
}

pub fn is_shared(host: &str) -> bool {
    SHARED_HOSTS.iter().any(|shared| host == *shared || host.ends_with(&format!(".{shared}")))
}

impl Realm {
    /// `None` if the image needs no login. Docker's official images never do.
    pub fn of(image: &InspectedImage) -> Option<Self> {
        let InspectedImage { host, path, .. } = image;
        let owner = path.split('/').next().filter(|_| is_shared(host));
        let is_official = host == "docker.io" && owner == Some("library") && !image.is_private;
        (image.is_pulled && !image.is_public && !is_official)
            .then(|| Realm { host: host.clone(), owner: owner.map(str::to_owned) })
    }

    pub fn is_an_owners(&self) -> bool {
        self.owner.is_some()
    }
}

impl Logins {
    pub fn of<'a>(
        pods: impl Iterator<Item = &'a Inspection>,
        objects: &Objects,
        namespace: &str,
    ) -> Self {
        let mut logins = Logins::default();
        pods.for_each(|pod| logins.add_pod(pod));
        for name in objects.names_in(Kind::Secret, namespace) {
            if let Found::AsListed(secret) =
                objects.find(Key { kind: Kind::Secret, namespace, name })
            {
                for host in login_hosts(&secret.json) {
                    let host = if host.contains('*') { ANY_HOST.to_owned() } else { host };
                    logins.listed.entry(host).or_default().push(name.to_owned());
                }
            }
        }
        logins
    }

    fn add_pod(&mut self, pod: &Inspection) {
        let mut without_a_known_login = HashSet::new();
        for (image, realm) in pod.images.iter().filter_map(|one| Some((one, Realm::of(one)?))) {
            if image.logins.is_empty() {
                without_a_known_login.insert(realm);
            } else {
                let secrets = image.logins.iter().map(|login| login.secret.clone());
                self.in_use.entry(realm).or_default().extend(secrets);
            }
        }
        // A Secret that cannot be read shows its realm only if the pod has no other.
        if !pod.knows_all_logins && without_a_known_login.len() == 1 {
            for realm in without_a_known_login {
                self.in_use.entry(realm).or_default().extend(pod.pull_secrets.iter().cloned());
            }
        }
    }

    /// The Secrets with which other pods pull from the realm.
    pub fn in_use_for(&self, realm: &Realm) -> impl Iterator<Item = &str> + use<'_> {
        self.in_use.get(realm).into_iter().flatten().map(String::as_str)
    }

    /// The listed Secrets that may have a login for its host.
    pub fn listed_for(&self, realm: &Realm) -> impl Iterator<Item = &str> + use<'_> {
        let lists = [realm.host.as_str(), ANY_HOST].map(|host| self.listed.get(host));
        lists.into_iter().flatten().flatten().map(String::as_str)
    }
}
