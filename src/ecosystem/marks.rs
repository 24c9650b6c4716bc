//! The labels and annotations that show which controller or deploy tool wrote a Secret.

use crate::kubernetes::secret::Secret;

/// kubernetes-secret-generator adds the keys that this lists, beside any others.
const GENERATED_KEYS: &str = "secret-generator.v1.mittwald.de/autogenerate";
/// Some of its types have keys of their own.
const GENERATED_TYPE: &str = "secret-generator.v1.mittwald.de/type";
/// A longer list of keys is not searched, and is trusted to have any.
const LONGEST_LIST: usize = 256;

/// A Secret with one of these annotations gets keys that it does not show.
pub const FILLER_MARKS: [&str; 5] = [
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
    GENERATED_KEYS,
    GENERATED_TYPE,
    "secretgen.carvel.dev/image-pull-secret",
];

/// How the marks begin that controllers leave on a Secret which they write, but may not own.
const WRITER_MARKS: [&str; 8] = [
    "cert-manager.io/certificate-name",
    "generate.kyverno.io/",
    "reconcile.external-secrets.io/",
    "replicator.v1.mittwald.de/replicated-",
    "sealedsecrets.bitnami.com/",
    "secrets-store.csi.k8s.io/managed",
    "secrets.doppler.com/",
    "secrets.infisical.com/",
];

/// The labels and annotations that Helm, Flux, Argo CD, Fleet and kapp put on what they apply.
const DEPLOY_TOOL_MARKS: [&str; 7] = [
    "meta.helm.sh/release-name",
    "helm.sh/hook",
    "kustomize.toolkit.fluxcd.io/name",
    "helm.toolkit.fluxcd.io/name",
    "argocd.argoproj.io/tracking-id",
    "objectset.rio.cattle.io/hash",
    "kapp.k14s.io/app",
];

pub fn is_applied_by_a_deploy_tool(secret: &Secret) -> bool {
    let has =
        |key: &&str| secret.labels.contains_key(*key) || secret.annotations.contains_key(*key);
    DEPLOY_TOOL_MARKS.iter().any(has)
}

pub fn will_fill(secret: &Secret) -> bool {
    FILLER_MARKS.iter().any(|key| secret.annotations.contains_key(*key))
}

pub fn will_generate(secret: &Secret, key: &str) -> bool {
    let keys_of_the_type = match secret.annotations.get(GENERATED_TYPE).map(String::as_str) {
        Some("basic-auth") => &["auth", "username", "password"][..],
        Some("ssh-keypair") => &["ssh-privatekey", "ssh-publickey"],
        _ => &[],
    };
    let lists_it = |list: &String| {
        !(1..=LONGEST_LIST).contains(&list.len()) || list.split(',').any(|listed| listed == key)
    };
    keys_of_the_type.contains(&key) || secret.annotations.get(GENERATED_KEYS).is_some_and(lists_it)
}

/// Whether a controller may change its keys, or make another in its place, after a deploy.
pub fn is_managed(secret: &Secret) -> bool {
    secret.is_empty() || has_a_controller(secret)
}

pub fn has_a_controller(secret: &Secret) -> bool {
    let is_a_mark = |key: &String| WRITER_MARKS.iter().any(|start| key.starts_with(start));
    !secret.owners.is_empty()
        || will_fill(secret)
        || secret.labels.keys().chain(secret.annotations.keys()).any(is_a_mark)
}
