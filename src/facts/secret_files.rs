//! The files that a pod's volumes take from Secrets.

use std::{collections::BTreeMap, rc::Rc};

use super::Facts;
use crate::{
    defect::Standing,
    kubernetes::{
        files::{Mounts, Origin, VolumeFiles, cleaned, first_in_folder},
        pod::{Container, Mount},
        secret::Secret,
        secret_ref::SecretRef,
        user::User,
    },
};

/// A volume with more whole Secrets than this is taken to hold any file.
const MOST_WHOLE_SECRETS: usize = 8;
/// A volume whose files have more owners than this is taken to be readable.
const MOST_OWNERS: usize = 8;

/// A file that a volume is known to lack.
pub struct AbsentFile<'facts> {
    pub file: String,
    pub standing: Standing,
    files: &'facts VolumeFiles<'facts>,
    whole_secrets: Vec<Rc<Secret>>,
}

#[derive(Clone, Copy)]
pub struct SecretFile<'a> {
    pub secret: &'a str,
    pub mode: i64,
    pub owner: i64,
}

/// The files of Secrets in one volume that a user cannot read.
pub struct ClosedFiles<'facts> {
    files: &'facts VolumeFiles<'facts>,
    /// Those that the pod names, by their path.
    named: BTreeMap<String, SecretFile<'facts>>,
    /// What stands for all the files of whole Secrets.
    others: Option<SecretFile<'facts>>,
}

impl<'facts> ClosedFiles<'facts> {
    pub fn first_under(&self, mount: &Mount) -> Option<SecretFile<'facts>> {
        let path = cleaned(&mount.sub_path);
        if !mount.sub_path_expr.is_empty() {
            None
        } else if path.is_empty() {
            self.named.values().next().copied().or(self.others)
        } else if self.files.named(&path).is_some() || self.files.has_folder(&path) {
            self.named.get(&path).or_else(|| first_in_folder(&self.named, &path)).copied()
        } else {
            self.others
        }
    }
}

impl AbsentFile<'_> {
    /// The files that the volume does have.
    pub fn others(&self) -> impl Iterator<Item = &str> {
        let keys = self.whole_secrets.iter().flat_map(|secret| secret.keys());
        self.files.all_named().map(|(path, _)| path).chain(keys)
    }
}

impl<'a> Facts<'a> {
    /// `None` if the volume takes nothing from a Secret, or may have this file or folder.
    pub fn absent_file(&self, volume: &str, file: &str) -> Option<AbsentFile<'_>> {
        let files = self.files().volume(volume).filter(|files| files.has_secrets)?;
        // The kubelet keeps its own folders under names that start with two dots.
        if file.is_empty() || file.starts_with("..") || files.has_an_optional_secret {
            return None;
        }
        self.lacks(files, file)
    }

    /// Whether the container may find a file at this path.
    pub fn may_find(&self, container: &Container, path: &str) -> bool {
        let place = Mounts::of(container).place_of(path);
        place.is_some_and(|place| {
            place.file.is_none_or(|file| self.may_hold(&place.mount.name, &file))
        })
    }

    pub fn may_hold(&self, volume: &str, file: &str) -> bool {
        self.files().volume(volume).is_some_and(|files| self.lacks(files, file).is_none())
    }

    /// The distinct owners of a volume's files. `None` if they are too many to judge.
    pub fn owners_in(&self, volume: &str) -> Option<Vec<i64>> {
        let volume = self.files().volume(volume)?.volume;
        let mut owners = vec![volume.default_user()];
        let items = volume.secrets().flat_map(|secret| secret.items.iter());
        for owner in items.filter_map(|item| item.user.integer()) {
            if !owners.contains(&owner) {
                owners.push(owner);
            }
            if owners.len() > MOST_OWNERS {
                return None;
            }
        }
        Some(owners)
    }

    pub fn closed_files(&self, volume: &str, user: User) -> Option<ClosedFiles<'_>> {
        let files = self.files().volume(volume)?;
        let (default_mode, default_user) =
            (files.volume.default_mode(), files.volume.default_user());
        let closed = |secret: &'a SecretRef<'a>, mode: i64, owner: i64| {
            let exists = || !secret.optional || self.secret(&secret.name).is_found();
            let file = SecretFile { secret: &secret.name, mode, owner };
            (!user.may_read(mode, owner) && exists()).then_some(file)
        };
        let named = files.all_named().filter_map(|(path, origin)| {
            let Origin::Secret(secret, item) = origin else { return None };
            let mode = item.mode.integer().unwrap_or(default_mode);
            let owner = item.user.integer().unwrap_or(default_user);
            Some((path.to_owned(), closed(secret, mode, owner)?))
        });
        let others = files
            .whole_secrets
            .iter()
            .find_map(|secret| closed(secret, default_mode, default_user));
        Some(ClosedFiles { files, named: named.collect(), others })
    }

    fn lacks<'facts>(
        &'facts self,
        files: &'facts VolumeFiles<'facts>,
        file: &str,
    ) -> Option<AbsentFile<'facts>> {
        if files.is_open
            || files.whole_secrets.len() > MOST_WHOLE_SECRETS
            || files.named(file).is_some()
            || files.has_folder(file)
        {
            return None;
        }
        let mut absent = AbsentFile {
            file: file.to_owned(),
            standing: Standing::Firm,
            files,
            whole_secrets: Vec::new(),
        };
        for reference in &files.whole_secrets {
            let secret =
                self.secret(&reference.name).found().filter(|secret| !secret.has_key(file))?;
            if self.standing_of_absent_key(&reference.name, &secret, file) == Standing::Late {
                absent.standing = Standing::Late;
            }
            absent.whole_secrets.push(secret);
        }
        Some(absent)
    }
}
