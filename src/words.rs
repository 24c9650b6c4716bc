//! Putting users' text into messages.

use std::fmt;

/// Longer than any name that Kubernetes or a registry accepts.
const LONGEST_QUOTE: usize = 400;
/// Cells of edit-distance tables that one search may fill.
const SEARCH_BUDGET: usize = 200_000;

/// Text in quotes, escaped so that it stays on one line and cannot steer a terminal.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown = &self.0[..self.0.floor_char_boundary(LONGEST_QUOTE)];
        write!(formatter, "{shown:?}{}", if shown.len() < self.0.len() { "..." } else { "" })
    }
}

/// The candidate that `word` is most likely a misspelling of: at least half of it is the same.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let length = word.chars().count();
    let mut budget = SEARCH_BUDGET;
    let mut best: Option<(usize, &str)> = None;
    for candidate in candidates {
        let tolerance = length.max(candidate.len()) / 2;
        if length.abs_diff(candidate.len()) > tolerance {
            continue;
        }
        let Some(left) = budget.checked_sub(length.saturating_mul(candidate.len())) else {
            break;
        };
        budget = left;
        let distance = strsim::osa_distance(&word, &candidate.to_ascii_lowercase());
        if distance <= tolerance && best.is_none_or(|(least, _)| distance < least) {
            best = Some((distance, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_similar_word_is_offered() {
        let offer = |word| nearest(word, &mut ["password", "username"].into_iter());
        assert_eq!(offer("pasword"), Some("password"));
        assert_eq!(offer("DB_PASSWORD"), Some("password"));
        assert_eq!(offer("user"), Some("username"));
        assert_eq!(offer("ca.crt"), None);
        assert_eq!(offer("пароль-к-базе"), None);
        assert_eq!(offer("密码密码密"), None);
    }

    #[test]
    fn quoted_text_is_inert() {
        assert_eq!(Quoted("a\"\n\u{1b}[2J\u{202e}").to_string(), r#""a\"\n\u{1b}[2J\u{202e}""#);
        assert!(Quoted(&"é".repeat(1000)).to_string().ends_with("é\"..."));
    }
}
