//! The answer of `why`, for people.

use std::io::{self, Write};

use super::{Condition, Diagnosis, Explanation};
use crate::report::text::{BOLD, CYAN, GREEN, RED, YELLOW, inert, write_notes};

pub fn write_diagnosis(out: &mut dyn Write, diagnosis: &Diagnosis) -> io::Result<()> {
    let Diagnosis { identity, state, summary, problems, also, notes, .. } = diagnosis;
    let colour = match state {
        Condition::Stuck | Condition::Unready | Condition::Failed => RED,
        Condition::Doomed | Condition::Stale | Condition::Starting | Condition::Unknown => YELLOW,
        Condition::Healthy => GREEN,
    };
    writeln!(out, "{BOLD}{}{BOLD:#} {colour}{summary}{colour:#}", inert(identity))?;
    let describe = |Explanation { check, message, .. }: &Explanation| {
        inert(&check.map_or(message.clone(), |check| format!("[{check}] {message}")))
    };
    for problem in problems {
        if let Some(symptom) = &problem.symptom {
            let (place, quote) = (inert(&symptom.place()), inert(&symptom.quote()));
            writeln!(out, "  {CYAN}seen{CYAN:#}   {place}: {quote}")?;
        }
        for cause in &problem.causes {
            writeln!(out, "  {RED}cause{RED:#}  {}", describe(cause))?;
        }
    }
    for finding in also {
        writeln!(out, "  {YELLOW}also{YELLOW:#}   {}", describe(finding))?;
    }
    write_notes(out, notes)
}
