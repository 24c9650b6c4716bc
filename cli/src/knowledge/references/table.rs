//! All kinds that name Secrets. The function of each row cites its source.

use super::{Place, Reference, cert_manager, flux, monitors, routes, storage, stores, values};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReferringKind {
    pub group: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub is_namespaced: bool,
}

type Reader = fn(&Place) -> Vec<Reference>;

pub struct Row {
    pub of: ReferringKind,
    pub references: Reader,
}

const fn namespaced(
    group: &'static str,
    kind: &'static str,
    plural: &'static str,
    references: Reader,
) -> Row {
    Row { of: ReferringKind { group, kind, plural, is_namespaced: true }, references }
}

const fn cluster_wide(
    group: &'static str,
    kind: &'static str,
    plural: &'static str,
    references: Reader,
) -> Row {
    Row { of: ReferringKind { group, kind, plural, is_namespaced: false }, references }
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    // Routes and certificates.
    namespaced("networking.k8s.io", "Ingress", "ingresses", routes::ingress),
    namespaced("gateway.networking.k8s.io", "Gateway", "gateways", routes::gateway),
    namespaced("gateway.networking.k8s.io", "ListenerSet", "listenersets", routes::gateway),
    namespaced("cert-manager.io", "Issuer", "issuers", cert_manager::issuer),
    cluster_wide("cert-manager.io", "ClusterIssuer", "clusterissuers", cert_manager::issuer),
    namespaced("cert-manager.io", "Certificate", "certificates", cert_manager::certificate),

    // Flux and Argo CD.
    namespaced("source.toolkit.fluxcd.io", "GitRepository", "gitrepositories", flux::secret_refs),
    namespaced("source.toolkit.fluxcd.io", "OCIRepository", "ocirepositories", flux::secret_refs),
    namespaced("source.toolkit.fluxcd.io", "HelmRepository", "helmrepositories", flux::secret_refs),
    namespaced("source.toolkit.fluxcd.io", "Bucket", "buckets", flux::secret_refs),
    namespaced("image.toolkit.fluxcd.io", "ImageRepository", "imagerepositories", flux::secret_refs),
    namespaced("notification.toolkit.fluxcd.io", "Provider", "providers", flux::secret_refs),
    namespaced("notification.toolkit.fluxcd.io", "Receiver", "receivers", flux::receiver),
    namespaced("kustomize.toolkit.fluxcd.io", "Kustomization", "kustomizations", flux::kustomization),
    namespaced("helm.toolkit.fluxcd.io", "HelmRelease", "helmreleases", flux::helm_release),
    namespaced("argoproj.io", "Application", "applications", values::application),

    // Secret stores.
    namespaced("external-secrets.io", "SecretStore", "secretstores", stores::store),
    cluster_wide("external-secrets.io", "ClusterSecretStore", "clustersecretstores", stores::cluster_store),
    namespaced("secrets.hashicorp.com", "VaultAuth", "vaultauths", stores::vault_auth),
    namespaced("secrets.hashicorp.com", "VaultAuthGlobal", "vaultauthglobals", stores::vault_auth_global),
    namespaced("secrets.hashicorp.com", "HCPAuth", "hcpauths", stores::vault_auth),
    namespaced("secrets.hashicorp.com", "VaultConnection", "vaultconnections", stores::vault_connection),

    // Monitors.
    namespaced("monitoring.coreos.com", "ServiceMonitor", "servicemonitors", monitors::selectors),
    namespaced("monitoring.coreos.com", "PodMonitor", "podmonitors", monitors::selectors),
    namespaced("monitoring.coreos.com", "Probe", "probes", monitors::selectors),
    namespaced("monitoring.coreos.com", "ScrapeConfig", "scrapeconfigs", monitors::selectors),
    namespaced("monitoring.coreos.com", "AlertmanagerConfig", "alertmanagerconfigs", monitors::selectors),

    // Storage.
    cluster_wide("storage.k8s.io", "StorageClass", "storageclasses", storage::class),
    cluster_wide("snapshot.storage.k8s.io", "VolumeSnapshotClass", "volumesnapshotclasses", storage::class),
    cluster_wide("", "PersistentVolume", "persistentvolumes", storage::volume),
];
