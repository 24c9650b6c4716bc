//! What a scan takes, and what it leaves out.

use std::collections::HashSet;

use anyhow::{Result, bail};

use crate::{
    inventory::{OwnerTree, Workload},
    live::{
        api::{Api, Filter, Resource},
        assess::{ClusterView, Reach},
        session::{Session, SettingsSource},
        snapshot::{OldRevisions, Snapshot, scope_in_words},
    },
    report::{Identity, Report},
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
    /// What cannot be listed goes into the report.
    pub fn load<'a>(&self, session: &'a Session, report: &mut Report) -> Result<ClusterView<'a>> {
        let (api, mut all) = (&session.api, Vec::new());
        let named = self.namespaces.iter().map(|name| Some(name.as_str()));
        for namespace in named.chain(self.namespaces.is_empty().then_some(None)) {
            let Snapshot { workloads, errors } =
                Snapshot::take(api, namespace, OldRevisions::Dropped)?;
            if workloads.is_empty() && errors.is_empty() {
                let note = format!("There is no pod or workload in {}.", scope_in_words(namespace));
                report.notes.push(note.into());
            }
            report.errors.extend(errors.into_iter().map(Into::into));
            if all.is_empty() { all = workloads } else { all.extend(workloads) }
        }
        let mut trees = OwnerTree::gather(&mut all);
        if let Some(node) = &self.node {
            keep_on_the_node(api, node, &all, &mut trees, report)?;
        }
        if let Some(selector) = &self.labels {
            let namespace = self.namespaces.first().map(String::as_str);
            keep_labelled(api, namespace, selector, &all, &mut trees, report)?;
        }
        let listed = trees.len();
        if session.settings_source == SettingsSource::Given {
            keep_what_the_policy_selects(session, &mut trees, report);
        }
        let is_the_whole_cluster = self.namespaces.is_empty()
            && self.labels.is_none()
            && self.node.is_none()
            && trees.len() == listed;
        let reach = match (self.is_a_watchers, is_the_whole_cluster) {
            (true, _) => Reach::Nothing,
            (false, true) => Reach::Related,
            (false, false) => Reach::RelatedAndOtherPods,
        };
        ClusterView::load(session, all, trees, reach)
    }
}

/// The namespaces that the installed policy leaves out are scanned, but not those that a file does.
fn keep_what_the_policy_selects(
    session: &Session,
    trees: &mut Vec<OwnerTree>,
    report: &mut Report,
) {
    let left_out = session.left_out_among(trees);
    trees.retain(|tree| !left_out.contains(&tree.identity.namespace));
    if !left_out.is_empty() {
        let note = format!("The policy's namespaceSelector leaves out {}.", some_of(left_out));
        report.notes.push(note.into());
    }
}

fn keep_on_the_node(
    api: &Api,
    node: &str,
    workloads: &[Workload],
    trees: &mut Vec<OwnerTree>,
    report: &mut Report,
) -> Result<()> {
    let is_there = |member: &Workload| {
        member.is_a_pod() && !member.is_past && member.at("/spec/nodeName") == node
    };
    trees.retain(|tree| tree.among(workloads).any(is_there));
    // A misspelt name must not pass for a node that is safe to drain.
    match trees.is_empty().then(|| api.get(NODE, None, node)) {
        None => {}
        Some(Ok(Some(_))) => report.notes.push(format!("No pod is on node {node:?}.").into()),
        Some(Ok(None)) => bail!("node {node:?} does not exist"),
        Some(Err(error)) => {
            bail!("no pod is on node {node:?}, and cannot tell if that exists: {error}")
        }
    }
    Ok(())
}

/// Keeps each tree of which any member has the labels. The API server reads the selector.
fn keep_labelled(
    api: &Api,
    namespace: Option<&str>,
    selector: &str,
    workloads: &[Workload],
    trees: &mut Vec<OwnerTree>,
    report: &mut Report,
) -> Result<()> {
    let labelled = Snapshot::list(api, namespace, Filter::Labels(selector), OldRevisions::Dropped)?;
    let identities: HashSet<&Identity> =
        labelled.workloads.iter().map(|workload| &workload.origin.identity).collect();
    let is_labelled = |member: &usize| identities.contains(&workloads[*member].origin.identity);
    trees.retain(|tree| tree.members.iter().any(is_labelled));
    if trees.is_empty() {
        report.notes.push(format!("Nothing matches the selector {selector}.").into());
    }
    for error in labelled.errors {
        if report.errors.iter().all(|known| known.message != error) {
            report.errors.push(error.into());
        }
    }
    Ok(())
}
