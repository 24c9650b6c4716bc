//! The text of a file, or of standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::Result;

use super::limits::Budget;
use crate::report::{PIPE, Place};

pub const STANDARD_INPUT: &str = "-";
pub const GIT_CRYPT_MARK: &str = "\0GITCRYPT\0";

pub fn place_of(path: &Path) -> Place {
    let name = if path == STANDARD_INPUT { PIPE.into() } else { path.to_string_lossy() };
    Place { file: Some(name.into()), ..Place::default() }
}

pub fn read(path: &Path, budget: &mut Budget) -> Result<String> {
    match path == STANDARD_INPUT {
        true => read_from(io::stdin(), budget),
        false => read_from(File::open(path)?, budget),
    }
}

/// The text is taken for UTF-8, unless a byte order mark says otherwise.
pub fn read_from(source: impl Read, budget: &mut Budget) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(budget.bytes as u64 + 1).read_to_end(&mut bytes)?;
    budget.spend_bytes(bytes.len())?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// AGWA/git-crypt, `commands.cpp`.
pub fn is_locked_by_git_crypt(file: &Path) -> bool {
    let mut start = [0; GIT_CRYPT_MARK.len()];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start[..] == *GIT_CRYPT_MARK.as_bytes()
}
