//! Inside scripts/cluster, where every registry's name leads to the test cluster's own.

mod api_server;
mod bearer_registry;
mod in_a_pod;
mod kubelet;
mod lived_in;
mod night;
mod wordings;

use std::{
    env,
    path::PathBuf,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    live::machine::{self, stream},
    run::{Run, finish},
};

const PATIENCE: Duration = Duration::from_secs(120);

fn folder() -> PathBuf {
    env::var_os("TEST_CLUSTER").expect("run this inside scripts/cluster").into()
}

fn inside(program: &str, call: &str) -> Command {
    assert!(folder().is_dir());
    let mut command = Command::new(program);
    command.args(call.split(' '));
    command
}

fn podcreds_command(call: &str) -> Command {
    inside(env!("CARGO_BIN_EXE_podcreds"), call)
}

fn podcreds(call: &str, input: &str) -> Run {
    machine::podcreds(&mut podcreds_command(call), input)
}

#[track_caller]
fn kubectl(call: &str, input: &[Value]) -> String {
    let run = finish(&mut inside("kubectl", call), stream(input));
    run.exits(0);
    run.out
}

fn list(call: &str) -> Vec<Value> {
    let mut list: Value =
        serde_json::from_str(&kubectl(&format!("get -ojson {call}"), &[])).unwrap();
    serde_json::from_value(list["items"].take()).unwrap()
}

/// Polls until there is a result. The error says what is still awaited.
#[track_caller]
fn wait_for<T>(attempt: impl Fn() -> Result<T, String>) -> T {
    let started = Instant::now();
    loop {
        match attempt() {
            Ok(result) => return result,
            Err(awaited) => assert!(started.elapsed() < PATIENCE, "gave up: {awaited}"),
        }
        thread::sleep(Duration::from_secs(1));
    }
}

/// They are deleted with all that they hold, even if the test fails.
struct Namespaces(&'static str);

impl Namespaces {
    fn create(names: &'static str) -> Self {
        for name in names.split(' ') {
            kubectl(&format!("create namespace {name}"), &[]);
            kubectl(&format!("-n {name} wait --for=create serviceaccount/default"), &[]);
        }
        Namespaces(names)
    }
}

impl Drop for Namespaces {
    fn drop(&mut self) {
        finish(&mut inside("kubectl", &format!("delete namespace --timeout=120s {}", self.0)), "");
    }
}
