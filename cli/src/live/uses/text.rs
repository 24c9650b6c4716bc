//! The answer of `uses`, for people.

use std::io::{self, Write};

use super::{Use, User, Users};
use crate::output::text::{BOLD, inert, write_notes};

pub fn write_users(out: &mut dyn Write, answer: &Users) -> io::Result<()> {
    let Users { identity, exists, users, notes, errors } = answer;
    let absence = if *exists == Some(false) { "does not exist, and " } else { "" };
    let count = match users.len() {
        0 => "no users".to_owned(),
        1 => "1 user".to_owned(),
        count => format!("{count} users"),
    };
    let doubt = if errors.is_empty() { "" } else { " in what could be read" };
    writeln!(out, "{BOLD}{}{BOLD:#} {absence}has {count}{doubt}.", inert(identity))?;

    let title = |user: &User| inert(&format!("{} {}", user.kind, user.name));
    let width = users.iter().map(|user| title(user).len()).max().unwrap_or(0);
    for user in users {
        let mut title = title(user);
        for way in &user.uses {
            writeln!(out, "  {:<width$}  {}", std::mem::take(&mut title), inert(&describe(way)))?;
        }
    }
    write_notes(out, notes)
}

fn describe(Use { how, keys, optional }: &Use) -> String {
    let keys = match keys.as_deref() {
        None => String::new(),
        Some([]) => ": every key".to_owned(),
        Some([key]) => format!(": key {key:?}"),
        Some(keys) => format!(": keys {}", format!("{keys:?}").trim_matches(['[', ']'])),
    };
    format!("{how}{keys}{}", if *optional { ", optional" } else { "" })
}
