//! What a build without the feature `cluster` answers to `--live` and `--pull`.

use std::{process::ExitCode, sync::Arc};

use anyhow::{Result, bail, ensure};

use crate::{
    evaluate::{cluster::ClusterReader, judge::Judge, registries::Registries},
    options::{Connection, Pulling},
    report::Report,
};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {}
    }
}

const NO_CLUSTER: &str =
    "this build cannot reach a cluster: install podcreds with its default features";

pub fn connect(_: &Connection) -> Result<Arc<dyn ClusterReader>> {
    bail!(NO_CLUSTER)
}

pub struct SecretUsers;

impl SecretUsers {
    pub fn new(_: Arc<dyn ClusterReader>) -> Self {
        SecretUsers
    }

    pub fn judge(&self, _: &Judge, _: &mut Report) -> Result<()> {
        bail!(NO_CLUSTER)
    }
}

pub fn registries(pulling: &Pulling) -> Result<Option<Arc<dyn Registries + Send>>> {
    ensure!(
        !pulling.pull,
        "this build cannot reach a registry: install podcreds with its default features"
    );
    Ok(None)
}
