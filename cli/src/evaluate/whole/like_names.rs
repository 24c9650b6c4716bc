//! Names that are one edit or one added word apart.

use std::collections::HashMap;

/// Kubernetes allows no longer name.
const LONGEST_NAME: usize = 253;

/// An index, so that a search does not read every name.
#[derive(Default)]
pub struct LikeNames {
    names: Vec<String>,
    /// Two names that are one edit apart are equal once each has lost at most one letter.
    by_shortened: HashMap<String, Vec<usize>>,
    by_fewer_words: HashMap<String, Vec<usize>>,
}

impl LikeNames {
    pub fn among<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut index = LikeNames::default();
        for (position, name) in names.filter(|name| name.len() <= LONGEST_NAME).enumerate() {
            for shortened in without_a_letter(name) {
                index.by_shortened.entry(shortened).or_default().push(position);
            }
            for shortened in without_a_word(name) {
                index.by_fewer_words.entry(shortened).or_default().push(position);
            }
            index.names.push(name.to_owned());
        }
        index
    }

    /// Those that are one edit away come first.
    pub fn of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let name = if name.len() <= LONGEST_NAME && !self.names.is_empty() { name } else { "" };
        let under = |index: &'a HashMap<String, Vec<usize>>, key: &str| {
            let positions = index.get(key).into_iter().flatten();
            positions.map(|position| self.names[*position].as_str())
        };
        let edited =
            without_a_letter(name).into_iter().flat_map(move |key| under(&self.by_shortened, &key));
        let edited = edited.filter(move |other| strsim::osa_distance(name, other) == 1);
        let shorter = without_a_word(name).into_iter().flat_map(move |key| {
            under(&self.by_shortened, &key).filter(move |other| *other == key)
        });
        edited
            .chain(under(&self.by_fewer_words, name))
            .chain(shorter)
            .filter(move |_| !name.is_empty())
    }
}

/// The name itself comes first.
fn without_a_letter(name: &str) -> Vec<String> {
    let without =
        |(at, letter): (usize, char)| [&name[..at], &name[at + letter.len_utf8()..]].concat();
    let mut all = vec![name.to_owned()];
    all.extend(name.char_indices().map(without));
    // Only a doubled letter gives the same result twice.
    all.dedup();
    all
}

fn without_a_word(name: &str) -> Vec<String> {
    let words: Vec<&str> = name.split_inclusive(['-', '.']).collect();
    let without = |at: usize| {
        let rest = [&words[..at], &words[at + 1..]].concat().concat();
        rest.trim_end_matches(['-', '.']).to_owned()
    };
    (0..words.len()).map(without).filter(|rest| !rest.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_like_name_is_one_edit_or_one_word_away() {
        let is_like = |one, other| LikeNames::among([one].into_iter()).of(other).next().is_some();
        for other in [
            "shop-bd",
            "shop-d",
            "shop-db2",
            "shap-db",
            "shop-db-auth",
            "my-shop-db",
            "shop-main-db",
            "db",
            "shop",
        ] {
            assert!(is_like("shop-db", other) && is_like(other, "shop-db"), "{other}");
        }
        for other in ["shop-db", "shop-cache", "my-shop-db-auth", "hop-dbs", "shopdbauth", ""] {
            assert!(!is_like("shop-db", other) && !is_like(other, "shop-db"), "{other}");
        }
    }
}
