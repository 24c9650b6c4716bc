//! The policy that is installed in the cluster, and its settings.

use anyhow::{Context, Result};
use pod_credentials_policy::Settings;
use serde_json::Value;

use super::api::{Api, Error, Filter, Resource};
use crate::{
    input::settings::{self, SettingsFile},
    json::text_at,
    words::some_of,
};

const POLICY: Resource =
    Resource::new("policies.kubewarden.io", "ClusterAdmissionPolicy", "clusteradmissionpolicies");
/// This word is in the name of the module, and of the policies that the installs make.
const NAME: &str = "pod-credentials";

pub enum Installed {
    Yes {
        file: SettingsFile,
        /// Those of the policies, in words.
        names: String,
        /// The paths of the settings that only a newer release knows. They are left out.
        unknown: Vec<String>,
    },
    No,
    /// The user may not list the policies.
    Hidden,
}

/// The project's ClusterAdmissionPolicies, the guard's too.
pub fn policies(api: &Api) -> Result<Vec<Value>> {
    let listing = api.list::<Value>(POLICY, None, Filter::All);
    if let Some(error) = listing.error.filter(|error| !error.is_an_unknown_path()) {
        return Err(error).with_context(|| format!("cannot list {}", POLICY.plural));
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

/// Any other failure is an error, since the defaults could make a doomed workload look healthy.
pub fn read(api: &Api) -> Result<Installed> {
    let mut policies = match policies(api) {
        Err(error) if error.downcast_ref() == Some(&Error::Forbidden) => {
            return Ok(Installed::Hidden);
        }
        policies => policies?,
    };
    policies.retain(|policy| policy["spec"]["settings"]["phase"] != "secrets");
    if policies.is_empty() {
        return Ok(Installed::No);
    }
    let names = some_of(policies.iter().filter_map(|policy| text_at(policy, "/metadata/name")));
    let mut unknown = Vec::new();
    for policy in &mut policies {
        unknown.extend(
            policy.pointer_mut("/spec/settings").map(Settings::remove_unknown).unwrap_or_default(),
        );
    }
    unknown.sort_unstable();
    unknown.dedup();
    let file = settings::among(&policies).with_context(|| {
        format!("cannot use ClusterAdmissionPolicy {names}, so give the settings with -s")
    })?;
    Ok(Installed::Yes { file, names, unknown })
}
