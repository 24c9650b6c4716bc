//! A copy of the files that a program is to read. It can be edited, and keeps the program away from
//! the checkout.

use std::{
    collections::BTreeMap,
    fs::File,
    hash::{BuildHasher, Hash, RandomState},
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use anyhow::{Context, Result};

use super::{Failure, TemporaryFolder};
use crate::{input::limits::Budget, threads::Memo};

/// Most builds of `--base` have the same files as those of the input, and so run only once.
static OUTPUTS: LazyLock<Memo<u64, Result<Arc<str>, Failure>>> = LazyLock::new(Memo::default);
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// The files that a program is run on, by their relative paths.
#[derive(Default)]
pub struct Stage {
    files: BTreeMap<PathBuf, Vec<u8>>,
    links: BTreeMap<PathBuf, PathBuf>,
    budget: Budget,
}

impl Stage {
    pub fn write(&mut self, path: PathBuf, content: impl Into<Vec<u8>>) {
        self.files.insert(path, content.into());
    }

    pub fn copy(&mut self, source: &Path, path: PathBuf) -> Result<()> {
        let mut content = Vec::new();
        let read = File::open(source)
            .and_then(|file| file.take(self.budget.bytes as u64 + 1).read_to_end(&mut content));
        self.budget
            .spend_bytes(read.with_context(|| format!("cannot read {}", source.display()))?)?;
        self.write(path, content);
        Ok(())
    }

    pub fn link(&mut self, path: PathBuf, target: PathBuf) {
        self.links.insert(path, target);
    }

    /// `program` gets the folder of the copy. `arguments` stand for all else that decides its output.
    pub fn run(
        &self,
        arguments: impl Hash,
        program: impl FnOnce(&Path) -> Result<String, Failure>,
    ) -> Result<Arc<str>, Failure> {
        OUTPUTS.get(&HASHER.hash_one((arguments, &self.files, &self.links)), || {
            program(self.write_out()?.path()).map(Arc::from)
        })
    }

    fn write_out(&self) -> Result<TemporaryFolder> {
        let folder = TemporaryFolder::new()?;
        let written = self.files.iter().try_for_each(|(path, content)| folder.write(path, content));
        let link =
            |(path, target): (&PathBuf, &PathBuf)| folder.link(path, &folder.path().join(target));
        written
            .and_then(|()| self.links.iter().try_for_each(link))
            .context("cannot write to TMPDIR")?;
        Ok(folder)
    }
}
