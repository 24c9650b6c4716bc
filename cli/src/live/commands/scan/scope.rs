//! What a scan takes, and what it leaves out.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail};
use k8s_openapi::{api::core::v1::Namespace, apimachinery::pkg::apis::meta::v1::LabelSelector};
use kube::core::Selector;
use pod_credentials_policy::PodKind;
use serde_json::{Value, json};

use crate::{
    inventory::{
        Workload,
        family::{Family, families},
    },
    live::{
        api::{Api, Filter, Resource},
        session::{Session, SettingsSource},
        snapshot::{Snapshot, scope_in_words},
    },
    report::{Identity, Report},
    selector::may_select,
    words::some_of,
};

const NODE: Resource = Resource::new("", "Node", "nodes");

pub struct Scope {
    /// Empty for all.
    pub namespaces: Vec<String>,
    /// A selector in kubectl's syntax.
    pub labels: Option<String>,
    pub node: Option<String>,
    /// A watcher has only the rights that it needs, and so reads nothing for a mere hint.
    pub is_a_watchers: bool,
}

impl Scope {
    /// All workloads of its namespaces, and the families among them that are to be judged.
    pub fn take(&self, api: &Api, report: &mut Report) -> Result<(Vec<Workload>, Vec<Family>)> {
        let named = self.namespaces.iter().map(|name| Some(name.as_str()));
        let mut all = Vec::new();
        for namespace in named.chain(self.namespaces.is_empty().then_some(None)) {
            let Snapshot { workloads, errors } = Snapshot::take(api, namespace)?;
            if workloads.is_empty() && errors.is_empty() {
                let note = format!("There is no pod or workload in {}.", scope_in_words(namespace));
                report.notes.push(note.into());
            }
            report.errors.extend(errors.into_iter().map(Into::into));
            all.extend(workloads);
        }
        let mut families = families(&mut all);
        if let Some(node) = &self.node {
            keep_on_the_node(api, node, &all, &mut families, report)?;
        }
        if let Some(selector) = &self.labels {
            let namespace = self.namespaces.first().map(String::as_str);
            keep_labelled(api, namespace, selector, &all, &mut families, report)?;
        }
        Ok((all, families))
    }

    /// Whether there are pods beyond it, whose logins may bear on its workloads.
    pub fn may_ask_other_pods(&self) -> bool {
        !self.is_a_watchers
            && (!self.namespaces.is_empty() || self.labels.is_some() || self.node.is_some())
    }
}

fn keep_on_the_node(
    api: &Api,
    node: &str,
    workloads: &[Workload],
    families: &mut Vec<Family>,
    report: &mut Report,
) -> Result<()> {
    let is_there = |member: &Workload| {
        member.origin.identity.kind == PodKind::POD.name
            && member
                .current_pod()
                .is_ok_and(|pod| pod.is_some_and(|pod| pod["spec"]["nodeName"] == node))
    };
    families.retain(|family| family.among(workloads).any(is_there));
    // A misspelt name must not pass for a node that is safe to drain.
    match families.is_empty().then(|| api.get(NODE, None, node)) {
        None => {}
        Some(Ok(Some(_))) => report.notes.push(format!("No pod is on node {node:?}.").into()),
        Some(Ok(None)) => bail!("node {node:?} does not exist"),
        Some(Err(error)) => {
            bail!("no pod is on node {node:?}, and cannot tell if that exists: {error}")
        }
    }
    Ok(())
}

/// Keeps each family of which any member has the labels. The API server reads the selector.
fn keep_labelled(
    api: &Api,
    namespace: Option<&str>,
    selector: &str,
    workloads: &[Workload],
    families: &mut Vec<Family>,
    report: &mut Report,
) -> Result<()> {
    let labelled = Snapshot::list(api, namespace, Filter::Labels(selector))?;
    let identities: HashSet<&Identity> =
        labelled.workloads.iter().map(|workload| &workload.origin.identity).collect();
    let is_labelled = |member: &usize| identities.contains(&workloads[*member].origin.identity);
    families.retain(|family| family.members.iter().any(is_labelled));
    if families.is_empty() {
        report.notes.push(format!("Nothing matches the selector {selector}.").into());
    }
    for error in labelled.errors {
        if report.errors.iter().all(|known| known.message != error) {
            report.errors.push(error.into());
        }
    }
    Ok(())
}

/// Gives the namespaces that are scanned though the installed policy is not asked about them. Those
/// that the policy in a file leaves out are not scanned.
pub fn apply_namespace_selector(
    session: &Session,
    families: &mut Vec<Family>,
    report: &mut Report,
) -> Result<BTreeSet<String>> {
    let Session { api, namespace_selector, settings_source, .. } = session;
    if namespace_selector.is_null() {
        return Ok(BTreeSet::new());
    }
    let mut written: LabelSelector = serde_json::from_value(namespace_selector.clone())
        .context("the policy's namespaceSelector is no label selector")?;
    if written.match_labels.take().is_some_and(|labels| !labels.is_empty()) {
        report.notes.push(
            "Kubewarden drops a namespaceSelector's matchLabels, and so does this scan."
                .to_owned()
                .into(),
        );
    }
    let selector = json!(written);
    // An unknown operator would match as if it were DoesNotExist, so it is refused first.
    Selector::try_from(written).context("the policy's namespaceSelector is invalid")?;

    let listing = api.list::<Namespace>(Resource::NAMESPACE, None, Filter::All);
    if let Some(error) = &listing.error {
        let note = format!("Cannot list namespaces ({error}), so they are selected only by name.");
        report.notes.push(note.into());
    }
    let metadata = listing.items.into_iter().map(|namespace| namespace.metadata);
    let labels: HashMap<String, Value> =
        metadata.filter_map(|metadata| Some((metadata.name?, json!(metadata.labels)))).collect();
    let is_selected = |name: &String| {
        let known = listing.error.is_none().then(|| labels.get(name).unwrap_or(&Value::Null));
        may_select(&selector, name, known)
    };
    let namespaces = families.iter().map(|family| &family.identity.namespace);
    let left_out: BTreeSet<String> =
        namespaces.filter(|name| !is_selected(name)).cloned().collect();
    if left_out.is_empty() || matches!(settings_source, SettingsSource::Installed(_)) {
        return Ok(left_out);
    }
    families.retain(|family| !left_out.contains(&family.identity.namespace));
    report
        .notes
        .push(format!("The policy's namespaceSelector leaves out {}.", some_of(left_out)).into());
    Ok(BTreeSet::new())
}
