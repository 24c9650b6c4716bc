//! Fitting findings into what the API server passes on.

use crate::finding::{Finding, Outcome};

/// Past the total, the API server cuts each warning to the single limit and drops the last ones.
const WARNING_LENGTH: usize = 256;
const ALL_WARNINGS_LENGTH: usize = 4096;
/// A rejection has no limit of its own, but is copied into events and logs.
const REJECTIONS_PER_CHECK: usize = 20;
/// Room for ` (and 1000000 more)`.
const COUNT_LENGTH: usize = 19;

/// The findings of one check stand together, here and in [`warnings`].
pub fn message(rejections: &[&Finding]) -> String {
    let groups = by_check(rejections);
    let lines = groups.iter().flat_map(|group| lines(group, "", REJECTIONS_PER_CHECK, usize::MAX));
    lines.collect::<Vec<String>>().join("\n")
}

/// Every check appears, with as many lines for each as there is room for. `object` goes before each
/// finding's text, and `last_line` after all of them.
pub fn warnings(findings: &[&Finding], object: &str, last_line: Option<String>) -> Vec<String> {
    let last_line = last_line.map(|line| fit_warning(&line));
    let room = ALL_WARNINGS_LENGTH - last_line.as_ref().map_or(0, |line| line.chars().count());
    let groups = by_check(findings);
    let width = WARNING_LENGTH.min(room / groups.len().max(1));
    let mut per_check = 0;
    let mut used = 0;
    loop {
        let next = groups.iter().filter_map(|group| group.get(per_check));
        let added: usize =
            next.map(|finding| line(finding, object, width, 0).chars().count()).sum();
        let counts = groups.iter().filter(|group| group.len() > per_check + 1).count();
        used += added;
        if added == 0 || used + counts * COUNT_LENGTH > room {
            break;
        }
        per_check += 1;
    }
    let lines = groups.iter().flat_map(|group| lines(group, object, per_check.max(1), width));
    lines.chain(last_line).collect()
}

pub fn fit_warning(text: &str) -> String {
    cut(text, WARNING_LENGTH)
}

/// Within a check, what does more than warn comes first, so that it is the last to be left out.
fn by_check<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let groups = findings.chunk_by(|one, other| one.check == other.check).map(|group| {
        let (mut grave, mild): (Vec<&Finding>, Vec<&Finding>) =
            group.iter().partition(|finding| finding.outcome != Outcome::Warned);
        grave.extend(mild);
        grave
    });
    groups.collect()
}

fn lines(group: &[&Finding], object: &str, most: usize, width: usize) -> Vec<String> {
    let shown = group.iter().take(most).enumerate();
    let left_out = |index: usize| if index + 1 == most { group.len() - most } else { 0 };
    shown.map(|(index, finding)| line(finding, object, width, left_out(index))).collect()
}

/// Drops the command, and then the fix's sentences from the end, before it cuts anything in half.
fn line(finding: &Finding, object: &str, width: usize, left_out: usize) -> String {
    let [problem, fix, command] = finding.sentences();
    let count = if left_out == 0 { String::new() } else { format!(" (and {left_out} more)") };
    let width = width - count.len();
    let mut line = format!("[{}] {}{object}{problem}", finding.check, finding.outcome.label());
    // Nothing may follow a command.
    let command = if left_out == 0 { &command } else { "" };
    let mut length = line.chars().count();
    if length > width {
        return cut(&line, width) + &count;
    }
    for sentence in sentences_of(&fix).chain([command]) {
        length += sentence.chars().count();
        if length > width {
            break;
        }
        line.push_str(sentence);
    }
    line + &count
}

/// Each keeps the space before it.
fn sentences_of(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let pairs = text.as_bytes().windows(2).zip(1..);
    let ends = pairs.filter(|(pair, _)| *pair == b". ").map(|(_, end)| end).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

fn cut(text: &str, width: usize) -> String {
    if text.len() <= width || text.chars().count() <= width {
        return text.to_owned();
    }
    text.chars().take(width - 3).chain("...".chars()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{check_id::CheckId, defect::Standing, impact::Impact, subject::Subject};

    fn finding(check: CheckId, problem: &str) -> Finding {
        Finding {
            check,
            subject: Subject::pod(),
            problem: problem.to_owned(),
            fix: "Two.".into(),
            command: Some("three".to_owned()),
            repair: None,
            absent: None,
            impact: Impact::None,
            standing: Standing::Firm,
            outcome: Outcome::Warned,
            reason: None,
        }
    }

    #[test]
    fn every_check_appears_and_the_rest_is_counted() {
        let findings: Vec<Finding> = CheckId::ALL
            .iter()
            .flat_map(|check| vec![finding(*check, &"é".repeat(300)); 50])
            .collect();
        let warnings = warnings(&findings.iter().collect::<Vec<_>>(), "", Some("é".repeat(300)));
        assert_eq!(warnings.len(), CheckId::ALL.len() + 1);
        assert!(warnings.iter().map(|line| line.chars().count()).sum::<usize>() <= 4096);
        for (line, check) in warnings.iter().zip(CheckId::ALL) {
            assert!(
                line.starts_with(&format!("[{check}] é")) && line.ends_with("... (and 49 more)"),
                "{line}"
            );
        }
    }

    #[test]
    fn a_long_line_loses_whole_sentences_from_its_end() {
        let line =
            |width, left_out| line(&finding(CheckId::PodStuck, "One. 1."), "", width, left_out);
        assert_eq!(line(35, 0), "[pod-stuck] One. 1. Two. Run: three");
        assert_eq!(line(34, 0), "[pod-stuck] One. 1. Two.");
        assert_eq!(line(23, 0), "[pod-stuck] One. 1.");
        assert_eq!(line(18, 0), "[pod-stuck] One...");
        assert_eq!(line(99, 2), "[pod-stuck] One. 1. Two. (and 2 more)");
    }
}
