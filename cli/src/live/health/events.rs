//! The warnings among a cluster's events. A namespace's are read when one is first wanted.

use std::{collections::HashMap, sync::Arc};

use k8s_openapi::{
    api::core::v1::Event, apimachinery::pkg::apis::meta::v1::ObjectMeta, jiff::Timestamp,
};

use crate::{
    live::api::{Api, Error, Filter, Resource},
    threads::Memo,
};

pub struct Events<'a> {
    api: &'a Api,
    namespaces: Memo<String, Arc<Namespace>>,
}

struct Namespace {
    by_uid: HashMap<String, Vec<Warning>>,
    error: Option<Error>,
}

#[derive(Clone)]
pub struct Warning {
    pub reason: String,
    pub message: String,
    pub last_seen: Option<Timestamp>,
}

impl<'a> Events<'a> {
    pub fn new(api: &'a Api) -> Self {
        Events { api, namespaces: Memo::default() }
    }

    pub(super) fn newest(
        &self,
        object: &ObjectMeta,
        is_wanted: impl Fn(&Warning) -> bool,
    ) -> Option<Warning> {
        let name = object.namespace.as_ref()?;
        let namespace = self.namespaces.get(name, || Arc::new(self.read(name)));
        let warnings = namespace.by_uid.get(object.uid.as_ref()?)?.iter();
        warnings.filter(|one| is_wanted(one)).max_by_key(|one| one.last_seen).cloned()
    }

    /// Tells the user if events that were wanted could not be read.
    pub fn note(&self) -> Option<String> {
        let namespaces = self.namespaces.entries().into_iter();
        let error = namespaces.filter_map(|(_, namespace)| namespace.error.clone()).min()?;
        Some(format!("Cannot list events ({error}), so the reason why a pod waits may be lacking."))
    }

    fn read(&self, namespace: &str) -> Namespace {
        let filter = Filter::Fields("type=Warning");
        let listing = self.api.list::<Event>(Resource::EVENT, Some(namespace), filter);
        let mut by_uid: HashMap<String, Vec<Warning>> = HashMap::new();
        for event in listing.items {
            let precise = event.series.and_then(|series| series.last_observed_time);
            let precise = precise.or(event.event_time).map(|time| time.0);
            by_uid.entry(event.involved_object.uid.unwrap_or_default()).or_default().push(
                Warning {
                    reason: event.reason.unwrap_or_default(),
                    message: event.message.unwrap_or_default(),
                    last_seen: event.last_timestamp.map(|time| time.0).or(precise),
                },
            );
        }
        Namespace { by_uid, error: listing.error }
    }
}
