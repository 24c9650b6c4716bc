//! `podcreds status`

use std::{
    io::{self, Write},
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::Install;
use crate::{
    live::session::{Format, connect},
    options::{Connection, WOULD_FAIL},
};

const PAUSE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  podcreds status
  helm upgrade ... && podcreds status --wait 5m

Exit codes:
  0  every policy is in force with its current settings
  1  one is not, or none is installed
  2  the call is wrong, or something could not be read")]
pub struct Status {
    /// Wait this long for a change to hold, such as 5m. A cause that will not pass ends the wait
    #[arg(long, value_name = "DURATION", default_value = "0s", value_parser = humantime::parse_duration)]
    wait: Duration,
    /// The form of the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    connection: Connection,
}

impl Status {
    pub fn run(self) -> Result<ExitCode> {
        let (api, started) = (connect(&self.connection)?, Instant::now());
        let namespace = self.connection.namespace.as_deref();
        let mut install = Install::read(&api, namespace)?;
        while install.is_on_its_way() && started.elapsed() < self.wait {
            thread::sleep(PAUSE);
            install = Install::read(&api, namespace)?;
        }
        self.output.print(&install, write_install)?;
        Ok(if install.in_force { ExitCode::SUCCESS } else { ExitCode::from(WOULD_FAIL) })
    }
}

fn write_install(out: &mut dyn Write, install: &Install) -> io::Result<()> {
    if install.policies.is_empty() {
        return writeln!(out, "The policy is not installed.");
    }
    let mut last_cause = None;
    for policy in &install.policies {
        let name = policy.name.escape_debug();
        match policy.cause.as_ref().map(|cause| &cause.message) {
            None => writeln!(out, "{name} is in force with its current settings.")?,
            cause if cause == last_cause => writeln!(out, "{name} is not in force either.")?,
            Some(cause) => {
                writeln!(out, "{name} is not in force with its current settings. {cause}")?;
                last_cause = Some(cause);
            }
        }
    }
    Ok(())
}
