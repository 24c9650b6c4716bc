//! Rook's Ceph clusters and their users.

use super::{ControllerInput, ExpectedSecret};

/// A CephCluster's Secrets have these names whatever the cluster is called.
const OF_A_CLUSTER: [&str; 10] = [
    "rook-ceph-mon",
    "rook-ceph-config",
    "rook-ceph-admin-keyring",
    "rook-ceph-mons-keyring",
    "rook-ceph-crash-collector-keyring",
    "rook-ceph-exporter-keyring",
    "rook-csi-rbd-node",
    "rook-csi-rbd-provisioner",
    "rook-csi-cephfs-node",
    "rook-csi-cephfs-provisioner",
];

pub fn cluster(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let has_dashboard = object.at("/spec/dashboard/enabled") == true;
    let dashboard = has_dashboard.then_some("rook-ceph-dashboard-password");
    OF_A_CLUSTER.into_iter().chain(dashboard).map(|name| object.secret(name)).collect()
}

pub fn client(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let default = format!("rook-ceph-client-{}", object.name);
    vec![object.secret(object.text("/spec/secretName").unwrap_or(&default))]
}

pub fn object_store_user(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let name = |store| format!("rook-ceph-object-user-{store}-{}", object.name);
    object.text("/spec/store").map(|store| object.secret(&name(store))).into_iter().collect()
}
