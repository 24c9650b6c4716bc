//! `podcreds` against an API server and registries on the loopback interface. It fails if a goal
//! is missed.

mod deployments;
mod large_cluster;
mod latency;
mod measure;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/live/servers/mod.rs"]
mod servers;
mod watch;

use std::{env, process::ExitCode};

use anyhow::Result;

fn main() -> Result<ExitCode> {
    if let [_, mode, program, arguments @ ..] = &Vec::from_iter(env::args())[..]
        && mode == measure::FLAG
    {
        return measure::as_the_parent(program, arguments).map(|()| ExitCode::SUCCESS);
    }
    let goals =
        [latency::many_secrets()?, latency::many_replicas()?, large_cluster::run()?, watch::run()?];
    Ok(if goals.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
