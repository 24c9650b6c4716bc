//! The policy that is asked: where it runs, and with which settings.

use anyhow::{Context, Result};
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::Engine;
use crate::report::Place;

pub struct Policy {
    pub engine: Engine,
    /// These settings are for an AdmissionReview, which is one call to one policy.
    pub as_given: Box<RawValue>,
    /// They ask what becomes of an object's pods on a first install, once both phases have had
    /// their turn.
    pub for_pods: Box<RawValue>,
}

impl Policy {
    /// `file` is where the settings come from.
    pub fn new(engine: Engine, mut settings: Value, file: &Place) -> Result<Self> {
        let as_given = to_raw_value(&settings)?;
        engine
            .validate_settings(as_given.get().as_bytes())
            .with_context(|| format!("{file}bad settings"))?;
        if !settings.is_object() {
            settings = json!({});
        }
        settings["phase"] = "both".into();
        settings["workloads"] = "enforce".into();
        // Without it, the policy enforces on pods. An older module would refuse the key.
        settings.as_object_mut().into_iter().for_each(|top| _ = top.remove("enforceOn"));
        let overrides = settings.get_mut("overrides").and_then(Value::as_array_mut);
        for layer in overrides.into_iter().flatten().filter_map(Value::as_object_mut) {
            layer.remove("workloads");
            layer.remove("enforceOn");
        }
        Ok(Policy { engine, as_given, for_pods: to_raw_value(&settings)? })
    }
}
