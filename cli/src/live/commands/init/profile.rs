//! A workload of the cluster, as `init` sees it.

use std::collections::BTreeSet;

use pod_credentials_policy::Inspection;
use serde_json::{Map, Value, json};

use crate::{
    inventory::{OwnerTree, Workload},
    json::{entries, fields, tree_at},
    live::assess::{ClusterView, SharedFacts, assess, health::Stage},
    report::Identity,
};

/// Controllers add these, and they differ from one pod or revision to the next.
const PASSING_LABELS: [&str; 6] =
    ["-hash", "-index", "controller-uid", "job-name", "pod-name", "pod-template-generation"];

pub struct WorkloadProfile<'a> {
    pub identity: &'a Identity,
    /// Of replicas that are alike, it has only one.
    pub members: Vec<&'a Workload>,
    /// The workload's templates and live pods.
    pub pods: Vec<Pod>,
    /// No pod runs, and the kubelet cannot start one, so no policy can make it worse.
    pub cannot_start: bool,
    pub crashes: bool,
    /// The keys and values of the labels that any of its pods has.
    pub all_labels: BTreeSet<(String, String)>,
    /// The labels that all its pods have, and will have.
    labels: Map<String, Value>,
}

pub struct Pod {
    facts: SharedFacts,
    pub runs: bool,
    /// The images that the kubelet never takes from its cache unasked.
    pub always_pulled: Vec<String>,
}

impl Pod {
    /// `None` if the policy cannot read it.
    pub fn needs(&self) -> Option<&Inspection> {
        self.facts.as_ref().as_ref().ok().map(|facts| &facts.needs)
    }
}

impl<'a> WorkloadProfile<'a> {
    pub fn of(view: &'a ClusterView, tree: &'a OwnerTree) -> Self {
        let health = assess(view, tree).health;
        let running = health.pods.iter().filter(|pod| pod.state.runs());
        let running: BTreeSet<usize> = running.map(|pod| view.first_replica(pod.member)).collect();

        let (mut pods, mut labels, mut all_labels) = (Vec::new(), None, BTreeSet::new());
        let distinct = view.distinct_members(tree);
        for position in distinct.iter().copied() {
            let member = &view.workloads[position];
            let json = member.pod().unwrap_or_default();
            pods.push(Pod {
                facts: view.facts_of(position),
                runs: running.contains(&position),
                always_pulled: always_pulled(&tree_at(json, "/spec")),
            });
            let own = &tree_at(json, "/metadata/labels");
            let texts = fields(own).filter_map(|(key, value)| Some((key, value.as_str()?)));
            all_labels.extend(texts.map(|(key, value)| (key.to_owned(), value.to_owned())));
            labels
                .get_or_insert_with(|| lasting_labels(member, own))
                .retain(|key, value| own[key] == *value);
        }

        let is_kubelets =
            |stage| matches!(stage, Stage::SetUp | Stage::Pull | Stage::Config | Stage::Start);
        let stages: Vec<Stage> = health.obstacles().map(|(_, symptom)| symptom.stage).collect();
        WorkloadProfile {
            identity: &tree.identity,
            pods,
            cannot_start: running.is_empty()
                && !stages.is_empty()
                && stages.iter().copied().all(is_kubelets),
            crashes: stages.contains(&Stage::Crash),
            members: distinct.into_iter().map(|member| &view.workloads[member]).collect(),
            all_labels,
            labels: labels.unwrap_or_default(),
        }
    }

    /// What each of its pods needs.
    pub fn needs(&self) -> impl Iterator<Item = &Inspection> {
        self.pods.iter().filter_map(Pod::needs)
    }

    pub fn accounts(&self) -> BTreeSet<&str> {
        self.needs().map(|needs| needs.account.as_str()).collect()
    }

    /// Each is `HOST/PATH`.
    pub fn repositories(&self) -> BTreeSet<String> {
        let images = self.needs().flat_map(|needs| &needs.images);
        images.map(|one| format!("{}/{}", one.host, one.path)).collect()
    }

    pub fn secrets(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for needs in self.needs() {
            let referred_to = needs.references.iter().map(|reference| &reference.secret);
            names.extend(needs.pull_secrets.iter().chain(referred_to).map(String::as_str));
        }
        names
    }

    /// A selector for its pods, and as few others as can be.
    pub fn selector(&self) -> Value {
        let namespaces = [&self.identity.namespace];
        if !self.labels.is_empty() {
            return json!({"namespaces": namespaces, "labels": self.labels});
        }
        let mut selector = json!({"namespaces": namespaces, "serviceAccounts": self.accounts()});
        let images = self.repositories();
        if !images.is_empty() {
            selector["images"] = json!(images);
        }
        selector
    }
}

/// A workload's selector cannot change, whereas its other labels may name a version.
fn lasting_labels(workload: &Workload, of_pod: &Value) -> Map<String, Value> {
    let lasting = |labels: &Value| -> Map<String, Value> {
        let lasts = |key: &str| !PASSING_LABELS.iter().any(|ending| key.ends_with(ending));
        fields(labels)
            .filter(|(key, _)| lasts(key))
            .map(|(key, value)| (key.to_owned(), value.clone()))
            .collect()
    };
    let selected = lasting(&workload.at("/spec/selector/matchLabels"));
    if selected.is_empty() { lasting(of_pod) } else { selected }
}

/// The images with the pull policy `Always`, as the pod names them.
fn always_pulled(spec: &Value) -> Vec<String> {
    let containers = entries(&spec["initContainers"]).chain(entries(&spec["containers"]));
    let volumes = entries(&spec["volumes"]).map(|volume| &volume["image"]);
    containers
        .map(|container| (&container["image"], &container["imagePullPolicy"]))
        .chain(volumes.map(|source| (&source["reference"], &source["pullPolicy"])))
        // The API server fills in the default policy, so a stored pod always has one.
        .filter(|(_, policy)| *policy == "Always")
        .filter_map(|(image, _)| Some(image.as_str()?.to_owned()))
        .collect()
}
