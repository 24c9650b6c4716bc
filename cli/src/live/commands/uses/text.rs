//! The answer of `uses`, for people.

use std::io::{self, Write};

use super::{Use, User, Users};
use crate::{
    live::snapshot::scope_in_words,
    report::{
        printable::inert,
        text::{BOLD, write_notes},
    },
};

pub fn write_users(out: &mut dyn Write, answer: &Users) -> io::Result<()> {
    let Users { kind, namespace, name, exists, created_by, users, notes, errors } = answer;
    let (identity, scope) = match namespace {
        Some(namespace) if *kind != "Registry" => {
            (format!("{kind} {namespace}/{name}"), String::new())
        }
        _ => (format!("{kind} {name}"), format!(" in {}", scope_in_words(namespace.as_deref()))),
    };
    let absence = if *exists == Some(false) { "does not exist, and " } else { "" };
    let count = match users.len() {
        0 => "no users".to_owned(),
        1 => "1 user".to_owned(),
        count => format!("{count} users"),
    };
    let doubt = if errors.is_empty() { "" } else { ", in what could be read" };
    writeln!(out, "{BOLD}{}{BOLD:#} {absence}has {count}{scope}{doubt}.", inert(&identity))?;
    if let Some(creator) = created_by {
        writeln!(out, "{}", inert(&creator.describe(*exists != Some(false))))?;
    }

    let title = |user: &User| {
        let is_told = |own: &&String| {
            Some(*own) == namespace.as_ref() || user.name.starts_with(&format!("{own}/"))
        };
        let place =
            user.namespace.as_ref().filter(|own| !is_told(own)).map(|own| format!("{own}/"));
        inert(&format!("{} {}{}", user.kind, place.unwrap_or_default(), user.name))
    };
    let width = users.iter().map(|user| title(user).len()).max().unwrap_or(0);
    for user in users {
        let mut title = title(user);
        for way in &user.uses {
            writeln!(out, "  {:<width$}  {}", std::mem::take(&mut title), inert(&describe(way)))?;
        }
    }
    write_notes(out, notes)
}

fn describe(Use { how, keys, optional, outdated, old_revision, .. }: &Use) -> String {
    let keys = match keys.as_deref() {
        None => String::new(),
        Some([]) => ": every key".to_owned(),
        Some([key]) => format!(": key {key:?}"),
        Some(keys) => format!(": keys {}", format!("{keys:?}").trim_matches(['[', ']'])),
    };
    let marks = [
        (optional, ", optional"),
        (outdated, ", read before it last changed, so the pod has the old value"),
        (old_revision, ", only in an old revision"),
    ];
    let marks: String =
        marks.into_iter().filter(|(holds, _)| **holds).map(|(_, words)| words).collect();
    format!("{how}{keys}{marks}")
}
