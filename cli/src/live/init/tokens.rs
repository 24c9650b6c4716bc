//! `tokens.required`: the pods of accounts that a binding names.

use std::collections::BTreeMap;

use serde_json::json;

use super::{draft::Proposal, profile::WorkloadProfile};
use crate::{words::some_of, workloads::inventory::Rbac};

pub fn required(rbac: &Rbac, profiles: &[WorkloadProfile]) -> Vec<Proposal> {
    let mut by_account: BTreeMap<(&str, &str), Vec<&WorkloadProfile>> = BTreeMap::new();
    for profile in profiles {
        for account in profile.accounts() {
            by_account.entry((&profile.identity.namespace, account)).or_default().push(profile);
        }
    }
    let mut entries = Vec::new();
    for ((namespace, account), users) in by_account {
        let bindings = some_of(rbac.bindings_of(namespace, account));
        if bindings.is_empty() {
            continue;
        }
        // A binding also serves what needs no token, such as OpenShift's security constraints.
        let (needy, content): (Vec<&WorkloadProfile>, Vec<&WorkloadProfile>) = users
            .into_iter()
            .partition(|user| user.crashes || user.pods.iter().any(|pod| pod.needs.finds_a_token));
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
    entries
}
