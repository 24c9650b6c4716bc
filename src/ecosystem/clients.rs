//! The tools that send requests, by the field manager that they name.

use crate::basis::Basis;

/// The rows of the manual's table of clients. A greater one is refused for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Client {
    /// Flux never gets past a refusal, so the rest of its commit would never be applied.
    Flux,
    /// Anything may follow, as in `kubectl apply -f FOLDER`, which goes by file name.
    #[default]
    Other,
    /// Helm applies Secrets and accounts before workloads, and custom resources after them.
    Helm,
    /// `kubectl edit`, `set` or `patch` changes one object, and nothing follows.
    OneObject,
}

const FLUX: [&str; 2] = ["kustomize-controller", "helm-controller"];
/// Argo CD's `ArgoCDSSAManager`, which it names for a client-side apply too.
const ARGO_CD: &str = "argocd-controller";
const FLEET: &str = "fleetagent";

impl Client {
    pub fn of(field_manager: &str) -> Self {
        match field_manager {
            "kubectl-edit" | "kubectl-patch" | "kubectl-set" => Client::OneObject,
            _ if FLUX.contains(&field_manager) => Client::Flux,
            _ if is_helm(field_manager) => Client::Helm,
            _ => Client::Other,
        }
    }

    /// The last column of the table in which the client is refused.
    pub fn is_refused_up_to(self) -> Basis {
        match self {
            Client::Flux => Basis::KeyTypo,
            Client::Other => Basis::NameTypoOrContent,
            Client::Helm => Basis::MissingKeyOrAccount,
            Client::OneObject => Basis::MissingSecret,
        }
    }
}

/// Helm, Flux, Argo CD or Fleet. Each runs a chart's hooks, and prunes what it has applied.
pub fn is_a_deploy_tool(field_manager: &str) -> bool {
    is_helm(field_manager) || only_logs_warnings(field_manager) || field_manager == FLEET
}

/// Flux and Argo CD show a warning in their own log, where nothing else may name its object.
pub fn only_logs_warnings(field_manager: &str) -> bool {
    FLUX.contains(&field_manager) || field_manager == ARGO_CD
}

/// Helm's library names the program that it is part of, such as `terraform-provider-helm_v3.0.2`.
fn is_helm(field_manager: &str) -> bool {
    field_manager.contains("helm")
}
