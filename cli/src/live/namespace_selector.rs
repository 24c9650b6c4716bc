//! The namespaces that the policy is not asked about.

use std::collections::HashMap;

use anyhow::{Context, Result};
use k8s_openapi::{api::core::v1::Namespace, apimachinery::pkg::apis::meta::v1::LabelSelector};
use kube::core::Selector;
use serde_json::{Value, json};

use super::api::{Api, Filter, Resource};
use crate::selector::may_select;

/// The default selects every namespace.
#[derive(Default)]
pub struct NamespaceSelector {
    selector: Value,
    /// The labels of each namespace. `None` if they may not be listed.
    labels: Option<HashMap<String, Value>>,
    pub notes: Vec<String>,
}

impl NamespaceSelector {
    /// `written` is a policy's `namespaceSelector`, or null.
    pub fn read(api: &Api, written: Value) -> Result<Self> {
        if written.is_null() {
            return Ok(NamespaceSelector::default());
        }
        let mut notes = Vec::new();
        let mut written: LabelSelector = serde_json::from_value(written)
            .context("the policy's namespaceSelector is no label selector")?;
        if written.match_labels.take().is_some_and(|labels| !labels.is_empty()) {
            notes.push(
                "Kubewarden drops a namespaceSelector's matchLabels, and so does podcreds."
                    .to_owned(),
            );
        }
        let selector = json!(written);
        // An unknown operator would match as if it were DoesNotExist, so it is refused first.
        Selector::try_from(written).context("the policy's namespaceSelector is invalid")?;

        let listing = api.list::<Namespace>(Resource::NAMESPACE, None, Filter::All);
        if let Some(error) = &listing.error {
            notes.push(format!(
                "Cannot list namespaces ({error}), so they are selected only by name."
            ));
        }
        let metadata = listing.items.into_iter().map(|namespace| namespace.metadata);
        let labels = metadata.filter_map(|metadata| Some((metadata.name?, json!(metadata.labels))));
        Ok(NamespaceSelector {
            selector,
            labels: listing.error.is_none().then(|| labels.collect()),
            notes,
        })
    }

    pub fn leaves_out(&self, namespace: &str) -> bool {
        let labels = self.labels.as_ref().map(|all| all.get(namespace).unwrap_or(&Value::Null));
        !may_select(&self.selector, namespace, labels)
    }
}
