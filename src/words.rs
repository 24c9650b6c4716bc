//! Putting users' text into messages.

use std::fmt;

/// Longer than any name that Kubernetes or a registry accepts.
const LONGEST_QUOTE: usize = 400;
/// A check offers the nearest name in so many findings, which is all that a reply has room for.
pub const MOST_OFFERS: usize = 20;
/// Counting edits is slow, so it is done for only so many words: those with the most in common.
const SHORTLIST: usize = 3;
/// Two words that differ over a longer stretch are no misspellings of each other.
const LONGEST_DIFFERENCE: usize = 22;

/// Text in quotes, escaped so that it stays on one line and cannot steer a terminal.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown = &self.0[..self.0.floor_char_boundary(LONGEST_QUOTE)];
        fmt::Debug::fmt(shown, formatter)?;
        if shown.len() < self.0.len() { formatter.write_str("...") } else { Ok(()) }
    }
}

/// The candidate that `word` is most likely a misspelling of: at least half of it is the same.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let half = |candidate: &str| word.len().max(candidate.len()) / 2;
    let mut shortlist: Vec<(usize, &str)> = candidates
        .filter(|candidate| word.len().abs_diff(candidate.len()) <= half(candidate))
        .map(|candidate| {
            let (own, other) = without_common_ends(word, candidate);
            (own.len().max(other.len()), candidate)
        })
        .collect();
    shortlist.sort_by_key(|(difference, _)| *difference);
    let near = shortlist.into_iter().take(SHORTLIST).filter_map(|(_, candidate)| {
        let edits = edits_between(word, candidate)?;
        (edits <= half(candidate)).then_some((edits, candidate))
    });
    near.min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}

/// How many edits lie between two words, case aside. `None` if they are far apart.
pub fn edits_between(one: &str, other: &str) -> Option<usize> {
    let (one, other) = without_common_ends(one, other);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).to_ascii_lowercase();
    (one.len().max(other.len()) <= LONGEST_DIFFERENCE && one.is_ascii() && other.is_ascii())
        .then(|| strsim::osa_distance(&text(one), &text(other)))
}

/// Whether two names differ only by case, or by one edit or swap that touches no digit. Names that
/// differ only in a short last word, as `db-a` and `db-b` do, are two names.
pub fn is_a_likely_typo(one: &str, other: &str) -> bool {
    if one.len().abs_diff(other.len()) > 1 {
        return false;
    }
    let is_one_edit = match without_ends(one, other, u8::eq) {
        ([], []) => return false,
        ([byte], []) | ([], [byte]) => !byte.is_ascii_digit(),
        ([own], [others]) => !own.is_ascii_digit() && !others.is_ascii_digit(),
        ([first, second], swapped) if swapped == [*second, *first] => {
            !first.is_ascii_digit() && !second.is_ascii_digit()
        }
        _ => false,
    };
    let are_siblings = || {
        let stem = without_a_short_last_word(one);
        stem.is_some() && stem == without_a_short_last_word(other)
    };
    (is_one_edit || one.eq_ignore_ascii_case(other)) && !are_siblings()
}

/// `db-` for `db-ro`. `None` unless the last word has one or two letters.
fn without_a_short_last_word(name: &str) -> Option<&str> {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    (stem.ends_with(['-', '_', '.']) && matches!(name.len() - stem.len(), 1 | 2)).then_some(stem)
}

/// What remains of a near miss is short, and cheap to compare.
fn without_common_ends<'a>(one: &'a str, other: &'a str) -> (&'a [u8], &'a [u8]) {
    without_ends(one, other, u8::eq_ignore_ascii_case)
}

fn without_ends<'a>(
    one: &'a str,
    other: &'a str,
    are_equal: impl Fn(&u8, &u8) -> bool,
) -> (&'a [u8], &'a [u8]) {
    let is_the_same = |(one, other): &(&u8, &u8)| are_equal(one, other);
    let (one, other) = (one.as_bytes(), other.as_bytes());
    let start = one.iter().zip(other).take_while(is_the_same).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(is_the_same).count();
    (&one[..one.len() - end], &other[..other.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_similar_word_is_offered() {
        let offer = |word| nearest(word, ["password", "username"].into_iter());
        assert_eq!(offer("pasword"), Some("password"));
        assert_eq!(offer("DB_PASSWORD"), Some("password"));
        assert_eq!(offer("user"), Some("username"));
        assert_eq!(offer("ca.crt"), None);
        assert_eq!(offer("пароль-к-базе"), None);
        assert_eq!(offer("密码密码密"), None);
    }

    #[test]
    fn a_likely_typo_is_another_case_or_one_edit_without_a_digit() {
        for typo in ["db_pasword", "db_passsword", "db-password", "db_passwrod", "DB_Password"] {
            assert!(
                is_a_likely_typo(typo, "db_password") && is_a_likely_typo("db_password", typo),
                "{typo}"
            );
        }
        for other in ["db_password", "db_password2", "db_passw0rd", "db_paswrd", "DB_pasword", ""] {
            assert!(
                !is_a_likely_typo(other, "db_password") && !is_a_likely_typo("db_password", other),
                "{other}"
            );
        }
        assert!(!is_a_likely_typo("db-v1", "db-v2") && !is_a_likely_typo("db-v1", "db-1v"));
        assert!(is_a_likely_typo("bd-v1", "db-v1"));
    }

    #[test]
    fn names_that_differ_in_a_short_last_word_are_no_typo() {
        for (one, other) in
            [("db-a", "db-b"), ("db_ro", "db_rw"), ("db.a", "db.ab"), ("a-us", "a-su")]
        {
            assert!(!is_a_likely_typo(one, other) && !is_a_likely_typo(other, one), "{one}");
        }
        for (one, other) in
            [("db-a", "bd-a"), ("db-a", "db_a"), ("tls.crt", "tls.cr"), ("ab", "ac")]
        {
            assert!(is_a_likely_typo(one, other) && is_a_likely_typo(other, one), "{one}");
        }
    }

    #[test]
    fn quoted_text_is_inert() {
        assert_eq!(Quoted("a\"\n\u{1b}[2J\u{202e}").to_string(), r#""a\"\n\u{1b}[2J\u{202e}""#);
        assert!(Quoted(&"é".repeat(1000)).to_string().ends_with("é\"..."));
    }
}
