//! A workload of the cluster, as `init` sees it.

use std::collections::BTreeSet;

use pod_credentials_policy::{Inspection, Stage as PodStage};
use serde_json::{Map, Value, json};

use super::pull_policy::always_pulled;
use crate::{
    evaluate::judge::Judge,
    inventory::{Workload, family::Family},
    json::fields,
    live::assess::health::{Events, Health, Stage},
    report::Identity,
};

/// Controllers add these, and they differ from one pod or revision to the next.
const PASSING_LABELS: [&str; 6] =
    ["-hash", "-index", "controller-uid", "job-name", "pod-name", "pod-template-generation"];

pub struct WorkloadProfile<'a> {
    pub identity: &'a Identity,
    pub members: Vec<&'a Workload>,
    /// Its templates and live pods.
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
    pub needs: Inspection,
    pub runs: bool,
    /// The images that the kubelet never takes from its cache unasked.
    pub always_pulled: Vec<String>,
}

impl<'a> WorkloadProfile<'a> {
    pub fn of(
        judge: &Judge,
        family: &'a Family,
        workloads: &'a [Workload],
        events: &Events,
    ) -> Self {
        let members: Vec<&Workload> = family.among(workloads).collect();
        let health = Health::of(&members, events);
        let running = health.pods.iter().filter(|pod| pod.state.runs());
        let running: BTreeSet<usize> = running.map(|pod| pod.member).collect();

        let (mut pods, mut labels, mut all_labels) = (Vec::new(), None, BTreeSet::new());
        for (position, member) in members.iter().enumerate() {
            let Ok(Some(json)) = member.current_pod() else { continue };
            let runs = running.contains(&position);
            let stage = if runs { PodStage::Stored } else { PodStage::Template };
            let needs = judge.inspect_at(stage, &family.identity.namespace, &json.to_string());
            pods.extend(needs.map(|needs| Pod {
                needs,
                runs,
                always_pulled: always_pulled(&json),
            }));
            let own = &json["metadata"]["labels"];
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
            identity: &family.identity,
            pods,
            cannot_start: running.is_empty()
                && !stages.is_empty()
                && stages.iter().copied().all(is_kubelets),
            crashes: stages.contains(&Stage::Crash),
            members,
            all_labels,
            labels: labels.unwrap_or_default(),
        }
    }

    pub fn accounts(&self) -> BTreeSet<&str> {
        self.pods.iter().map(|pod| pod.needs.account.as_str()).collect()
    }

    /// Each is `HOST/PATH`.
    pub fn repositories(&self) -> BTreeSet<String> {
        let images = self.pods.iter().flat_map(|pod| &pod.needs.images);
        images.map(|one| format!("{}/{}", one.host, one.path)).collect()
    }

    pub fn secrets(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for Pod { needs, .. } in &self.pods {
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
    let selected = lasting(&workload.tree().unwrap_or_default()["spec"]["selector"]["matchLabels"]);
    if selected.is_empty() { lasting(of_pod) } else { selected }
}
