//! `podcreds why`

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use super::{diagnose, text::write_diagnosis};
use crate::{
    live::{
        assess::State,
        commands::target::Target,
        session::{Format, GivenSettings, Session, conclude, registries},
    },
    options::{Connection, Pulling, WOULD_FAIL},
};

const AFTER_HELP: &str = "\
Examples:
  podcreds why deploy/web -n shop --pull
  podcreds why kustomization/apps -n flux-system

Exit codes:
  0  it is healthy, or is starting
  1  it is in trouble, or would not start again
  2  there is no such object, or something could not be read";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Why {
    /// A pod, a workload or any other object, such as deploy/web. A Helm release is helm/NAME
    #[arg(required = true, num_args = 1..=2, value_name = "KIND/NAME")]
    target: Vec<String>,
    #[command(flatten)]
    pulling: Pulling,
    /// The policy's settings, or a ClusterAdmissionPolicy that holds them [default: the installed policy's]
    #[arg(short, long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// The form of the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    connection: Connection,
}

impl Why {
    pub fn run(self) -> Result<ExitCode> {
        let target = Target::parse(&self.target, "pod")?;
        let (given, registries) =
            (GivenSettings::read(self.settings.as_deref(), None)?, registries(&self.pulling)?);
        let mut session = Session::open(&self.connection, given)?;
        session.registries = registries;
        let diagnosis = diagnose(&session, &target)?;
        self.output.print(&diagnosis, write_diagnosis)?;
        let is_well = matches!(diagnosis.state, State::Healthy | State::Starting);
        Ok(conclude(&diagnosis.errors, if is_well { ExitCode::SUCCESS } else { WOULD_FAIL.into() }))
    }
}
