//! The tools that send updates, by the field manager that they name.

use super::helm;

/// What else the sender of an update may be about to apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Sender {
    /// A person changes one object, and nothing follows.
    ByHand,
    /// It applies Secrets and accounts before workloads, and custom resources after them.
    InOrder,
    /// Anything may follow, as in `kubectl apply -f FOLDER`, which goes by file name.
    Other,
}

impl Sender {
    pub fn of(field_manager: &str) -> Self {
        match field_manager {
            "kubectl-edit" | "kubectl-patch" | "kubectl-set" => Sender::ByHand,
            // Flux's `controllerName` in main.go, and Argo CD's `ArgoCDSSAManager`, which
            // gitops-engine names on the client's side too.
            "kustomize-controller" | "argocd-controller" => Sender::InOrder,
            _ if helm::is_field_manager(field_manager) => Sender::InOrder,
            _ => Sender::Other,
        }
    }
}
