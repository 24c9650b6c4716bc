//! The memory of `watch` over many rounds on a large cluster, with no variable set.

use std::{
    collections::HashMap,
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    sync::Mutex,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use crate::{
    client::connect,
    deployments::Deployments,
    measure::PODCREDS,
    servers::http::{Request, Response, Server},
};

const CLUSTER: Deployments =
    Deployments { count: 10_000, replicas: 3, old_revisions: 10, faulty: 2000 };
const ROUNDS: u64 = 30;
const GOAL_MIB: u64 = 256;

/// Whether the goal holds.
pub fn run() -> Result<bool> {
    if !cfg!(target_os = "linux") {
        println!("\nskipped: the memory of watch, as it is read from Linux's /proc");
        return Ok(true);
    }
    let Deployments { count, replicas, old_revisions, .. } = CLUSTER;
    println!(
        "\nwatch -A: {count} Deployments of {replicas} pods and {old_revisions} old ReplicaSets (goal: {GOAL_MIB} MiB)\n"
    );
    // Making a page takes far longer than reading it.
    let answers: Mutex<HashMap<String, Response>> = Mutex::default();
    let api = Server::tls(move |request: &Request| {
        let page = format!("{} {:?}", request.path, request.parameter("continue"));
        answers.lock().unwrap().entry(page).or_insert_with(|| CLUSTER.answer(request)).clone()
    });
    let mut command = Command::new(PODCREDS);
    let _files = connect(&mut command, &api)?;
    command.args(["watch", "-A", "--listen", "127.0.0.1:0", "--interval", "1ms"]);
    let mut watcher = command.stderr(Stdio::piped()).spawn()?;
    let peak = peak_after_the_rounds(&mut watcher);
    watcher.kill()?;
    watcher.wait()?;
    Ok(peak? < GOAL_MIB)
}

fn peak_after_the_rounds(watcher: &mut Child) -> Result<u64> {
    let mut log = BufReader::new(watcher.stderr.take().context("it has no log")?).lines();
    let greeting = log.next().context("it has ended")??;
    let address = greeting.split('/').nth(2).context(greeting.clone())?;
    thread::spawn(move || log.count());

    println!("round  peak memory");
    let mut peak = 0;
    for round in [1, ROUNDS / 3, ROUNDS] {
        let mut page = metrics(address)?;
        while number_after("podcreds_rounds_total", &page)? < round {
            thread::sleep(Duration::from_secs(1));
            page = metrics(address)?;
        }
        let doomed = number_after(r#"podcreds_workloads{namespace="shop",state="doomed"}"#, &page)?;
        let running =
            number_after(r#"podcreds_workloads{namespace="shop",state="running"}"#, &page)?;
        ensure!(
            number_after("podcreds_errors", &page)? == 0
                && doomed + running == CLUSTER.count as u64,
            "{page}"
        );
        peak =
            number_after("VmHWM:", &fs::read_to_string(format!("/proc/{}/status", watcher.id()))?)?
                / 1024;
        println!("{round:>5}{peak:>9} MiB");
    }
    Ok(peak)
}

fn metrics(address: &str) -> Result<String> {
    let (mut stream, mut page) = (TcpStream::connect(address)?, String::new());
    write!(stream, "GET /metrics HTTP/1.0\r\n\r\n")?;
    stream.read_to_string(&mut page)?;
    Ok(page)
}

fn number_after(start: &str, text: &str) -> Result<u64> {
    let word = text.lines().find_map(|line| line.strip_prefix(start)?.split_whitespace().next());
    Ok(word.with_context(|| format!("no line begins with {start}"))?.parse()?)
}
