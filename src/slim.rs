//! Keeping of a Secret only what the checks need.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::kubernetes::{docker_config::CONFIG_KEYS, value::Shape};

/// No check reads more of an annotation than that it is there, or a short word.
const LONGEST_ANNOTATION: usize = 256;

/// A Secret's JSON, made small, that every check judges as it does the whole. A pull Secret keeps its
/// config; every other value is replaced. What is not a JSON object is returned as it is.
pub fn slim_secret(json: &[u8]) -> Vec<u8> {
    let Ok(mut secret @ Value::Object(_)) = serde_json::from_slice(json) else {
        return json.to_vec();
    };
    let config_key =
        CONFIG_KEYS.iter().find(|(r#type, _)| secret["type"] == *r#type).map(|(_, key)| *key);
    for (key, value) in members(&mut secret, "/data") {
        let decoded = value.as_str().and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
        if let Some(decoded) = decoded.filter(|bytes| !bytes.is_empty() && config_key != Some(key))
        {
            *value = BASE64_STANDARD.encode(Shape::of(&decoded).stand_in()).into();
        }
    }
    for (_, value) in members(&mut secret, "/metadata/annotations") {
        if value.as_str().is_some_and(|text| text.len() > LONGEST_ANNOTATION) {
            *value = "".into();
        }
    }
    if let Some(Value::Object(metadata)) = secret.get_mut("metadata") {
        // Only these tell when each value was last written.
        if let Some(Value::Array(writers)) = metadata.get_mut("managedFields") {
            *writers = writers.iter().filter_map(time_and_keys).collect();
        }
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
    }
    secret.to_string().into_bytes()
}

/// `None` for an entry of `managedFields` that has written no data.
fn time_and_keys(writer: &Value) -> Option<Value> {
    let written = ["f:data", "f:stringData"].map(|field| writer["fieldsV1"][field].as_object());
    let fields = written.iter().flatten().flat_map(|fields| fields.keys());
    let keys: Vec<&str> = fields.filter_map(|field| field.strip_prefix("f:")).collect();
    written.iter().any(Option::is_some).then(|| json!({"time": writer["time"], "keys": keys}))
}

fn members<'a>(
    object: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    object.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flatten()
}
