//! The report for people. anstream takes the colours out where there is no terminal.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use pod_credentials_policy::Level;

use crate::report::{JudgedObject, Report, RunState, Summary, Verdict};

pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub const CYAN: Style = AnsiColor::Cyan.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const BOLD: Style = Style::new().bold();

pub fn write(out: &mut dyn Write, report: &Report, verbose: bool) -> io::Result<()> {
    for object in report.objects.iter().filter(|object| verbose || !object.findings.is_empty()) {
        write_object(out, object)?;
    }
    write_notes(out, &report.notes)?;
    write_states(out, &report.objects)?;
    let Summary { checked, accepted, warned, repaired, rejected, .. } = report.summary;
    let unchecked = match report.summary.unchecked.values().sum() {
        0_usize => String::new(),
        count => format!("; {count} not checked ({})", inert(&report.summary.unchecked_kinds())),
    };
    let are_in_files = report.errors.iter().all(|error| error.place.file.is_some());
    let whence = if are_in_files { " in the input" } else { "" };
    let errors = match report.errors.len() {
        0 => String::new(),
        1 => format!("; 1 error{whence}"),
        count => format!("; {count} errors{whence}"),
    };
    writeln!(
        out,
        "{BOLD}{checked} checked:{BOLD:#} {accepted} accepted, {warned} warned, {repaired} \
         repaired, {rejected} rejected{unchecked}{errors}"
    )
}

pub fn write_notes(out: &mut dyn Write, notes: &[String]) -> io::Result<()> {
    notes.iter().try_for_each(|note| writeln!(out, "{BOLD}note:{BOLD:#} {}", inert(note)))
}

fn write_states(out: &mut dyn Write, objects: &[JudgedObject]) -> io::Result<()> {
    let in_state = |state| objects.iter().filter(move |object| object.state == Some(state));
    let broken = in_state(RunState::Broken).count();
    let refused =
        in_state(RunState::Running).filter(|one| one.verdict == Verdict::Rejected).count();
    if broken + refused == 0 {
        return Ok(());
    }
    writeln!(out, "{broken} broken now; {refused} running that would be refused")
}

fn write_object(out: &mut dyn Write, object: &JudgedObject) -> io::Result<()> {
    let (colour, verdict) = match object.verdict {
        Verdict::Accepted => (GREEN, "accepted"),
        Verdict::Warned => (YELLOW, "warned"),
        Verdict::Repaired => (CYAN, "repaired"),
        Verdict::Rejected => (RED, "rejected"),
    };
    let (place, identity) = (inert(&object.place), inert(&object.identity));
    let state = match (object.state, object.verdict) {
        (Some(RunState::Broken), _) => format!(", and {RED}broken now{RED:#}"),
        (Some(RunState::Running), Verdict::Rejected) => {
            " if created again, though it runs now".into()
        }
        _ => String::new(),
    };
    writeln!(out, "{place}{BOLD}{identity}{BOLD:#}: {colour}{verdict}{colour:#}{state}")?;
    for finding in &object.findings {
        let (colour, level) = match finding.level {
            Level::Warn => (YELLOW, "warn"),
            Level::Repair => (CYAN, "repair"),
            Level::Reject => (RED, "reject"),
        };
        let (check, message) = (finding.check, inert(&finding.message));
        writeln!(out, "  {colour}{level:<6}{colour:#}  [{check}] {message}")?;
        let seen_in = finding.seen_in.as_ref().map(|owned| format!("Seen in {owned}."));
        for addition in seen_in.iter().chain(&finding.hint) {
            writeln!(out, "          {}", inert(addition))?;
        }
    }
    for change in &object.changes {
        let from = if change.from.is_null() { "unset".to_owned() } else { inert(&change.from) };
        let (path, to) = (inert(&change.path), inert(&change.to));
        writeln!(out, "  {CYAN}change{CYAN:#}  {path}: {from} -> {to}")?;
    }
    writeln!(out)
}

/// Writes to standard error, and ignores a failure, since that may be closed too.
pub fn complain(message: &str) {
    _ = writeln!(anstream::stderr(), "{RED}error:{RED:#} {}", inert(&message));
}

pub fn inert(text: &dyn ToString) -> String {
    super::replace_unprintable(&text.to_string(), |character| character.escape_debug().to_string())
}
