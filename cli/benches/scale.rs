//! `podcreds check` on many workloads, each with an account and two Secrets. It runs on one thread.

use std::{
    fs::File,
    io::{BufWriter, Write},
    process::{Command, ExitCode},
    time::Instant,
};

use anyhow::{Result, ensure};
use nix::sys::{
    resource::{UsageWho, getrusage},
    time::TimeValLike,
};

const WORKLOAD: &str = include_str!("workload.yaml");
const GOAL: (usize, f64, i64) = (10_000, 3.0, 300);

fn write(file: &File, workloads: usize, as_list: bool) -> Result<()> {
    let mut out = BufWriter::new(file);
    let mut workload = WORKLOAD.to_owned();
    if as_list {
        writeln!(out, "apiVersion: v1\nkind: List\nitems:")?;
        workload = workload
            .trim_end()
            .replace('\n', "\n  ")
            .replace("  ---\n ", "---\n ")
            .replace("---\n ", "-")
            + "\n";
    }
    for number in 0..workloads {
        // Every tenth gets a warning.
        let secret = if number % 10 == 0 { "absent" } else { "pull-NUMBER" };
        out.write_all(
            workload
                .replace("PULL_SECRET", secret)
                .replace("NUMBER", &number.to_string())
                .as_bytes(),
        )?;
    }
    Ok(out.flush()?)
}

/// Of all children so far. On a busy machine, it says more than the time that has passed.
fn cpu_seconds() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_milliseconds() as f64 / 1000.0)
}

fn main() -> Result<ExitCode> {
    let (goal_size, most_seconds, most_mb) = GOAL;
    let mut goals_hold = true;
    println!(
        "\npodcreds check (goal: {goal_size} workloads in {most_seconds} s and {most_mb} MB)\n"
    );
    println!("workloads  form      input    time     CPU  memory");
    // The system reports the peak of all children so far, so the runs grow in their need.
    for (workloads, as_list) in [(1000, false), (10_000, false), (10_000, true), (40_000, false)] {
        let file = tempfile::NamedTempFile::new()?;
        write(file.as_file(), workloads, as_list)?;
        let (started, cpu_before) = (Instant::now(), cpu_seconds()?);
        let output =
            Command::new(env!("CARGO_BIN_EXE_podcreds")).arg("check").arg(file.path()).output()?;
        let (seconds, cpu) = (started.elapsed().as_secs_f64(), cpu_seconds()? - cpu_before);
        let summary = format!(
            "{} accepted, {} warned, 0 repaired, 0 rejected\n",
            workloads / 10 * 9,
            workloads / 10
        );
        ensure!(output.stdout.ends_with(summary.as_bytes()), "wrong verdicts");
        let bytes_per_unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let mb = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * bytes_per_unit / 1_000_000;
        let (form, input) =
            (if as_list { "List" } else { "stream" }, file.as_file().metadata()?.len() / 1_000_000);
        println!("{workloads:>9}  {form:<7}{input:>5} MB{seconds:>6.2} s{cpu:>6.2} s{mb:>5} MB");
        goals_hold &= workloads > goal_size || (seconds <= most_seconds && mb <= most_mb);
    }
    Ok(if goals_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
