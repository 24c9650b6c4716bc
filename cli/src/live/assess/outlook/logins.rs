//! The registries for which some pod brings a login.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use pod_credentials_policy::{Inspection, PodKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    evaluate::{
        cluster::Cluster,
        credential_index::{CredentialIndex, Realm},
        judge::Judge,
    },
    live::api::{Api, Filter, Resource},
    threads::Memo,
};

const PODS: Resource = Resource::new("", PodKind::POD.name, PodKind::POD.plural);
/// Of the pods elsewhere that pull from a realm, so many have their Secrets read.
const MOST_TRIED: usize = 20;

pub struct ClusterLogins<'a> {
    judge: Judge<'a>,
    pub known: CredentialIndex,
    /// It is set if other pods than those may be asked.
    api: Option<Arc<Api>>,
    /// The pods that name a pull Secret, by their realms.
    others: OnceLock<HashMap<Realm, Vec<(String, Value)>>>,
    found: Memo<Realm, Option<String>>,
}

/// A list of all pods is large, so only this much of each is kept.
#[derive(Deserialize)]
struct Pod {
    metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
struct Metadata {
    namespace: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    image_pull_secrets: Vec<Value>,
    containers: Vec<Container>,
    init_containers: Vec<Container>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Container {
    image: String,
}

impl<'a> ClusterLogins<'a> {
    /// Each of `pods` comes with its namespace.
    pub fn new<'b>(
        judge: Judge<'a>,
        pods: impl Iterator<Item = (&'b str, &'b Inspection)>,
        api: Option<Arc<Api>>,
    ) -> Self {
        let mut known = CredentialIndex::default();
        pods.for_each(|(namespace, pod)| known.add_pod(namespace, pod));
        ClusterLogins { judge, known, api, others: OnceLock::new(), found: Memo::default() }
    }

    /// Such as `Secret shop/regcred`. `namespace` is searched if not all may be.
    pub fn find(&self, realm: &Realm, namespace: &str) -> Option<String> {
        match self.known.in_use_for(realm, namespace) {
            Some(secret) => Some(format!("Secret {secret}")),
            None => self.found.get(realm, || self.find_elsewhere(realm, namespace)),
        }
    }

    fn find_elsewhere(&self, realm: &Realm, namespace: &str) -> Option<String> {
        let api = self.api.as_ref()?;
        let pods = self.others.get_or_init(|| self.list(api, namespace)).get(realm)?;
        // What cannot be read out there is no error of this run.
        let judge = Judge { cluster: &Cluster::new(Some(api.clone()), Vec::new()), ..self.judge };
        pods.iter().take(MOST_TRIED).find_map(|(namespace, pod)| {
            let (_, secret) =
                logins_of(&judge.inspect(namespace, pod)?).find(|(own, _)| own == realm)?;
            Some(format!("Secret {namespace}/{secret}"))
        })
    }

    fn list(&self, api: &Api, namespace: &str) -> HashMap<Realm, Vec<(String, Value)>> {
        let mut listing = api.list::<Pod>(PODS, None, Filter::All);
        if let Some(error) = listing.error {
            self.judge.cluster.note(format!(
                "Cannot list the pods of all namespaces ({error}), whose logins may show that an \
                 image needs one."
            ));
            listing = api.list(PODS, Some(namespace), Filter::All);
        }
        let offline = Judge { cluster: &Cluster::default(), ..self.judge };
        let mut by_realm: HashMap<Realm, Vec<(String, Value)>> = HashMap::new();
        for Pod { metadata, spec } in
            listing.items.into_iter().filter(|pod| !pod.spec.image_pull_secrets.is_empty())
        {
            let pod = (metadata.namespace, json!({"spec": spec}));
            let images = offline.inspect(&pod.0, &pod.1).map(|pod| pod.images).unwrap_or_default();
            for realm in images.iter().filter_map(Realm::of) {
                // Replicas are listed one after another.
                let pods = by_realm.entry(realm).or_default();
                pods.extend((pods.last() != Some(&pod)).then(|| pod.clone()));
            }
        }
        by_realm
    }
}

fn logins_of(pod: &Inspection) -> impl Iterator<Item = (Realm, String)> {
    pod.images
        .iter()
        .filter_map(|image| Some((Realm::of(image)?, image.logins.first()?.secret.clone())))
}
