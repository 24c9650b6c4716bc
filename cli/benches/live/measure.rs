//! The time and memory of one run of `podcreds`.

use std::{env, ffi::OsStr, fs, process::Command, time::Instant};

use anyhow::{Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

use crate::servers::{
    api::kubeconfig,
    http::{IDENTITY, Server},
};

pub const FLAG: &str = "--measure";

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub mb: i64,
    pub printed: String,
}

impl Run {
    pub fn of(call: &str, api: &Server) -> Result<Self> {
        Run::of_program(env!("CARGO_BIN_EXE_podcreds"), call, api)
    }

    /// This takes a process of its own, since a child's peak memory starts from its parent's, and
    /// the servers are large.
    pub fn of_program(program: &str, call: &str, api: &Server) -> Result<Self> {
        let (mut command, _files) = command_for(api, env::current_exe()?)?;
        let output = command.args([FLAG, program]).args(call.split(' ')).output()?;
        ensure!(output.status.success(), "{call}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Fails unless the last line of `scan` has these words.
    pub fn summed_up_as(self, words: &str) -> Result<Self> {
        let summary = self.printed.lines().last().unwrap_or_default();
        ensure!(summary.contains(words), "{words:?} is not in {summary:?}");
        Ok(self)
    }
}

/// Its environment has only the way to this server, in files that last as long as the folder.
pub fn command_for(api: &Server, program: impl AsRef<OsStr>) -> Result<(Command, TempDir)> {
    let folder = tempfile::tempdir()?;
    let [config, trusted] = ["kubeconfig", "trusted.pem"].map(|name| folder.path().join(name));
    let cluster = json!({"server": format!("https://{}", api.address)});
    fs::write(&config, kubeconfig(cluster, json!({})).to_string())?;
    fs::write(&trusted, IDENTITY.cert.pem())?;
    let mut command = Command::new(program);
    command.env_clear().env("KUBECONFIG", &config).env("SSL_CERT_FILE", &trusted);
    Ok((command, folder))
}

/// Runs `podcreds`, and prints the [`Run`] in JSON.
pub fn as_the_parent(program: &str, arguments: &[String]) -> Result<()> {
    let started = Instant::now();
    let output = Command::new(program).args(arguments).output()?;
    let seconds = started.elapsed().as_secs_f64();
    // The exit code 1 is a verdict on the cluster, and no failure.
    let has_finished = matches!(output.status.code(), Some(0 | 1));
    ensure!(has_finished, "{}", String::from_utf8_lossy(&output.stderr));

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let bytes_per_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let run = Run {
        seconds,
        cpu_seconds: (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6,
        mb: usage.max_rss() * bytes_per_unit / 1_000_000,
        printed: String::from_utf8(output.stdout)?,
    };
    print!("{}", serde_json::to_string(&run)?);
    Ok(())
}
