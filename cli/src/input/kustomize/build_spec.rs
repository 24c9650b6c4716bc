//! What is to be built.

use std::path::PathBuf;

use serde_json::{Map, Value};

/// All its paths are real.
#[derive(Clone, Default)]
pub struct BuildSpec {
    pub folder: PathBuf,
    /// The folder itself if it has a kustomization, and otherwise files in it.
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// Fields of a kustomization that name no path, such as `namespace`.
    pub changes: Map<String, Value>,
}
