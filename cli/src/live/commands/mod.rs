//! The commands that need a running cluster.

pub mod changed_secrets;
mod init;
mod scan;
mod status;
mod target;
mod uses;
mod watch;
mod why;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say which workloads of a cluster are broken, or would not start again
    Scan(scan::command::Scan),
    /// Scan again and again, and serve the results as metrics for Prometheus
    Watch(watch::command::Watch),
    /// Say why a pod or workload is stuck
    Why(why::command::Why),
    /// List who uses a Secret, a ServiceAccount or a registry
    Uses(uses::command::Uses),
    /// Print first settings for a cluster, from what runs in it
    Init(init::command::Init),
    /// Say whether the installed policy is in force with its current settings, or why not
    Status(status::command::Status),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Scan(scan) => scan.run(),
            Command::Watch(watch) => watch.run(),
            Command::Why(why) => why.run(),
            Command::Uses(uses) => uses.run(),
            Command::Init(init) => init.run(),
            Command::Status(status) => status.run(),
        }
    }
}
