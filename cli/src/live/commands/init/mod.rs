//! `init`: first settings for a cluster, from what is in it.

pub mod command;
mod dry_run;
mod excerpts;
mod image_uses;
mod images;
mod installs;
mod late_secrets;
mod profile;
mod proposed;
mod text;
mod tokens;

use anyhow::{Context, Error, Result};
use pod_credentials_policy::Settings;

use self::{
    profile::WorkloadProfile,
    proposed::{Images, ProposedSettings},
};
use crate::{
    evaluate::{judge::Judge, registries::Registries},
    inventory::OwnerTree,
    live::{
        assess::{ClusterView, Reach},
        bindings::Bindings,
        session::Session,
        snapshot::{OldRevisions, Snapshot, scope_in_words},
    },
    threads,
};

/// The installs leave them out.
const SYSTEM_NAMESPACES: [&str; 4] =
    ["kube-node-lease", "kube-public", "kube-system", "kubewarden"];

/// The session has the default settings.
fn propose(
    session: &Session,
    registries: Option<&dyn Registries>,
    namespace: Option<&str>,
) -> Result<ProposedSettings> {
    let Snapshot { mut workloads, mut errors } =
        Snapshot::take(&session.api, namespace, OldRevisions::Dropped)?;
    if namespace.is_none() {
        workloads.retain(|one| !SYSTEM_NAMESPACES.contains(&&*one.identity().namespace));
    }
    let trees = OwnerTree::gather(&mut workloads);
    let view = &ClusterView::load(session, workloads, trees, Reach::Nothing)?;
    let Bindings { rbac, gaps } = Bindings::read(&session.api, namespace);
    let profiles = threads::map_with_progress("Reading workloads", &view.trees, |tree| {
        WorkloadProfile::of(view, tree)
    });

    let judge = &Judge { registries, rbac: &rbac, ..view.judge() };
    let image_uses = threads::map_with_progress("Sorting images", &profiles, |profile| {
        image_uses::of(judge, profile)
    });
    let mut proposed = ProposedSettings {
        scope: scope_in_words(namespace),
        has_asked_registries: judge.registries.is_some(),
        images: Images::of(image_uses.into_iter().flatten()),
        late_secrets: late_secrets::of(judge.cluster, &profiles),
        tokens: tokens::required(&rbac, &profiles),
        ..ProposedSettings::default()
    };
    errors.extend(dry_run::let_the_pod_run(&mut proposed, judge, &profiles)?);
    Settings::parse(proposed.settings().to_string().as_bytes())
        .map_err(Error::msg)
        .context("this cluster's names make no valid settings")?;
    proposed.errors = errors.into_iter().chain(gaps).chain(judge.cluster.errors()).collect();
    Ok(proposed)
}
