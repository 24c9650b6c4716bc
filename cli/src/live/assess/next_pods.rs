//! The first stage: which pods come next. They come from the workload's own template, and from
//! every other that still makes pods.

use std::{borrow::Cow, sync::Arc};

use pod_credentials_policy::Stage;
use serde_json::Value;

use super::view::{ClusterView, SharedFacts};
use crate::{
    evaluate::judge::{PodFacts, stage_of},
    inventory::{OwnerTree, Workload, owner_tree::with_its_owners},
    json::{raw_at, text_at},
    live::api::Resource,
};

const REVISION: Resource = Resource::new("apps", "ControllerRevision", "controllerrevisions");

/// What a pod is made from. Each holds a position among the workloads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Template(usize),
    /// The revision that a StatefulSet keeps its pods below the partition on.
    KeptRevision(usize),
    /// A pod with no controller, or with one whose template cannot be read, stands for the next.
    Pod(usize),
}

/// What would take a pod's place.
pub struct Replacement {
    pub source: Source,
    /// The pod itself was made from that source as it is now.
    pub is_current: bool,
}

pub struct NextPod<'a> {
    pub source: Source,
    /// The pod or template, as JSON.
    pub json: Cow<'a, str>,
    pub stage: Stage,
    pub facts: SharedFacts,
}

/// The distinct sources of the tree's next pods, the workload's own template first.
pub fn sources(view: &ClusterView, tree: &OwnerTree) -> Vec<Source> {
    let mut sources = Vec::new();
    for member in view.distinct_members(tree) {
        sources.extend(replacement_of(view, member).map(|replacement| replacement.source));
        if Partition::of(&view.workloads[member]).is_some() {
            sources.push(Source::KeptRevision(member));
        }
    }
    sources.sort_unstable();
    sources.dedup();
    sources
}

/// `None` if nothing will take its place. A template that is not past replaces itself.
pub fn replacement_of(view: &ClusterView, member: usize) -> Option<Replacement> {
    let (workloads, workload) = (&view.workloads, &view.workloads[member]);
    let mut line = with_its_owners(workloads, member);
    let Some(holder) = line.find(|one| !workloads[*one].is_past && !workloads[*one].is_a_pod())
    else {
        let source = Source::Pod(view.first_replica(member));
        return (!workload.is_past).then_some(Replacement { source, is_current: true });
    };
    let template = Source::Template(view.first_replica(holder));
    if !workload.is_a_pod() || workload.owner_position != Some(holder) {
        return Some(Replacement { source: template, is_current: holder == member });
    }
    let owner = &workloads[holder];
    let has_label = |label: &str, wanted: &Value| {
        wanted.is_null() || workload.at("/metadata/labels")[label] == *wanted
    };
    let is_of_revision =
        |field: &str| has_label("controller-revision-hash", &owner.at("/status")[field]);
    Some(match &*owner.identity().kind {
        "StatefulSet"
            if Partition::of(owner).is_some_and(|partition| partition.holds(workload)) =>
        {
            Replacement {
                source: Source::KeptRevision(holder),
                is_current: is_of_revision("currentRevision"),
            }
        }
        "StatefulSet" => {
            Replacement { source: template, is_current: is_of_revision("updateRevision") }
        }
        "DaemonSet" => {
            let generation =
                &owner.at("/metadata/annotations")["deprecated.daemonset.template.generation"];
            Replacement {
                source: template,
                is_current: has_label("pod-template-generation", generation),
            }
        }
        _ => Replacement { source: template, is_current: true },
    })
}

impl<'a> NextPod<'a> {
    /// `None` for a revision that cannot be read, and of which no pod is left.
    pub fn of(view: &'a ClusterView, source: Source) -> Option<Self> {
        let like = |member: usize| {
            let workload = &view.workloads[member];
            let (json, stage) = (workload.pod()?.into(), stage_of(workload));
            Some(NextPod { source, json, stage, facts: view.facts_of(member) })
        };
        match source {
            Source::Template(member) | Source::Pod(member) => like(member),
            Source::KeptRevision(set) => NextPod::of_a_revision(view, set).or_else(|| {
                let is_of_it = |pod: &usize| {
                    view.workloads[*pod].owner_position == Some(set)
                        && replacement_of(view, *pod)
                            .is_some_and(|one| one.source == source && one.is_current)
                };
                like((0..view.workloads.len()).find(is_of_it)?)
            }),
        }
    }

    fn of_a_revision(view: &ClusterView, set: usize) -> Option<Self> {
        let (status, namespace) =
            (view.workloads[set].at("/status"), &view.workloads[set].identity().namespace);
        let name = text_at(&status, "/currentRevision")?;
        let revision = view.session.api.get(REVISION, Some(namespace), name).ok()??;
        let json = raw_at(str::from_utf8(&revision).ok()?, "/data/spec/template")?.to_owned();
        let facts = Arc::new(PodFacts::of(&view.judge(), namespace, &json, Stage::Template));
        Some(NextPod {
            source: Source::KeptRevision(set),
            json: json.into(),
            stage: Stage::Template,
            facts,
        })
    }
}

/// The ordinal below which a StatefulSet makes pods from its current revision, and not from its
/// template. This follows `newVersionedStatefulSetPod` in `pkg/controller/statefulset`.
struct Partition(u64);

impl Partition {
    /// `None` unless it is a StatefulSet that keeps some pods on an older revision.
    fn of(set: &Workload) -> Option<Self> {
        if !set.is_a("StatefulSet") {
            return None;
        }
        let (status, strategy) = (set.at("/status"), set.at("/spec/updateStrategy"));
        let kept = match &strategy["rollingUpdate"] {
            Value::Null if strategy["type"] == "RollingUpdate" => {
                status["currentReplicas"].as_u64()?
            }
            rolling_update => rolling_update["partition"].as_u64()?,
        };
        let first = set.at("/spec/ordinals/start").as_u64().unwrap_or(0);
        let has_two_revisions = status["currentRevision"] != status["updateRevision"];
        (kept > 0 && has_two_revisions && set.at("/spec/replicas") != 0)
            .then(|| Partition(first.saturating_add(kept)))
    }

    fn holds(&self, pod: &Workload) -> bool {
        let ordinal =
            pod.identity().name.rsplit('-').next().and_then(|end| end.parse::<u64>().ok());
        ordinal.is_some_and(|ordinal| ordinal < self.0)
    }
}
