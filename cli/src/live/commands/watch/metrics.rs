//! The results in Prometheus's form. The manual lists the names and labels.

use std::{fmt, time::SystemTime};

use prometheus_client::{
    encoding::text,
    metrics::{
        counter::ConstCounter,
        family::Family,
        gauge::{ConstGauge, Gauge},
    },
    registry::Registry,
};

use super::results::{CredentialFault, Results};
use crate::{
    live::commands::scan::RegistryCredentials,
    report::{Identity, RunState},
};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const STATES: [RunState; 4] =
    [RunState::Broken, RunState::Doomed, RunState::Idle, RunState::Running];

type Labels = Vec<(&'static str, String)>;

/// Each page has a registry of its own, so that no series outlives what it was about.
pub fn page(results: &Results) -> Result<String, fmt::Error> {
    let mut registry = Registry::with_prefix("podcreds");
    let mut family = |name: &str, help: &str| {
        let family = Family::<Labels, Gauge>::default();
        registry.register(name, help, family.clone());
        family
    };
    let findings = family("finding", "A check that has a finding on a workload");
    let workloads = family("workloads", "The workloads in each state");
    let faults =
        family("credential_fault", "A workload that is doomed, or broken by its credentials");
    let expiries =
        family("login_expiry_timestamp_seconds", "When credentials that are in use expire");

    for (Identity { namespace, kind, name }, standing) in &results.workloads {
        let workload = labels([("namespace", namespace), ("kind", kind), ("name", name)]);
        for (check, level) in &standing.findings {
            let finding = labels([("check", check.name()), ("level", level.name())]);
            findings.get_or_create(&[workload.clone(), finding].concat()).set(1);
        }
        if let Some(CredentialFault { state, check, subject }) = &standing.credential_fault {
            let fault =
                labels([("state", state.name()), ("check", check.name()), ("subject", subject)]);
            faults.get_or_create(&[workload, fault].concat()).set(1);
        }
        for state in STATES {
            let count = workloads
                .get_or_create(&labels([("namespace", namespace), ("state", state.name())]));
            count.inc_by(i64::from(state == standing.state));
        }
    }
    for (RegistryCredentials { namespace, secret, registry }, end) in &results.expiries {
        let credential =
            labels([("namespace", namespace), ("secret", secret), ("registry", registry)]);
        expiries.get_or_create(&credential).set(seconds(*end));
    }

    let last_success = ConstGauge::new(results.last_success.map_or(0, seconds));
    registry.register(
        "last_success_timestamp_seconds",
        "When a round last had no error",
        last_success,
    );
    registry.register(
        "errors",
        "The errors of the last round",
        ConstGauge::new(results.errors as u64),
    );
    registry.register(
        "rounds",
        "The rounds so far, failed ones too",
        ConstCounter::new(results.rounds),
    );
    let mut page = String::new();
    text::encode(&mut page, &registry)?;
    Ok(page)
}

fn labels<const COUNT: usize>(pairs: [(&'static str, &str); COUNT]) -> Labels {
    pairs.map(|(name, value)| (name, value.to_owned())).into()
}

fn seconds(time: SystemTime) -> i64 {
    let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    since.as_secs().try_into().unwrap_or(i64::MAX)
}
