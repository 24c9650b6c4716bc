//! Finds phrases as whole words. A name, a URL or a digest has no space in it, so it is one word,
//! and nothing inside it can pass for a phrase.

/// Go joins errors with punctuation. All such marks, and a message's two ends, become this word.
const BREAK: &str = ":";
const ANY_WORD: &str = "*";

pub struct Words(Vec<String>);

impl Words {
    pub fn of(message: &str) -> Self {
        Words(split(&format!("{BREAK} {message} {BREAK}")))
    }

    /// In a phrase, `*` is any one word and `:` is any break, so `: denied :` is a whole clause.
    pub fn say(&self, phrase: &str) -> bool {
        let phrase = split(phrase);
        let fits = |(word, wanted): (&String, &String)| wanted == ANY_WORD || word == wanted;
        !phrase.is_empty()
            && self.0.windows(phrase.len()).any(|run| run.iter().zip(&phrase).all(fits))
    }

    pub fn say_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.say(phrase))
    }

    /// The meaning of the first row that has one of its phrases here.
    pub fn look_up<T: Copy>(&self, table: &[(T, &[&str])]) -> Option<T> {
        table.iter().find(|(_, phrases)| self.say_any(phrases)).map(|(meaning, _)| *meaning)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

/// Whether the message has lost its end, and not only a URL's query.
pub fn is_cut(message: &str) -> bool {
    message.ends_with('…') && !message.ends_with("?…")
}

fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for piece in text.to_lowercase().split_whitespace() {
        let opened = piece.trim_start_matches(['[', '(']);
        let word = opened.trim_end_matches([':', ',', ';', '.', ']', ')']);
        if opened != piece && words.last().is_none_or(|last| last != BREAK) {
            words.push(BREAK.to_owned());
        }
        if !word.is_empty() {
            words.push(word.to_owned());
        }
        // A URL's query is removed together with the colon after it.
        if word != opened || word.ends_with("?…") {
            words.push(BREAK.to_owned());
        }
    }
    words.dedup_by(|one, other| one == BREAK && other == BREAK);
    words
}
