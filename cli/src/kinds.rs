//! The kinds that are, or make, pods.

pub struct PodKind {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// A JSON pointer to the pod, or to its template.
    pub pod: &'static str,
}

const TEMPLATE: &str = "/spec/template";

pub const POD: PodKind = PodKind { group: "", name: "Pod", plural: "pods", pod: "" };
pub const CONTROLLER: PodKind = PodKind {
    group: "",
    name: "ReplicationController",
    plural: "replicationcontrollers",
    pod: TEMPLATE,
};

pub const ALL: [PodKind; 8] = [
    PodKind { group: "apps", name: "Deployment", plural: "deployments", pod: TEMPLATE },
    PodKind { group: "apps", name: "StatefulSet", plural: "statefulsets", pod: TEMPLATE },
    PodKind { group: "apps", name: "DaemonSet", plural: "daemonsets", pod: TEMPLATE },
    PodKind { group: "apps", name: "ReplicaSet", plural: "replicasets", pod: TEMPLATE },
    PodKind {
        group: "batch",
        name: "CronJob",
        plural: "cronjobs",
        pod: "/spec/jobTemplate/spec/template",
    },
    PodKind { group: "batch", name: "Job", plural: "jobs", pod: TEMPLATE },
    CONTROLLER,
    POD,
];

impl PodKind {
    pub fn named(name: &str) -> Option<&'static PodKind> {
        ALL.iter().find(|kind| kind.name == name)
    }

    pub fn is_pod(&self) -> bool {
        self.name == POD.name
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { "v1".to_owned() } else { format!("{}/v1", self.group) }
    }
}
