//! The policy from outside: natively, as the module, and against a real kubelet.

mod bad_input;
mod generate;
mod host;
mod kubelet;
mod meter;
mod packaging;
mod properties;
mod scenario;
mod scenarios;
mod settings;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use podcreds::engine::Engine;

static MODULE: LazyLock<Engine> = LazyLock::new(|| {
    Engine::load(&in_project("policy.wasm")).expect("`make test` builds the module first")
});

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_project(path)).expect(path)
}
