//! The pods beyond those that are assessed. Their pull Secrets may show that a registry wants
//! credentials which the nodes do not have.

use std::{cell::RefCell, collections::HashMap, sync::OnceLock};

use pod_credentials_policy::PodKind;

use crate::{
    evaluate::{
        cluster::Cluster,
        credential_index::{CredentialIndex, MOST_TRIED, Realm},
        judge::Judge,
    },
    inventory::Workload,
    live::{
        api::{Error, Filter, MemoryBudget, Resource},
        session::Session,
        snapshot::WorkloadReader,
    },
    threads::Memo,
};

#[derive(Default)]
pub struct OtherPods {
    /// The cluster is listed once, when the first realm is asked about.
    candidates: OnceLock<Candidates>,
    found: Memo<Realm, Option<String>>,
}

#[derive(Default)]
struct Candidates {
    /// The pods and templates that pull from each realm. Those that name pull Secrets come first.
    by_realm: HashMap<Realm, Vec<Candidate>>,
    /// Why there may be more.
    error: Option<Error>,
}

struct Candidate {
    namespace: String,
    account: String,
    pull_secrets: Vec<String>,
    /// The pod or template, as JSON.
    pod: String,
}

impl OtherPods {
    /// `listed` are the workloads that are available, which serve if the others may not be listed.
    pub fn secret_for(
        &self,
        realm: &Realm,
        namespace: &str,
        session: &Session,
        listed: &[Workload],
    ) -> Result<Option<String>, String> {
        let Candidates { by_realm, error } =
            self.candidates.get_or_init(|| Candidates::list(session, listed));
        let found = self.found.get(realm, || {
            // What cannot be read out there is no error of this run.
            let cluster = &Cluster::new(Some(session.api.clone()), Vec::new());
            let (judge, mut index) =
                (Judge { cluster, ..session.judge() }, CredentialIndex::default());
            by_realm.get(realm)?.iter().find_map(|candidate| {
                index.add_pod(
                    &candidate.namespace,
                    &judge.inspect(&candidate.namespace, &candidate.pod)?,
                );
                index.in_use_for(realm, namespace)
            })
        });
        match (found, error) {
            (None, Some(error)) => Err(format!("cannot list the pods of all namespaces: {error}")),
            (found, _) => Ok(found),
        }
    }
}

impl Candidates {
    fn list(session: &Session, listed: &[Workload]) -> Self {
        let offline = Judge { cluster: &Cluster::default(), ..session.judge() };
        let all = RefCell::new(Candidates::default());
        listed.iter().for_each(|workload| all.borrow_mut().add(&offline, workload));
        // A ReplicaSet adds nothing to its pods and its Deployment, and they are many.
        for kind in PodKind::ALL.iter().filter(|kind| kind.name != "ReplicaSet") {
            let add_and_drop = |workload: &Workload| {
                all.borrow_mut().add(&offline, workload);
                false
            };
            let (reader, budget) =
                (WorkloadReader { kind, is_kept: &add_and_drop }, MemoryBudget::default());
            let listing =
                session.api.list_with(&reader, Resource::of(kind), None, Filter::All, &budget);
            if kind.is_pod() {
                all.borrow_mut().error = listing.error;
            }
        }
        all.into_inner()
    }

    fn add(&mut self, offline: &Judge, workload: &Workload) {
        let namespace = &workload.identity().namespace;
        let Some(pod) = workload.current_pod() else { return };
        let Some(needs) = offline.inspect(namespace, pod) else { return };
        // A template may yet get its account's pull Secrets, but a pod already has.
        if workload.is_a_pod() && needs.pull_secrets.is_empty() {
            return;
        }
        for realm in needs.images.iter().filter_map(Realm::of) {
            let candidates = self.by_realm.entry(realm).or_default();
            let is_the_same = |known: &Candidate| {
                (&known.namespace, &known.pull_secrets) == (namespace, &needs.pull_secrets)
                    && (!needs.pull_secrets.is_empty() || known.account == needs.account)
            };
            if !candidates.iter().any(is_the_same) {
                candidates.push(Candidate {
                    namespace: namespace.clone(),
                    account: needs.account.clone(),
                    pull_secrets: needs.pull_secrets.clone(),
                    pod: pod.to_owned(),
                });
                candidates.sort_by_key(|candidate| candidate.pull_secrets.is_empty());
                candidates.truncate(MOST_TRIED);
            }
        }
    }
}
