//! The policy that is installed in the cluster, and its settings.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::api::{Api, Filter, Resource};
use crate::{
    input::{settings, settings::SettingsFile},
    json::text_at,
    words::some_of,
};

const POLICY: Resource =
    Resource::new("policies.kubewarden.io", "ClusterAdmissionPolicy", "clusteradmissionpolicies");
/// It is in the name of the module, and of the policies that the installs make.
const NAME: &str = "pod-credentials";

/// The project's ClusterAdmissionPolicies, the guard's too.
pub fn policies(api: &Api) -> Result<Vec<Value>> {
    let listing = api.list::<Value>(POLICY, None, Filter::All);
    if let Some(error) = listing.error.filter(|error| !error.is_an_unknown_path()) {
        bail!("cannot list {}: {error}", POLICY.plural)
    }
    let is_ours = |policy: &Value| {
        let mut names =
            ["/spec/module", "/metadata/name"].into_iter().filter_map(|at| text_at(policy, at));
        names.any(|name| name.contains(NAME))
    };
    let mut policies: Vec<Value> = listing.items.into_iter().filter(is_ours).collect();
    policies.iter_mut().for_each(|policy| policy["kind"] = POLICY.kind.into());
    Ok(policies)
}

/// Gives them with the policies' names. The error says why there are none.
pub fn settings(api: &Api) -> Result<(SettingsFile, String)> {
    let mut policies = policies(api)?;
    policies.retain(|policy| policy["spec"]["settings"]["phase"] != "secrets");
    ensure!(!policies.is_empty(), "the policy is not installed");
    let names = some_of(policies.iter().filter_map(|policy| text_at(policy, "/metadata/name")));
    let file = settings::among(&policies).with_context(|| names.clone())?;
    Ok((file, names))
}
