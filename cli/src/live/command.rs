//! The commands that need a running cluster.

use std::process::ExitCode;

use anyhow::Result;

use super::{init, scan, uses, why};
use crate::options::EXAMPLES;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge what is in a cluster now
    #[command(after_help = EXAMPLES)]
    Scan(scan::command::Scan),
    /// Say why a pod or workload is stuck
    Why(why::command::Why),
    /// List who uses a Secret or a ServiceAccount
    Uses(uses::command::Uses),
    /// Print first settings for a cluster, from what runs in it
    Init(init::command::Init),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Command::Scan(scan) => scan.run(),
            Command::Why(why) => why.run(),
            Command::Uses(uses) => uses.run(),
            Command::Init(init) => init.run(),
        }
    }
}
