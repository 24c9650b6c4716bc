//! The warnings among a cluster's events. A namespace's are read when one is first wanted.

use std::{collections::HashMap, sync::Arc};

use k8s_openapi::{
    api::core::v1::Event, apimachinery::pkg::apis::meta::v1::ObjectMeta, jiff::Timestamp,
};

use crate::{
    live::api::{Api, Error, Filter, Resource},
    threads::Memo,
};

/// The API server cuts a `generateName` to this length, and adds five characters.
const LONGEST_STEM: usize = 58;
const RANDOM_END: usize = 5;

pub struct Events<'a> {
    api: &'a Api,
    namespaces: Memo<String, Arc<Namespace>>,
}

struct Namespace {
    by_uid: HashMap<String, Vec<Warning>>,
    /// Those of pods, by the pod's name without its random end.
    by_stem: HashMap<String, Vec<Warning>>,
    error: Option<Error>,
}

#[derive(Clone)]
pub struct Warning {
    /// The name of the object that it is about.
    pub name: String,
    /// Such as `spec.containers{app}`. It is empty if the event is about the whole object.
    pub field_path: String,
    pub reason: String,
    pub message: String,
    pub last_seen: Option<Timestamp>,
}

impl Warning {
    /// Such an event lists the volumes, but not what is wrong with them.
    pub fn is_a_mount_timeout(&self) -> bool {
        self.message.starts_with("Unable to attach or mount volumes")
    }

    pub fn is_about(&self, container: &str) -> bool {
        self.field_path.is_empty() || self.field_path.ends_with(&format!("{{{container}}}"))
    }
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

    /// Those of a Job's pods, which may be gone.
    pub(super) fn of_its_pods(&self, job: &ObjectMeta) -> Vec<Warning> {
        let (Some(name), Some(job_name)) = (&job.namespace, &job.name) else { return Vec::new() };
        let namespace = self.namespaces.get(name, || Arc::new(self.read(name)));
        let created = job.creation_timestamp.as_ref().map(|time| time.0);
        // A pod of an indexed Job has its index before the random end.
        let stems = [format!("{job_name}-"), format!("{job_name}-0-")];
        let cut = stems.iter().map(|stem| &stem[..stem.floor_char_boundary(LONGEST_STEM)]);
        let warnings = cut.filter_map(|stem| namespace.by_stem.get(stem)).flatten();
        warnings.filter(|warning| warning.last_seen >= created).cloned().collect()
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
        let [mut by_uid, mut by_stem]: [HashMap<String, Vec<Warning>>; 2] = Default::default();
        for event in listing.items {
            let precise = event.series.and_then(|series| series.last_observed_time);
            let precise = precise.or(event.event_time).map(|time| time.0);
            let object = event.involved_object;
            let warning = Warning {
                name: object.name.unwrap_or_default(),
                field_path: object.field_path.unwrap_or_default(),
                reason: event.reason.unwrap_or_default(),
                message: event.message.unwrap_or_default(),
                last_seen: event.last_timestamp.map(|time| time.0).or(precise),
            };
            let stem = warning.name.get(..warning.name.len().saturating_sub(RANDOM_END));
            if let Some(stem) = stem.filter(|_| object.kind.as_deref() == Some("Pod")) {
                by_stem.entry(stem.to_owned()).or_default().push(warning.clone());
            }
            by_uid.entry(object.uid.unwrap_or_default()).or_default().push(warning);
        }
        Namespace { by_uid, by_stem, error: listing.error }
    }
}
