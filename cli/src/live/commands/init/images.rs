//! `images.public` and `images.private`, from how each repository is pulled.
//!
//! A wrong `public` lets the policy drop a Secret that a pod will need, and a wrong `private`
//! refuses a pod that would run. So a repository with mixed evidence, or none, goes in neither.
//! That a pod runs with no credentials is weak evidence, since a node keeps what another pod has pulled.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::json;

use super::{
    image_uses::{ImageUse, Supply},
    proposed::{Images, Proposal},
};
use crate::{
    evaluate::{
        credential_index::{Realm, is_shared},
        registries::RegistryAnswer,
    },
    report::Identity,
    words::some_of,
};

const DOCKER_HUB: &str = "docker.io";
/// So many public repositories, and no other, stand for their whole host.
const ENOUGH_FOR_A_HOST: usize = 3;

/// What is seen of one repository.
#[derive(Default)]
struct Evidence<'a> {
    /// Docker's official images have none, since they never need credentials.
    realm: Option<Realm>,
    secrets: BTreeSet<&'a str>,
    with_credentials: HashSet<&'a Identity>,
    running_without: HashSet<&'a Identity>,
    runs_unaided: bool,
    is_pulled_unaided: bool,
    has_lost_a_secret: bool,
    is_given_to_anyone: bool,
    is_denied_to_anyone: bool,
}

/// What is seen of all the repositories that one credential is taken to be for.
#[derive(Clone, Copy, Default)]
struct RealmEvidence {
    gets_credentials: bool,
    /// A node pulled with no pod's credentials, and the image is not known to be given to anyone.
    nodes_may_have_credentials: bool,
}

#[derive(PartialEq)]
enum Class {
    Public(&'static str),
    Private,
    Undecided,
}

type Repositories<'a> = BTreeMap<&'a str, Evidence<'a>>;

impl Images {
    pub fn of<'a>(image_uses: impl IntoIterator<Item = ImageUse<'a>>) -> Self {
        let mut hosts: BTreeMap<&str, Repositories> = BTreeMap::new();
        for image_use in image_uses {
            let image = image_use.image;
            hosts.entry(&image.host).or_default().entry(&image.path).or_default().add(image_use);
        }
        let mut images = Images::default();
        hosts.iter().for_each(|(host, repositories)| images.add_host(host, repositories));
        images.cached.sort();
        images
    }

    fn add_host(&mut self, host: &str, repositories: &Repositories) {
        let classes = classes(host, repositories);
        let classed = || repositories.iter().zip(&classes);
        if !is_shared(host) {
            let pattern = format!("{host}/*");
            let may_be_private = |one: &Evidence, class: &Class| {
                !one.is_given_to_anyone && (*class == Class::Private || !one.runs_unaided)
            };
            if classes.contains(&Class::Private)
                && classed().all(|((_, evidence), class)| may_be_private(evidence, class))
            {
                let secrets = repositories.values().flat_map(|one| &one.secrets).copied().collect();
                self.private.push(Proposal::new(json!({"match": pattern}), pulled_with(&secrets)));
                for (path, evidence) in repositories {
                    self.name_the_cached(&format!("{host}/{path}"), evidence);
                }
                return;
            }
            if classes.len() >= ENOUGH_FOR_A_HOST
                && classes.iter().all(|class| matches!(class, Class::Public(_)))
            {
                let reason =
                    format!("none of the {} in use needs a pod's credentials", classes.len());
                return self.public.push(Proposal::new(pattern, reason));
            }
        }
        for ((path, evidence), class) in classed() {
            let pattern = format!("{host}/{path}");
            match class {
                Class::Public(reason) => {
                    self.public.push(Proposal::new(pattern, (*reason).to_owned()))
                }
                Class::Private => {
                    self.name_the_cached(&pattern, evidence);
                    let reason = pulled_with(&evidence.secrets);
                    self.private.push(Proposal::new(json!({"match": pattern}), reason));
                }
                Class::Undecided => self.undecided.push(pattern),
            }
        }
    }

