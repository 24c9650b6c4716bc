//! The answer of `why`, for people.

use std::{
    io::{self, Write},
    iter,
};

use super::diagnosis::Diagnosis;
use crate::{
    live::assess::State,
    report::{
        printable::inert,
        text::{BOLD, CYAN, GREEN, RED, YELLOW, write_cause, write_notes, write_pointer},
    },
};

pub fn write_diagnosis(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    write_one(out, diagnosis)?;
    let has_news = |part: &&Diagnosis| part.state != State::Healthy || !part.also.is_empty();
    diagnosis.parts.iter().filter(has_news).try_for_each(|part| write_one(out, part))?;
    write_notes(out, &diagnosis.notes)?;
    let problems = iter::once(diagnosis).chain(&diagnosis.parts).flat_map(|one| &one.problems);
    write_pointer(out, problems.flat_map(|problem| &problem.causes).find_map(|cause| cause.check))
}

fn write_one(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { identity, state, summary, problems, also, managed_by, .. } = diagnosis;
    let colour = match state {
        State::Stuck | State::Unready | State::Failed => RED,
        State::Doomed | State::Stale | State::Starting | State::Unknown => YELLOW,
        State::Healthy => GREEN,
    };
    writeln!(out, "{BOLD}{}{BOLD:#} {colour}{summary}{colour:#}", inert(identity))?;
    for problem in problems {
        if let Some(symptom) = &problem.symptom {
            let (place, quote) = (inert(&symptom.place()), inert(&symptom.quote()));
            writeln!(out, "  {CYAN}seen{CYAN:#}   {place}: {quote}")?;
        }
        problem.causes.iter().try_for_each(|cause| write_cause(out, RED, "cause ", cause))?;
    }
    also.iter().try_for_each(|cause| write_cause(out, YELLOW, "also  ", cause))?;
    match managed_by {
        Some(manager) if !problems.is_empty() || !also.is_empty() => {
            writeln!(
                out,
                "  {CYAN}from{CYAN:#}   {} manages it, so make any change to it there.",
                inert(manager)
            )
        }
        _ => Ok(()),
    }
}
