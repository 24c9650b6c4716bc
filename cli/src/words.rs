//! Lists and commands in sentences.

const MOST_NAMED: usize = 4;

/// Such as `a, b and c`, or `a, b, c and 7 more`.
pub fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// Such as `the credentials of Secrets "a" and "b"`.
pub fn credentials_of(secrets: &[&str]) -> String {
    let mut distinct = secrets.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let names = some_of(distinct.iter().map(|name| format!("{name:?}")));
    format!("the credentials of Secret{} {names}", plural(distinct.len()))
}

/// The words as one command, quoted for a shell.
pub fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_default()
}
