//! The policy from outside: natively, as the module, and against a real kubelet.

mod bad_input;
mod clients;
mod cost;
mod data;
mod engine;
mod generate;
mod host;
mod kubelet;
mod meter;
mod properties;
#[allow(dead_code, reason = "the test `scenarios` uses the rest")]
mod scenario;
mod settings;
mod structure;

use std::{
    fs,
    path::{Path, PathBuf},
};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_project(path)).expect(path)
}
