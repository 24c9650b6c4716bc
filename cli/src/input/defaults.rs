//! `.podcreds.yaml`, which holds a repository's options for `check`.
//!
//! It comes with the input, so it has no key that uses the network or runs anything.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{
    documents,
    limits::Budget,
    paths::{git_root, working_folder},
    text,
};
use crate::json::{entries, fields};

const FILE: &str = ".podcreds.yaml";
const KEYS: &str = "settings, namespace, assume, exclude and failOn";

#[derive(Default)]
pub struct Defaults {
    /// The file's path from the working folder. It is empty if there is no such file.
    pub file: PathBuf,
    /// The working folder, from the file's.
    pub working_folder: PathBuf,
    pub settings: Option<Settings>,
    pub namespace: Option<String>,
    pub assume: Vec<String>,
    pub exclude: Vec<String>,
    pub fail_on: Option<String>,
}

pub enum Settings {
    File(PathBuf),
    Given(Value),
}

impl Defaults {
    /// Those of the working folder, or of the nearest one above it in the same git repository.
    pub fn read() -> Result<Self> {
        let here = working_folder().unwrap_or_default();
        let root = git_root(&here).unwrap_or(&here);
        let mut folders = here.ancestors().take_while(|folder| folder.starts_with(root));
        let Some(folder) = folders.find(|folder| folder.join(FILE).is_file()) else {
            return Ok(Defaults::default());
        };
        let file = pathdiff::diff_paths(folder.join(FILE), &here).unwrap_or(FILE.into());
        let name = file.display().to_string();
        let text = text::read(&file, &mut Budget::default()).context(name.clone())?;
        let documents = documents::whole(&text, &text::place_of(&file));
        let empty = Defaults {
            file,
            working_folder: here.strip_prefix(folder)?.to_owned(),
            ..Defaults::default()
        };
        match &documents.map_err(|problem| anyhow!("{problem}"))?[..] {
            [] => Ok(empty),
            [map @ Value::Object(_)] => Defaults::filled(empty, map).context(name),
            _ => bail!("{name}: it must hold one map, of {KEYS}"),
        }
    }

    fn filled(mut defaults: Self, map: &Value) -> Result<Self> {
        let folder = Path::new(".").join(defaults.file.parent().unwrap_or(&defaults.file));
        for (key, value) in fields(map) {
            match (key, value) {
                ("settings" | "namespace" | "failOn", Value::Null) => {}
                ("settings", Value::String(path)) if folder.join(path).is_file() => {
                    defaults.settings = Some(Settings::File(folder.join(path)));
                }
                ("settings", Value::String(path)) => bail!("settings: there is no file {path:?}"),
                ("settings", given) => defaults.settings = Some(Settings::Given(given.clone())),
                ("namespace", Value::String(name)) => defaults.namespace = Some(name.clone()),
                ("namespace", _) => bail!("namespace: it must be text, in quotes"),
                ("assume", list) => defaults.assume = globs(key, list)?,
                ("exclude", list) => defaults.exclude = globs(key, list)?,
                ("failOn", level) => {
                    defaults.fail_on = Some(level.as_str().unwrap_or_default().to_owned());
                }
                _ => bail!("unknown key {key:?}: it takes {KEYS}"),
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
