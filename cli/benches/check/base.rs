//! `--base` in a repository of many builds, of which one has changed.

use std::{fs, path::Path, process::Command};

use anyhow::{Result, ensure};

use crate::{check_in, has_program};

const WORKLOAD: &str = include_str!("workload.yaml");
const BUILDS: usize = 100;
const MOST_TIMES_A_PLAIN_RUN: f64 = 1.3;

pub fn run() -> Result<bool> {
    println!(
        "\npodcreds check --base on {BUILDS} builds, with one file changed \
         (goal: {MOST_TIMES_A_PLAIN_RUN} times the CPU of a plain run)\n"
    );
    if !has_program("git") || !has_program("kustomize") {
        println!("skipped, as git or kustomize is not on PATH");
        return Ok(true);
    }
    let folder = tempfile::tempdir()?;
    let repository = folder.path();
    let workload = |number: usize| {
        WORKLOAD.replace("PULL_SECRET", "pull-NUMBER").replace("NUMBER", &number.to_string())
    };
    for number in 0..BUILDS {
        let build = repository.join(number.to_string());
        fs::create_dir(&build)?;
        fs::write(build.join("kustomization.yaml"), "resources: [all.yaml]")?;
        fs::write(build.join("all.yaml"), workload(number))?;
    }
    for call in ["init -q", "add -A", "commit -qm all"] {
        git(repository, call)?;
    }
    fs::write(repository.join("0/all.yaml"), workload(0).replace("key: password", "key: pasword"))?;

    let plain = check_in(repository, &["."])?.summed_up_as("1 rejected")?;
    let compared = check_in(repository, &["--base", "HEAD", "."])?.summed_up_as("1 rejected")?;
    let ratio = compared.cpu_seconds / plain.cpu_seconds;
    println!(
        "plain: {:.2} s  --base: {:.2} s  {ratio:.2} times",
        plain.cpu_seconds, compared.cpu_seconds
    );
    Ok(ratio <= MOST_TIMES_A_PLAIN_RUN)
}

fn git(repository: &Path, call: &str) -> Result<()> {
    let mut git = Command::new("git");
    git.current_dir(repository).args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    ensure!(git.args(call.split(' ')).status()?.success(), "git {call} failed");
    Ok(())
}
