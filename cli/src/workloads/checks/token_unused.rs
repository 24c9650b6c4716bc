//! `token-unused`: a pod gets a token, and no binding names its account.

use pod_credentials_policy::Subject;

use super::{Defect, Manifest};

pub const ID: &str = "token-unused";

pub fn check(Manifest { workload, pod, rbac, .. }: &Manifest) -> Vec<Defect> {
    let mut bindings = rbac.bindings_of(&workload.origin.identity.namespace, &pod.account);
    if !pod.has_automounted_token || pod.shows_a_need_for_the_api || bindings.next().is_some() {
        return Vec::new();
    }
    let subject = Subject::account(&pod.account);
    let problem =
        format!("The pod gets a token of {subject}, which no binding in the input names.");
    let cure = "If it does not call the API, set automountServiceAccountToken: false.".to_owned();
    vec![Defect { subject, problem, cure }]
}
