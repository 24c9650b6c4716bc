//! `tokens.required`: the pods of accounts that a binding names.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::{profile::WorkloadProfile, proposed::Proposal};
use crate::{
    inventory::{Rbac, rbac::Grantee},
    words::some_of,
};

/// Those that name the account itself, in words. One that names a group of accounts is no evidence
/// that this one needs its token.
pub fn bindings(rbac: &Rbac, namespace: &str, account: &str) -> String {
    some_of(rbac.bindings_to(&Grantee::account(namespace, account)))
}

pub fn required(rbac: &Rbac, profiles: &[WorkloadProfile]) -> Vec<Proposal> {
    let mut by_account: BTreeMap<(&str, &str), Vec<&WorkloadProfile>> = BTreeMap::new();
    for profile in profiles {
        for account in profile.accounts() {
            by_account.entry((&profile.identity.namespace, account)).or_default().push(profile);
        }
    }
    let mut entries = Vec::new();
    for ((namespace, account), users) in by_account {
        let bindings = bindings(rbac, namespace, account);
        if bindings.is_empty() {
            continue;
        }
        // A binding also serves what needs no token, such as OpenShift's security constraints.
        let (needy, content): (Vec<&WorkloadProfile>, Vec<&WorkloadProfile>) = users
            .into_iter()
            .partition(|user| user.crashes || user.needs().any(|needs| needs.finds_a_token));
        if content.is_empty() {
            let selector = json!({"namespaces": [namespace], "serviceAccounts": [account]});
            entries.push(Proposal::new(selector, bindings));
            continue;
        }
        for user in needy {
            let mut selector = user.selector();
            selector["serviceAccounts"] = json!([account]);
            entries.push(Proposal::new(selector, format!("{bindings}, for {}", user.identity)));
        }
    }
    // Bare Pods can share their labels, and so their selector.
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert(entry.value.to_string()));
    entries
}
