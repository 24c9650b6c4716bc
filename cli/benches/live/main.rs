//! `podcreds` against an API server and registries on the loopback interface. It fails if a goal
//! is missed.

mod client;
mod deployments;
mod large_cluster;
mod latency;
#[path = "../measure.rs"]
mod measure;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/live/servers/mod.rs"]
mod servers;
mod watch;

use std::process::ExitCode;

use anyhow::Result;

fn main() -> Result<ExitCode> {
    if measure::acts_as_the_parent()? {
        return Ok(ExitCode::SUCCESS);
    }
    let goals =
        [latency::many_secrets()?, latency::many_replicas()?, large_cluster::run()?, watch::run()?];
    Ok(if goals.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
