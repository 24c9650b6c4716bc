//! `.podcreds.yaml`, which holds a repository's options for `check`.
//!
//! It comes with the input, so it has no key that uses the network or runs anything.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{documents, limits::Budget, text};
use crate::json::{entries, fields};

pub const FILE: &str = ".podcreds.yaml";

#[derive(Default)]
pub struct Defaults {
    pub settings: Option<Settings>,
    pub assume: Vec<String>,
    pub exclude: Vec<String>,
    pub fail_on: Option<String>,
}

pub enum Settings {
    File(PathBuf),
    Given(Value),
}

impl Defaults {
    /// Those of the working folder.
    pub fn read() -> Result<Self> {
        let path = Path::new(FILE);
        if !path.is_file() {
            return Ok(Defaults::default());
        }
        let text = text::read(path, &mut Budget::default()).context(FILE)?;
        let documents = documents::whole(&text, &text::place_of(path));
        match &documents.map_err(|problem| anyhow!("{problem}"))?[..] {
            [] => Ok(Defaults::default()),
            [map @ Value::Object(_)] => Defaults::of(map).context(FILE),
            _ => bail!("{FILE}: it must hold one map, of settings, assume, exclude and failOn"),
        }
    }

    fn of(map: &Value) -> Result<Self> {
        let mut defaults = Defaults::default();
        for (key, value) in fields(map) {
            match (key, value) {
                ("settings" | "failOn", Value::Null) => {}
                ("settings", Value::String(path)) if Path::new(path).is_file() => {
                    defaults.settings = Some(Settings::File(Path::new(".").join(path)));
                }
                ("settings", Value::String(path)) => bail!("settings: there is no file {path:?}"),
                ("settings", given) => defaults.settings = Some(Settings::Given(given.clone())),
                ("assume", list) => defaults.assume = globs(key, list)?,
                ("exclude", list) => defaults.exclude = globs(key, list)?,
                ("failOn", level) => {
                    defaults.fail_on = Some(level.as_str().unwrap_or_default().to_owned());
                }
                _ => bail!("unknown key {key:?}: it takes settings, assume, exclude and failOn"),
            }
        }
        Ok(defaults)
    }
}

/// One may stand alone.
fn globs(key: &str, value: &Value) -> Result<Vec<String>> {
    let all = match value {
        Value::Array(_) | Value::Null => entries(value).collect(),
        single => vec![single],
    };
    let texts = all.into_iter().map(|one| one.as_str().map(str::to_owned));
    texts
        .collect::<Option<_>>()
        .with_context(|| format!("{key}: each entry must be text, in quotes"))
}
