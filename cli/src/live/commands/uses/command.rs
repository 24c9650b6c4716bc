//! `podcreds uses`

use std::process::ExitCode;

use anyhow::Result;

use super::{Users, text::write_users, wanted::Wanted};
use crate::{
    live::{
        commands::target::Target,
        session::{Format, Session, conclude},
    },
    options::Connection,
};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  podcreds uses secret/db -n shop\n  podcreds uses registry/harbor.example.com -A"
)]
pub struct Uses {
    /// secret/NAME, serviceaccount/NAME or registry/HOST
    #[arg(required = true, num_args = 1..=2, value_name = "KIND/NAME")]
    target: Vec<String>,
    /// Search every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// The form of the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    connection: Connection,
}

impl Uses {
    pub fn run(self) -> Result<ExitCode> {
        let wanted = Wanted::of(&Target::parse(&self.target, "secret")?)?;
        let session = Session::with_default_settings(&self.connection)?;
        let namespace = (!self.all_namespaces).then_some(session.namespace.as_str());
        let mut users = Users::find(&session.api, &session.judge(), namespace, &wanted)?;
        session.sum_up(&mut users.errors);
        self.output.print(&users, write_users)?;
        Ok(conclude(&users.errors, ExitCode::SUCCESS))
    }
}
