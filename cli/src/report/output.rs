//! All that is printed.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Result;
use pod_credentials_policy::Check;
use serde::Serialize;

use super::{Report, github, printable, sarif, text};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

pub fn write_report(
    report: &Report,
    checks: &[Check],
    format: Format,
    verbose: bool,
) -> Result<()> {
    for error in report.errors.iter().filter(|error| verbose || !error.is_in_base) {
        text::complain(&format!(
            "{error}{}",
            if error.is_in_base { " (in the base too)" } else { "" }
        ));
    }
    print(|out| match format {
        Format::Text => text::write(out, report, verbose),
        Format::Github => github::write(out, report),
        Format::Json => write_json(out, report),
        Format::Sarif => write_json(out, &sarif::log(report, checks)),
    })
}

/// A reader that has seen enough, as `head` has, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// JSON that is safe on a terminal too: serde leaves the control characters above 0x1f as they are.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let escape = |character: char| -> String {
        character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
    };
    json.lines()
        .try_for_each(|line| writeln!(out, "{}", printable::replace_unprintable(line, escape)))
}
