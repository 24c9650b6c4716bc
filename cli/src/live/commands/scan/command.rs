//! `podcreds scan`

use std::process::ExitCode;

use anyhow::Result;

use super::{Scope, scan};
use crate::{
    live::session::{GivenSettings, Session, registries},
    options::{Connection, Judging},
};

const AFTER_HELP: &str = "\
Examples:
  podcreds scan -A --pull
  podcreds scan --node worker-3 --pull

Exit codes:
  0  every workload would start again
  1  one is doomed, is broken by its credentials, or has a finding that rejects (--fail-on warn widens that)
  2  the call is wrong, or something could not be read";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Scan {
    /// Scan every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    /// Only workloads that have these labels, or whose pods do, such as app=web
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Only workloads that have a pod on this node, in every namespace unless -n names one
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    judging: Judging,
}

impl Scan {
    pub fn run(self) -> Result<ExitCode> {
        let Judging { settings, module, pulling, .. } = &self.judging;
        let (given, registries) =
            (GivenSettings::read(settings.as_deref(), module.as_deref())?, registries(pulling)?);
        let mut session = Session::open(&self.connection, given)?;
        session.registries = registries;
        let is_all =
            self.all_namespaces || (self.node.is_some() && self.connection.namespace.is_none());
        let scope = Scope {
            namespaces: Vec::from_iter((!is_all).then(|| session.namespace.clone())),
            labels: self.selector,
            node: self.node,
            is_a_watchers: false,
        };
        let mut report = scan(&session, &scope)?.report;
        session.sum_up(&mut report.errors);
        self.judging.conclude(&report)
    }
}
