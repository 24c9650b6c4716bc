//! A cluster in memory.

use std::{
    cell::RefCell,
    time::{Duration, SystemTime},
};

use pod_credentials_policy::{Answer, Cause, Host, Listed, Query, is_object_name};
use serde_json::{Value, json};

#[derive(Default)]
pub struct Cluster {
    pub objects: Vec<Value>,
    /// The images that a registry was asked about.
    pub asked_images: RefCell<Vec<String>>,
}

impl Cluster {
    pub fn with(objects: Vec<Value>) -> Self {
        Cluster { objects, ..Cluster::default() }
    }
}

impl Host for Cluster {
    fn look_up(&self, query: Query) -> Answer {
        // Kubewarden puts the name into a URL as it is.
        assert!(is_object_name(query.name), "{:?} was looked up", query.name);
        let found = self.objects.iter().find(|object| {
            object["kind"] == query.kind.name() && object["metadata"]["name"] == query.name
        });
        found.map_or(Answer::Missing, |object| Answer::Found(object.to_string().into_bytes()))
    }

    fn find_manifest(&self, image: &str) -> Answer {
        self.asked_images.borrow_mut().push(image.to_owned());
        if image.ends_with(":1") { Answer::Found(Vec::new()) } else { Answer::Missing }
    }

    fn may_read(
        &self,
        _listed: Listed,
        _user: &str,
        _verb: &str,
        _namespace: &str,
    ) -> Result<bool, Cause> {
        Ok(true)
    }

    fn list(&self, _listed: Listed, _namespace: &str, _fields: &[String]) -> Answer {
        let pods: Vec<&Value> = self.objects.iter().filter(|one| one["kind"] == "Pod").collect();
        Answer::Found(json!({"kind": "PodList", "items": pods}).to_string().into_bytes())
    }

    fn get_namespace(&self, name: &str) -> Answer {
        Answer::Found(
            json!({"kind": "Namespace", "metadata": {"name": name}}).to_string().into_bytes(),
        )
    }

    /// It stands still, so that an input always gives the same result.
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000)
    }

    fn log(&self, entry: &[u8]) {
        assert!(serde_json::from_slice::<Value>(entry).unwrap().is_object());
    }
}
