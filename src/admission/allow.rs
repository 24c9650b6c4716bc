//! The annotation with which an object's author turns a rejection into a warning.

use std::collections::BTreeSet;

use crate::{check_id::CheckId, kubernetes::is_true};

pub const ALLOW: &str = "pod-credentials/allow";

/// The checks that a value names: all for `true`, and otherwise the ids between its commas.
pub fn checks_in(value: &str) -> Vec<CheckId> {
    if is_true(value) {
        return CheckId::ALL.to_vec();
    }
    let named: BTreeSet<CheckId> =
        value.split(',').filter_map(|id| id.trim().parse().ok()).collect();
    named.into_iter().collect()
}

/// The annotation for these checks, as `kubectl annotate` takes it.
pub fn annotation_for(checks: impl Iterator<Item = CheckId>) -> String {
    let distinct: BTreeSet<CheckId> = checks.collect();
    let ids: Vec<&str> = distinct.into_iter().map(CheckId::name).collect();
    format!("{ALLOW}={}", ids.join(","))
}
