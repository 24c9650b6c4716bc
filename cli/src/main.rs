//! `podcreds`: arguments in, report and exit code out.

mod args;

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    process::ExitCode,
};

use anyhow::Result;
use args::{Args, Command, FailOn, Format, Judging};
use clap::{CommandFactory, Parser};
use podcreds::{
    engine::Engine,
    input::{self, settings::Settings},
    inventory::Inventory,
    live::Live,
    manual, output,
    report::{Report, Verdict},
    survey::survey,
};

const WOULD_FAIL: u8 = 1;
const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    run(Args::parse().command).unwrap_or_else(|error| {
        output::text::complain(&format!("{error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Check { paths, live, judging } => {
            let live = live.then(|| Live::connect(judging.kubeconfig())).transpose()?;
            let own_namespace = live.as_ref().map_or("default", Live::namespace);
            let namespace = judging.namespace.as_deref().unwrap_or(own_namespace).to_owned();
            judge(&judging, live, || input::read(&paths, &namespace))
        }
        Command::Scan { all_namespaces, judging } => {
            let live = Live::connect(judging.kubeconfig())?;
            let namespace = judging.namespace.as_deref().unwrap_or(live.namespace()).to_owned();
            let namespace = (!all_namespaces).then_some(namespace.as_str());
            judge(&judging, Some(live.clone()), || live.inventory(namespace))
        }
        Command::Explain { check } => {
            print(|out| out.write_all(manual::explain(check.as_deref()).as_bytes()))
                .map(|()| ExitCode::SUCCESS)
        }
        Command::Completions { shell } => {
            // clap_complete panics if it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "podcreds", &mut script);
            print(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
        }
    }
}

/// Bad settings or a bad module are told before the input is waited for.
fn judge(
    judging: &Judging,
    live: Option<Live>,
    gather: impl FnOnce() -> Result<Inventory>,
) -> Result<ExitCode> {
    let engine = judging.module.as_deref().map_or(Ok(Engine::Native), Engine::load)?;
    let settings = Settings::read(judging.settings.as_deref(), &engine)?;
    let report = survey(gather()?, live, &engine, &settings)?;
    report.errors.iter().for_each(|error| output::text::complain(&error.to_string()));
    print(|out| match judging.output {
        Format::Text => output::text::write(out, &report, judging.verbose),
        Format::Json => output::write_json(out, &report),
        Format::Sarif => output::write_json(out, &output::sarif::log(&report)),
    })?;
    Ok(exit_code(&report, judging.fail_on))
}

fn exit_code(report: &Report, fail_on: FailOn) -> ExitCode {
    let least = if fail_on == FailOn::Warn { Verdict::Warned } else { Verdict::Rejected };
    if !report.errors.is_empty() {
        ExitCode::from(BAD_INPUT)
    } else if report.objects.iter().any(|object| object.verdict >= least) {
        ExitCode::from(WOULD_FAIL)
    } else {
        ExitCode::SUCCESS
    }
}

/// A reader that has seen enough, as `head` has, is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
