//! Images that do nothing but call the API server.

use crate::{
    json::{List, Text},
    kubernetes::pod::Container,
};

/// By the last part of the repository, which a mirror keeps.
const IMAGES: [&str; 18] = [
    "aws-load-balancer-controller",
    "cert-manager-cainjector",
    "cert-manager-controller",
    "cluster-autoscaler",
    "csi-attacher",
    "csi-provisioner",
    "csi-resizer",
    "csi-snapshotter",
    "descheduler",
    "external-dns",
    "k8s-sidecar",
    "kube-state-metrics",
    "kube-webhook-certgen",
    "kured",
    "metrics-server",
    "prometheus-operator",
    "reloader",
    "sealed-secrets-controller",
];

/// The program, if the container runs one of them against its own cluster.
pub fn run_by(container: &Container) -> Option<&'static str> {
    let last_part = container.image.as_bytes().rsplit(|byte| *byte == b'/').next()?;
    let name = last_part.split(|byte| matches!(byte, b':' | b'@')).next()?;
    let program = IMAGES.into_iter().find(|known| known.as_bytes() == name)?;
    let command: List<Text> = container.command.read().unwrap_or_default();
    let runs_something_else = command.first().is_some_and(|word| {
        matches!(word.rsplit('/').next(), Some("cp" | "sleep" | "true" | "echo"))
    });
    let has_a_kubeconfig = container.sets_kubeconfig()
        || container.says("kubeconfig")
        || container.volume_mounts.iter().any(|mount| mount.mount_path.contains("/.kube"));
    (!runs_something_else && !has_a_kubeconfig).then_some(program)
}
