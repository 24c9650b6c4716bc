//! Which of a pod's images cannot have come from a node's cache alone.

use serde_json::Value;

use crate::json::entries;

/// The images with the pull policy `Always`, as the pod names them.
pub fn always_pulled(pod: &Value) -> Vec<String> {
    let spec = &pod["spec"];
    let containers = entries(&spec["initContainers"]).chain(entries(&spec["containers"]));
    let volumes = entries(&spec["volumes"]).map(|volume| &volume["image"]);
    containers
        .map(|container| (&container["image"], &container["imagePullPolicy"]))
        .chain(volumes.map(|source| (&source["reference"], &source["pullPolicy"])))
        // The API server fills in the default policy, so a stored pod always has one.
        .filter(|(_, policy)| *policy == "Always")
        .filter_map(|(image, _)| Some(image.as_str()?.to_owned()))
        .collect()
}
