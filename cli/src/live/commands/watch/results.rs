//! What the rounds so far have shown.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    time::SystemTime,
};

use pod_credentials_policy::{CheckId, Level};

use crate::{
    live::commands::scan::{RegistryCredentials, Scanned},
    report::{Identity, JudgedObject, RunState},
};

#[derive(Default)]
pub struct Results {
    pub workloads: BTreeMap<Identity, Standing>,
    pub expiries: BTreeMap<RegistryCredentials, SystemTime>,
    pub last_success: Option<SystemTime>,
    /// Those of the last round.
    pub errors: usize,
    pub rounds: u64,
}

pub struct Standing {
    pub state: RunState,
    pub credential_fault: Option<CredentialFault>,
    pub findings: BTreeSet<(CheckId, Level)>,
}

pub struct CredentialFault {
    pub state: RunState,
    pub check: CheckId,
    /// The name of the Secret or account at fault, or else of the image.
    pub subject: String,
}

impl Results {
    pub fn add_failure(&mut self, errors: usize) {
        self.rounds += 1;
        self.errors = errors;
    }

    /// What could not be read never passes for fixed.
    pub fn add(&mut self, Scanned { report, is_complete, unsure, expiries }: Scanned) {
        self.add_failure(report.errors.len());
        if !is_complete {
            return;
        }
        let mut before = mem::take(&mut self.workloads);
        for object in report.objects {
            let is_kept = unsure.contains(&object.identity) && object.credential_fault.is_none();
            let standing = before
                .remove(&object.identity)
                .filter(|_| is_kept)
                .unwrap_or_else(|| Standing::of(&object));
            self.workloads.insert(object.identity, standing);
        }
        let unsure: BTreeSet<&String> = unsure.iter().map(|workload| &workload.namespace).collect();
        self.expiries.retain(|credentials, _| unsure.contains(&credentials.namespace));
        self.expiries.extend(expiries);
        if self.errors == 0 {
            self.last_success = Some(SystemTime::now());
        }
    }
}

impl Standing {
    fn of(object: &JudgedObject) -> Self {
        Standing {
            state: object.state.unwrap_or(RunState::Idle),
            credential_fault: object.credential_fault.zip(object.credential_cause.as_ref()).map(
                |(state, cause)| CredentialFault {
                    state,
                    check: cause.check.unwrap_or(CheckId::PodStuck),
                    subject: cause.culprit().to_owned(),
                },
            ),
            findings: object
                .findings
                .iter()
                .map(|finding| (finding.check, finding.level))
                .collect(),
        }
    }
}
