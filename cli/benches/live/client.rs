//! Running `podcreds` against one of the benchmark's API servers.

use std::{fs, process::Command};

use anyhow::Result;
use serde_json::json;
use tempfile::TempDir;

use crate::{
    measure::{self, Run},
    servers::{
        api::kubeconfig,
        http::{IDENTITY, Server},
    },
};

pub fn run_against(api: &Server, program: &str, call: &str) -> Result<Run> {
    let mut command = measure::command(program)?;
    let _files = connect(&mut command, api)?;
    Run::measure(command.args(call.split(' ')))
}

/// Leaves only the way to this server in the command's environment. Its files last as long as the
/// folder.
pub fn connect(command: &mut Command, api: &Server) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let [config, trusted] = ["kubeconfig", "trusted.pem"].map(|name| folder.path().join(name));
    let cluster = json!({"server": format!("https://{}", api.address)});
    fs::write(&config, kubeconfig(cluster, json!({})).to_string())?;
    fs::write(&trusted, IDENTITY.cert.pem())?;
    command.env_clear().env("KUBECONFIG", &config).env("SSL_CERT_FILE", &trusted);
    Ok(folder)
}
