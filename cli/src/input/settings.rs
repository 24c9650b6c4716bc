//! `--settings`

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{
    Value, json,
    value::{RawValue, to_raw_value},
};

use super::{documents, place_of, read_text};
use crate::engine::Engine;

pub struct Settings {
    /// For an AdmissionReview, which is one call to one policy.
    pub as_given: Box<RawValue>,
    /// They ask what becomes of an object's pods, once both phases have had their turn.
    pub for_pods: Box<RawValue>,
}

impl Settings {
    pub fn read(path: Option<&Path>, engine: &Engine) -> Result<Self> {
        let mut settings = path.map_or(Ok(Value::Null), read_file)?;
        let as_given = to_raw_value(&settings)?;
        engine
            .validate_settings(as_given.get().as_bytes())
            .with_context(|| format!("{}bad settings", path.map(place_of).unwrap_or_default()))?;
        if !settings.is_object() {
            settings = json!({});
        }
        settings["phase"] = "both".into();
        settings["workloads"] = "enforce".into();
        let overrides = settings.get_mut("overrides").and_then(Value::as_array_mut);
        for layer in overrides.into_iter().flatten().filter_map(Value::as_object_mut) {
            layer.remove("workloads");
        }
        Ok(Settings { as_given, for_pods: to_raw_value(&settings)? })
    }
}

fn read_file(path: &Path) -> Result<Value> {
    let file = place_of(path);
    let text = read_text(path).map_err(|error| anyhow!("{file}{error}"))?;
    let mut read = Vec::new();
    documents::for_each(&text, &file, &mut |place, document| {
        read.push(document.map_err(|error| anyhow!("{place}{error}")));
    });
    let documents: Vec<Value> = read.into_iter().collect::<Result<_>>()?;
    let mut found: Vec<Value> = documents.iter().filter_map(settings_in).cloned().collect();
    // The mutating and the validating policy are one, but for their phase.
    if found.len() > 1 {
        found.iter_mut().filter_map(Value::as_object_mut).for_each(|one| _ = one.remove("phase"));
        found.dedup();
    }
    match (found.pop(), found.is_empty()) {
        (Some(settings), true) => Ok(settings),
        (Some(_), false) => bail!("{file}it holds several sets of settings that differ: keep one"),
        (None, _) if documents.is_empty() => Ok(Value::Null),
        (None, _) => bail!("{file}it holds neither settings nor a ClusterAdmissionPolicy"),
    }
}

fn settings_in(document: &Value) -> Option<&Value> {
    match document["kind"].as_str() {
        None => Some(document),
        Some("ClusterAdmissionPolicy" | "AdmissionPolicy") => Some(&document["spec"]["settings"]),
        Some(_) => None,
    }
}
