//! Having Helm render a chart of the repository, without a network and without plugins.

mod chart;
mod render;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::{
    chart::Chart,
    render::{Render, render},
};
use crate::input::{
    documents,
    limits::{Budget, DEEPEST_NESTING},
    text,
};

/// A chart with the values that it is installed with. Its paths are real.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Release {
    /// `None` if the chart is not in the repository.
    pub chart: Option<PathBuf>,
    pub name: String,
    pub namespace: Option<String>,
    /// Each of these three overrides those before it.
    pub value_files: Vec<PathBuf>,
    pub values: Value,
    pub parameters: Vec<Parameter>,
    /// Some values, or a step after Helm, cannot be had here.
    pub lacks_input: bool,
    /// Another cluster than the one that asks for the release.
    pub cluster: Option<String>,
    pub is_of_argo_cd: bool,
}

/// What `--set` takes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub name: String,
    pub value: String,
    pub is_text: bool,
}

impl Release {
    /// The chart's own values, with those of the files and the inline ones over them.
    pub fn merged_values(&self) -> Value {
        let own = self.chart.iter().map(|chart| chart.join("values.yaml"));
        let layers = own.chain(self.value_files.iter().cloned()).map(|file| values_in(&file));
        let mut merged = Value::Null;
        layers
            .chain([self.values.clone()])
            .filter(Value::is_object)
            .for_each(|layer| merge(&mut merged, layer));
        for Parameter { name, value, .. } in
            self.parameters.iter().filter(|one| !one.name.contains(['[', '\\']))
        {
            let steps = name.rsplit('.').take(DEEPEST_NESTING);
            merge(
                &mut merged,
                steps.fold(Value::from(&**value), |inner, step| Value::from_iter([(step, inner)])),
            );
        }
        merged
    }
}

/// Null if the file cannot be read, which Helm will say.
fn values_in(file: &Path) -> Value {
    let text = if file.is_file() { text::read(file, &mut Budget::default()).ok() } else { None };
    let documents = text.and_then(|text| documents::whole(&text, &text::place_of(file)).ok());
    documents.into_iter().flatten().next().unwrap_or_default()
}

fn merge(values: &mut Value, layer: Value) {
    match (values, layer) {
        (Value::Object(values), Value::Object(layer)) => {
            layer
                .into_iter()
                .for_each(|(key, value)| merge(values.entry(key).or_insert(Value::Null), value));
        }
        (values, layer) => *values = layer,
    }
}