    /// A workload whose template has gained credentials is fixed already.
    fn name_the_cached(&mut self, repository: &str, evidence: &Evidence) {
        let workloads = evidence.running_without.difference(&evidence.with_credentials);
        self.cached.extend(workloads.map(|workload| format!("{workload}: {repository}")));
    }
}

/// In the order of the repositories.
fn classes(host: &str, repositories: &Repositories) -> Vec<Class> {
    let mut realms: HashMap<&Realm, RealmEvidence> = HashMap::new();
    for evidence in repositories.values() {
        let Some(realm) = &evidence.realm else { continue };
        let realm = realms.entry(realm).or_default();
        realm.gets_credentials |= !evidence.secrets.is_empty();
        realm.nodes_may_have_credentials |=
            evidence.is_pulled_unaided && !evidence.is_given_to_anyone;
    }
    let class = |evidence: &Evidence| {
        let realm = evidence.realm.as_ref().and_then(|realm| realms.get(realm));
        let realm = realm.copied().unwrap_or_default();
        match (evidence.is_denied_to_anyone, evidence.is_given_to_anyone) {
            (true, _) => evidence.class_if_denied(realm),
            (false, true) => Class::Public("the registry gives it to anyone"),
            (false, false) => evidence.class_by_its_pods(host, realm),
        }
    };
    repositories.values().map(class).collect()
}

impl<'a> Evidence<'a> {
    fn add(&mut self, ImageUse { workload, image, realm, supply, anonymous }: ImageUse<'a>) {
        self.realm = realm;
        self.secrets.extend(image.credentials.iter().map(|credential| credential.secret.as_str()));
        match supply {
            Supply::RegistryCredential => _ = self.with_credentials.insert(workload),
            Supply::Unknown => {}
            _ => _ = self.running_without.insert(workload),
        }
        self.runs_unaided |= matches!(supply, Supply::PulledUnaided | Supply::RunsUnaided);
        self.is_pulled_unaided |= supply == Supply::PulledUnaided;
        self.has_lost_a_secret |= supply == Supply::LostSecret;
        self.is_given_to_anyone |= anonymous == Some(RegistryAnswer::Given);
        self.is_denied_to_anyone |= anonymous == Some(RegistryAnswer::Denied);
    }

    /// The registry wants credentials, the pod's or the node's. The first row that fits decides.
    fn class_if_denied(&self, realm: RealmEvidence) -> Class {
        let of_the_nodes =
            Class::Public("it runs without a pod's credentials, so the nodes have their own");
        match (self.runs_unaided, realm.gets_credentials) {
            _ if self.is_pulled_unaided && self.secrets.is_empty() => of_the_nodes,
            (true, true) if realm.nodes_may_have_credentials => Class::Undecided,
            (_, true) => Class::Private,
            // The Secret that is gone may have filled the cache.
            (true, false) if !self.has_lost_a_secret => of_the_nodes,
            (_, false) => Class::Undecided,
        }
    }

    /// The registry has not answered. The first row that fits decides.
    fn class_by_its_pods(&self, host: &str, realm: RealmEvidence) -> Class {
        let may_be_cached =
            realm.gets_credentials || (self.realm.is_some() && self.has_lost_a_secret);
        match (self.runs_unaided, !self.secrets.is_empty()) {
            (true, false) if self.is_pulled_unaided || !may_be_cached => {
                Class::Public("it runs without credentials")
            }
            // Where anyone can publish, pods send their credentials for public images too.
            (true, true) if !is_shared(host) && !realm.nodes_may_have_credentials => Class::Private,
            // Docker Hub is sent credentials for public images too, for a higher rate limit.
            (false, true) if host != DOCKER_HUB => Class::Private,
            _ => Class::Undecided,
        }
    }
}

fn pulled_with(secrets: &BTreeSet<&str>) -> String {
    match secrets.is_empty() {
        true => "the registry wants credentials".to_owned(),
        false => {
            format!("pulled with {}", some_of(secrets.iter().map(|name| format!("Secret {name}"))))
        }
    }
}
