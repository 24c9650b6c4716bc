//! A cluster in memory.

use std::{
    cell::RefCell,
    time::{Duration, SystemTime},
};

use anyhow::{Result, bail};
use pod_credentials_policy::{Host, Query, is_object_name};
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
    fn get(&self, query: Query) -> Result<Vec<u8>> {
        // Kubewarden puts the name into a URL as it is.
        assert!(is_object_name(query.name), "{:?} was looked up", query.name);
        let found = self.objects.iter().find(|object| {
            object["kind"] == query.kind.name() && object["metadata"]["name"] == query.name
        });
        found.map(|object| object.to_string().into_bytes()).ok_or_else(|| query.not_found())
    }

    fn find_manifest(&self, image: &str) -> Result<()> {
        self.asked_images.borrow_mut().push(image.to_owned());
        if !image.ends_with(":1") {
            bail!("Registry error: envelope: OCI API errors: [OCI API error: manifest unknown]");
        }
        Ok(())
    }

    fn may_read_pods(&self, _user: &str, _verb: &str, _namespace: &str) -> Result<bool> {
        Ok(true)
    }

    fn list_pods(&self, _namespace: &str, _fields: &[String]) -> Result<Vec<u8>> {
        let pods: Vec<&Value> = self.objects.iter().filter(|one| one["kind"] == "Pod").collect();
        Ok(json!({"kind": "PodList", "items": pods}).to_string().into_bytes())
    }

    fn get_namespace(&self, name: &str) -> Result<Vec<u8>> {
        Ok(json!({"kind": "Namespace", "metadata": {"name": name}}).to_string().into_bytes())
    }

    /// Both clocks stand still, so that an input always gives the same result.
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000)
    }

    fn log(&self, entry: &[u8]) {
        assert!(serde_json::from_slice::<Value>(entry).unwrap().is_object());
    }
}
