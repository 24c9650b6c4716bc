//! Fitting findings into what the API server passes on.

use crate::check::Check;

/// Past the total, the API server cuts each warning to the single limit and drops the last ones.
const WARNING_LENGTH: usize = 256;
const ALL_WARNINGS_LENGTH: usize = 4096;
/// A rejection has no limit of its own, but is copied into events and logs.
const REJECTIONS_PER_CHECK: usize = 100;

/// The texts of findings, by check.
#[derive(Default)]
pub struct Lines([Vec<String>; Check::COUNT]);

impl Lines {
    pub fn add(&mut self, check: Check, text: &str) {
        self.0[check as usize].push(["[", check.id(), "] ", text].concat());
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn message(&self) -> String {
        self.render(REJECTIONS_PER_CHECK, usize::MAX).join("\n")
    }

    /// Every check appears, with as many lines for each as there is room for.
    pub fn warnings(&self) -> Vec<String> {
        let fits = |lines: &Vec<String>| {
            lines.iter().map(|line| line.chars().count()).sum::<usize>() <= ALL_WARNINGS_LENGTH
        };
        let longest = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let attempts = (1..=longest).map(|per_check| self.render(per_check, WARNING_LENGTH));
        attempts.take_while(fits).last().unwrap_or_else(|| {
            let checks = self.0.iter().filter(|lines| !lines.is_empty()).count();
            self.render(1, ALL_WARNINGS_LENGTH / checks.max(1))
        })
    }

    fn render(&self, per_check: usize, width: usize) -> Vec<String> {
        let mut rendered = Vec::new();
        for lines in &self.0 {
            for (index, line) in lines.iter().take(per_check).enumerate() {
                let left_out = if index + 1 == per_check { lines.len() - per_check } else { 0 };
                let count =
                    if left_out == 0 { String::new() } else { format!(" (and {left_out} more)") };
                rendered.push(fit(line, width - count.len()) + &count);
            }
        }
        rendered
    }
}

pub fn fit_warning(text: &str) -> String {
    fit(text, WARNING_LENGTH)
}

/// Drops whole sentences from the end where it can, so that no command is cut in half.
fn fit(text: &str, width: usize) -> String {
    let Some((end, _)) = (text.len() > width).then(|| text.char_indices().nth(width)).flatten()
    else {
        return text.to_owned();
    };
    match text[..end].rfind(". ") {
        Some(full_stop) => text[..=full_stop].to_owned(),
        None => text.chars().take(width - 3).chain("...".chars()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_appears_and_the_rest_is_counted() {
        let mut lines = Lines::default();
        for check in Check::all() {
            (0..50).for_each(|_| lines.add(check, &"é".repeat(300)));
        }
        let warnings = lines.warnings();
        assert_eq!(warnings.len(), Check::COUNT);
        assert!(warnings.iter().map(|line| line.chars().count()).sum::<usize>() <= 4096);
        for (line, check) in warnings.iter().zip(Check::all()) {
            assert!(
                line.starts_with(&format!("[{}] é", check.id()))
                    && line.ends_with("... (and 49 more)"),
                "{line}"
            );
        }
    }

    #[test]
    fn a_long_line_loses_its_last_sentence() {
        assert_eq!(fit("One. Two. Run: three", 19), "One. Two.");
        assert_eq!(fit("One. Two. Run: three", 20), "One. Two. Run: three");
    }
}
