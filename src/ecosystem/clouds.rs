//! How Amazon, Azure and Google give a cloud identity to the pods of a ServiceAccount.

use super::secrets_store;
use crate::kubernetes::pod::{Metadata, Spec};

pub const AWS_ROLE: &str = "eks.amazonaws.com/role-arn";
pub const AZURE_CLIENT: &str = "azure.workload.identity/client-id";
pub const GOOGLE_ACCOUNT: &str = "iam.gke.io/gcp-service-account";
/// The annotations of an account that name its identity.
pub const IDENTITY_KEYS: [&str; 3] = [AWS_ROLE, AZURE_CLIENT, GOOGLE_ACCOUNT];
/// Real keys that are only a few letters from one of those. The kubelet's ECR credential provider
/// reads the second.
pub const SIMILAR_KEYS: [&str; 2] =
    ["azure.workload.identity/tenant-id", "eks.amazonaws.com/ecr-role-arn"];
/// The label without which Azure's webhook leaves a pod alone.
pub const AZURE_LABEL: &str = "azure.workload.identity/use";

pub fn can_reach_azure(pod: &Metadata, spec: &Spec) -> bool {
    pod.labels.text(AZURE_LABEL).as_deref() == Some("true")
        || projects(spec, |audience| audience.starts_with("api://AzureADTokenExchange"))
        || sets(spec, "AZURE_FEDERATED_TOKEN_FILE")
        // That driver asks for the account's token itself.
        || !secrets_store::mounted_volumes(spec).is_empty()
}

/// Amazon's webhook takes the part before the slash from `--annotation-prefix`.
pub fn is_aws_role_with_a_prefix(key: &str) -> bool {
    key.ends_with("/role-arn")
}

/// For a pod that Amazon's webhook has had its turn at.
pub fn can_reach_aws(pod: &Metadata, spec: &Spec) -> bool {
    pod.annotations.get("eks.amazonaws.com/skip-containers").is_some()
        || projects(spec, |audience| audience.contains("amazonaws.com"))
        || sets(spec, "AWS_WEB_IDENTITY_TOKEN_FILE")
}

fn projects(spec: &Spec, is_wanted: fn(&str) -> bool) -> bool {
    spec.volumes.iter().any(|volume| volume.tokens().any(|token| is_wanted(&token.audience)))
}

fn sets(spec: &Spec, variable: &str) -> bool {
    spec.own_containers().any(|container| container.sets(variable))
}
