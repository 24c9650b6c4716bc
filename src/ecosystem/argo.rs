//! Argo Workflows, whose executor reports to the API server from inside each pod.

use crate::{
    json::Text,
    kubernetes::pod::{Container, Metadata, Spec},
};

pub const EXECUTOR: &str = "Argo's executor";
/// Unless an account names another, its token Secret has the account's name and this ending.
pub const TOKEN_SECRET_ENDING: &str = ".service-account-token";

/// The pod of a workflow.
pub struct Step {
    has_wait: bool,
}

impl Step {
    pub fn of(pod: &Metadata, spec: &Spec) -> Option<Self> {
        pod.labels.get("workflows.argoproj.io/workflow")?;
        Some(Step { has_wait: spec.containers.iter().any(|container| &*container.name == "wait") })
    }

    /// Whether the container is an executor that uses the pod's token.
    pub fn needs_a_token_in(&self, container: &Container) -> bool {
        let is_executor = match &*container.name {
            "init" | "wait" => true,
            // It stands in for both of those. Beside `wait`, it is a user's own sidecar.
            "supervisor" => !self.has_wait,
            "main" => runs_argoexec(&container.words()),
            _ => false,
        };
        is_executor && !container.names_a_kubeconfig()
    }
}

/// Every step is started as `argoexec emissary -- COMMAND`, which needs no token itself.
fn runs_argoexec(words: &[Text]) -> bool {
    let is_argoexec =
        |word: &Text| matches!(word.rsplit(['/', '\\']).next(), Some("argoexec" | "argoexec.exe"));
    let program = match words {
        [_, verb, rest @ ..] if &**verb == "emissary" => {
            rest.iter().skip_while(|word| &***word != "--").nth(1)
        }
        _ => words.first(),
    };
    program.is_some_and(is_argoexec)
}
