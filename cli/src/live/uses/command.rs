//! `podcreds uses`

use std::process::ExitCode;

use anyhow::Result;

use super::{Users, text::write_users};
use crate::{
    live::{
        session::{Format, Session, conclude},
        target::Target,
    },
    options::Connection,
};

#[derive(clap::Args)]
pub struct Uses {
    /// secret/NAME, or serviceaccount/NAME
    #[arg(required = true, num_args = 1..=2, value_name = "KIND/NAME")]
    target: Vec<String>,
    /// The form of the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    connection: Connection,
}

impl Uses {
    pub fn run(self) -> Result<ExitCode> {
        let target = Target::parse(&self.target, "secret")?;
        let session = Session::with_default_settings(&self.connection, false)?;
        let users = Users::find(&session.api, &session.judge(), &session.namespace, &target)?;
        self.output.print(&users, write_users)?;
        Ok(conclude(&users.errors, ExitCode::SUCCESS))
    }
}
