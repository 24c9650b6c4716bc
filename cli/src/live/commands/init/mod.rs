//! `init`: first settings for a cluster, from what is in it.

pub mod command;
mod draft;
mod excerpts;
mod image_uses;
mod images;
mod installs;
mod late_secrets;
mod profile;
mod pull_policy;
mod text;
mod tokens;
mod trial;

use anyhow::{Context, Error, Result};
use pod_credentials_policy::Settings;

use self::{
    draft::{Draft, Images},
    profile::WorkloadProfile,
};
use crate::{
    evaluate::judge::Judge,
    inventory::family::families,
    live::{
        api::Api,
        assess::health::Events,
        bindings::Bindings,
        snapshot::{Snapshot, scope_in_words},
    },
    threads,
};

/// The installs leave them out.
const SYSTEM_NAMESPACES: [&str; 4] =
    ["kube-node-lease", "kube-public", "kube-system", "kubewarden"];

/// `judge` has the default settings.
fn propose(api: &Api, judge: &Judge, namespace: Option<&str>) -> Result<Draft> {
    let Snapshot { mut workloads, mut errors } = Snapshot::take(api, namespace)?;
    if namespace.is_none() {
        workloads.retain(|one| !SYSTEM_NAMESPACES.contains(&&*one.origin.identity.namespace));
    }
    let families = families(&mut workloads);
    let Bindings { rbac, gaps } = Bindings::read(api, namespace);
    let events = Events::new(api);
    let profiles = threads::map_with_progress("Reading workloads", &families, |family| {
        WorkloadProfile::of(judge, family, &workloads, &events)
    });

    let image_uses = threads::map_with_progress("Sorting images", &profiles, |profile| {
        image_uses::of(judge, profile)
    });
    let mut draft = Draft {
        scope: scope_in_words(namespace),
        has_asked_registries: judge.registries.is_some(),
        images: Images::of(image_uses.into_iter().flatten()),
        late_secrets: late_secrets::of(judge.cluster, &profiles),
        tokens: tokens::required(&rbac, &profiles),
        ..Draft::default()
    };
    let judge = Judge { rbac: &rbac, ..*judge };
    errors.extend(trial::make_harmless(&mut draft, &judge, &profiles)?);
    Settings::parse(draft.settings().to_string().as_bytes())
        .map_err(Error::msg)
        .context("this cluster's names make no valid settings")?;
    draft.errors = errors.into_iter().chain(gaps).chain(judge.cluster.errors()).collect();
    Ok(draft)
}
