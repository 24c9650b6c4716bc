//! The time and memory of one run of a program.

use std::{env, process::Command, time::Instant};

use anyhow::{Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};
use serde::{Deserialize, Serialize};

pub const PODCREDS: &str = env!("CARGO_BIN_EXE_podcreds");
const FLAG: &str = "--measure";

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub seconds: f64,
    /// With that of the programs that it starts.
    pub cpu_seconds: f64,
    pub mb: i64,
    pub printed: String,
}

/// The command that runs `program` under a parent of its own, since a child's peak memory starts
/// from its parent's.
pub fn command(program: &str) -> Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.args([FLAG, program]);
    Ok(command)
}

impl Run {
    /// Runs what [`command`] gave.
    pub fn measure(command: &mut Command) -> Result<Self> {
        let output = command.output()?;
        ensure!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Fails unless the last line of the output has these words.
    pub fn summed_up_as(self, words: &str) -> Result<Self> {
        let summary = self.printed.lines().last().unwrap_or_default();
        ensure!(summary.contains(words), "{words:?} is not in {summary:?}");
        Ok(self)
    }
}

/// In the process that [`command`] starts, runs the program and prints the [`Run`] in JSON.
/// Elsewhere it gives `false`.
pub fn acts_as_the_parent() -> Result<bool> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let [flag, program, arguments @ ..] = &arguments[..] else { return Ok(false) };
    if flag != FLAG {
        return Ok(false);
    }
    let started = Instant::now();
    let output = Command::new(program).args(arguments).output()?;
    let seconds = started.elapsed().as_secs_f64();
    // The exit code 1 is a verdict on the input, and no failure.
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
    Ok(true)
}
