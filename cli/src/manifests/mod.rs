//! Reading files, folders and standard input as kubectl does, within limits.

pub mod documents;
pub mod files;
pub mod limits;
pub mod makers;
pub mod settings;
pub mod sources;
mod text;
mod yaml;

pub use self::{
    files::pattern,
    text::{STANDARD_INPUT, place_of},
};

/// One document of JSON or YAML. There is no error, since that might quote it.
#[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
pub fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let text = str::from_utf8(bytes).ok()?;
    let as_yaml = || yaml::to_json(text, &mut limits::Budget::default()).ok()?;
    serde_json::from_str(text).ok().or_else(|| serde_json::from_str(&as_yaml()?.text).ok())
}
