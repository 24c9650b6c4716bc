//! What the checks and the registries say of a pod or template as it stands, with no repair.

use pod_credentials_policy::{CheckId, Subject};

use crate::{
    evaluate::{
        cluster::{Cluster, Presence},
        judge::PodFacts,
    },
    inventory::{Key, OwnerTree, Workload},
    live::assess::{blockers::cause_of, view::ClusterView},
    report::{Cause, Finding},
};

pub const NOT_ABOUT_CREDENTIALS: &str = "This is not about credentials";
pub const UNKNOWN: &str =
    "podcreds does not know these words, and cannot tell if they are about credentials.";

pub struct Evidence<'a> {
    pub view: &'a ClusterView<'a>,
    pub tree: &'a OwnerTree,
    /// The position of the member that shows the symptom.
    pub member: usize,
    pub facts: &'a PodFacts,
}

pub fn or_else(causes: Vec<Cause>, otherwise: Cause) -> Vec<Cause> {
    if causes.is_empty() { vec![otherwise] } else { causes }
}

pub fn another_cause(words: &str) -> Cause {
    Cause::plain(format!("{NOT_ABOUT_CREDENTIALS}: {words}."))
}

impl<'a> Evidence<'a> {
    pub fn workload(&self) -> &'a Workload {
        &self.view.workloads[self.member]
    }

    pub fn namespace(&self) -> &'a str {
        &self.tree.identity.namespace
    }

    pub fn cluster(&self) -> &'a Cluster {
        self.view.judge().cluster
    }

    /// The findings that pass the test. What could not be read is left to the errors.
    pub fn causes(&self, test: impl Fn(&Finding) -> bool) -> Vec<Cause> {
        let known = self.facts.findings().filter(|finding| finding.check != CheckId::LookupFailed);
        known
            .filter(|finding| test(finding))
            .map(|finding| cause_of(finding, &self.facts.needs))
            .collect()
    }

    pub fn absent_account(&self) -> Vec<Cause> {
        let name = self.facts.needs.account.as_str();
        let otherwise = match self.cluster().state_of(Key::account(self.namespace(), name)) {
            Presence::Present(_) => Cause::plain(format!(
                "ServiceAccount {name:?} exists now, and Kubernetes tries again by itself."
            )),
            _ => Cause::blame(format!("ServiceAccount {name:?} does not exist."))
                .about(Some(CheckId::ServiceAccountMissing), Subject::account(name))
                .with_fix("Create it."),
        };
        or_else(self.causes(|finding| finding.check == CheckId::ServiceAccountMissing), otherwise)
    }
}
