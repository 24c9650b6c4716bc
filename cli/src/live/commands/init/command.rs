//! `podcreds init`

use std::process::ExitCode;

use anyhow::Result;

use super::{propose, text};
use crate::{
    live::session::{Session, conclude, registries},
    options::{Connection, Pulling},
    report::output,
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  podcreds init -A --pull > settings.yaml")]
pub struct Init {
    /// Read every namespace, but for Kubernetes' and Kubewarden's own
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Ask the registries which images anyone may pull. No credentials are sent
    #[arg(long)]
    pull: bool,
    #[command(flatten)]
    connection: Connection,
}

impl Init {
    pub fn run(self) -> Result<ExitCode> {
        let session = Session::with_default_settings(&self.connection)?;
        // The session gets none, since assessing a workload would send its credentials.
        let registries = registries(&Pulling { pull: self.pull, node_credentials: None })?;
        let namespace = (!self.all_namespaces).then_some(session.namespace.as_str());
        let mut proposed = propose(&session, registries.as_deref().map(|all| all as _), namespace)?;
        session.sum_up(&mut proposed.errors);
        output::print(|out| text::write(out, &proposed))?;
        Ok(conclude(&proposed.errors, ExitCode::SUCCESS))
    }
}
