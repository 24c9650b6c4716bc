//! The CPU and memory of `scan` and `init` on a large cluster that answers at once.

use std::env;

use anyhow::{Result, ensure};

use crate::{
    client::run_against,
    deployments::Deployments,
    measure::{PODCREDS, Run},
    servers::http::{Request, Server},
};

const DEPLOYMENTS: usize = 10_000;
const REPLICAS: usize = 3;
/// The cluster is also measured at this fraction of its size.
const SMALLER_BY: usize = 4;
const GOAL_MB: i64 = 400;
const GOAL_TIMES_SCAN: f64 = 3.0;
/// Linear growth would be 4, and quadratic growth 16.
const GOAL_GROWTH: f64 = 6.0;

/// Whether the goals hold.
pub fn run() -> Result<bool> {
    println!(
        "\nDeployments of {REPLICAS} pods, with managedFields (goal: {GOAL_MB} MB; init takes \
         {GOAL_TIMES_SCAN} times the CPU of scan, and {GOAL_GROWTH} times its own at the smaller size)\n"
    );
    println!("call     Deployments       CPU  memory");
    let [_, smaller_init] = scan_and_init(DEPLOYMENTS / SMALLER_BY)?;
    let [scan, init] = scan_and_init(DEPLOYMENTS)?;
    Ok(scan.mb.max(init.mb) < GOAL_MB
        && init.cpu_seconds <= GOAL_TIMES_SCAN * scan.cpu_seconds
        && init.cpu_seconds <= GOAL_GROWTH * smaller_init.cpu_seconds)
}

fn scan_and_init(count: usize) -> Result<[Run; 2]> {
    let cluster = Deployments { count, replicas: REPLICAS, old_revisions: 0, faulty: count / 5 };
    let api = Server::tls(move |request: &Request| cluster.answer(request));
    let scan = run_against(&api, PODCREDS, "scan -A")?.summed_up_as(&format!("{count} checked"))?;
    let init = run_against(&api, PODCREDS, "init -A")?;

    // Each has a repository and an account, and some have an override.
    let entries = init.printed.lines().filter(|line| line.trim_start().starts_with("- ")).count();
    ensure!(entries == 2 * count + cluster.faulty, "init wrote {entries} entries");
    for (call, run) in [("scan -A", &scan), ("init -A", &init)] {
        println!("{call:<9}{count:>11}{:>8.2} s{:>5} MB", run.cpu_seconds, run.mb);
    }
    if let Ok(other) = env::var("COMPARE_WITH") {
        let Run { cpu_seconds, mb, .. } = run_against(&api, &other, "scan -A")?;
        println!("scan -A  {count:>11}{cpu_seconds:>8.2} s{mb:>5} MB  with {other}");
    }
    Ok([scan, init])
}
