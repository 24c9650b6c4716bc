//! Making users' text safe to print.

pub fn inert(text: &dyn ToString) -> String {
    replace_unprintable(&text.to_string(), |character| character.escape_debug().to_string())
}

/// Control characters, and the invisible ones that reorder or hide text.
pub fn replace_unprintable(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, ' '..='~') || character.escape_debug().len() == 1 {
            safe.push(character);
        } else {
            safe.push_str(&escape(character));
        }
    }
    safe
}
