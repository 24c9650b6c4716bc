//! The words that several checks share.

pub mod absences;
pub mod commands;
pub mod near_miss;
pub mod pull_secrets;
pub mod registries;
pub mod tokens;

use std::{borrow::Cow, collections::BTreeSet};

use crate::{
    defect::Defect,
    facts::{Facts, variables::UnusualVariable},
    kubernetes::is_object_name,
    words::Quoted,
};

/// The end of a sentence about an object that is missing.
pub fn absence(name: &str, namespace: &str) -> Cow<'static, str> {
    if is_object_name(name) {
        format!("does not exist in namespace {}", Quoted(namespace)).into()
    } else {
        IMPOSSIBLE.into()
    }
}

/// A fix that a developer cannot apply, for an image that needs no pull Secret. It is short, so
/// that a warning has room for it.
pub const OR_LIST_IT_AS_PUBLIC: &str = "An administrator can list it under images.public.";

pub const IMPOSSIBLE: &str = "cannot exist, as that is not a valid name";

/// What to do about a name that no Secret could have.
pub fn fix_for_the_name(name: &str) -> &'static str {
    if name.starts_with("map[") || name.starts_with('[') {
        "A template printed a whole map or list here: give it only the Secret's name."
    } else if name.bytes().any(|byte| matches!(byte, b'<' | b'%' | b'$' | b'{')) {
        "A variable was never filled in: give it the Secret's name."
    } else if name.as_bytes().contains(&b'/') {
        "Leave out the namespace: a pod can only use the Secrets of its own."
    } else {
        "Correct it: a name has only lower case letters, digits, \"-\" and \".\"."
    }
}

/// Such as `"a", "b" and 3 more`.
pub fn some_of(names: &BTreeSet<String>) -> String {
    const MOST_NAMED: usize = 5;
    let mut named: Vec<String> =
        names.iter().take(MOST_NAMED).map(|name| Quoted(name).to_string()).collect();
    if names.len() > MOST_NAMED {
        named.push(format!("{} more", names.len() - MOST_NAMED));
    }
    match named.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => named.concat(),
    }
}

/// `fault` completes "but it".
pub fn variable_defect(
    facts: &Facts,
    variable: &UnusualVariable,
    fault: &str,
    fix: &'static str,
) -> Defect {
    let problem = format!(
        "Container {} reads key {} of Secret {} as a variable, but it {fault}.",
        Quoted(variable.container),
        Quoted(&variable.key),
        Quoted(&variable.secret)
    );
    let basis = facts.basis_of_content(&variable.secret);
    Defect { basis, ..Defect::new(variable.subject(), problem, fix) }
}
