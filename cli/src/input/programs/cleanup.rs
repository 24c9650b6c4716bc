//! The child processes and temporary folders, which a signal must not leave behind.

use std::{
    collections::HashSet,
    fs, io,
    os::unix::{fs::symlink, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard},
    thread,
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};
use tempfile::TempDir;

#[derive(Default)]
struct Leftovers {
    groups: HashSet<Pid>,
    folders: HashSet<PathBuf>,
}

static LEFTOVERS: LazyLock<Mutex<Leftovers>> = LazyLock::new(Mutex::default);

/// Whoever starts a process or writes a file holds this, so that nothing new follows the cleanup.
static WORK: LazyLock<RwLock<()>> = LazyLock::new(|| {
    if let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) {
        thread::spawn(move || signals.forever().for_each(clean_up_and_end));
    }
    RwLock::default()
});

/// A folder that is removed when it is dropped, or at a signal.
pub struct TemporaryFolder {
    path: PathBuf,
    _folder: TempDir,
}

/// A program with all that it starts, as a version manager's shim starts the real one.
pub struct ProcessGroup(Pid);

impl TemporaryFolder {
    pub fn new() -> Result<Self> {
        let _work = work();
        let folder = tempfile::tempdir().context("cannot make a folder in TMPDIR")?;
        let path = folder.path().canonicalize()?;
        leftovers().folders.insert(path.clone());
        Ok(TemporaryFolder { path, _folder: folder })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn create_folder(&self, inner: &Path) -> io::Result<()> {
        let _work = work();
        fs::create_dir_all(self.path.join(inner))
    }

    pub fn write(&self, inner: &Path, content: &[u8]) -> io::Result<()> {
        self.create_folder(inner.parent().unwrap_or(inner))?;
        let _work = work();
        fs::write(self.path.join(inner), content)
    }

    /// Links come after all files, so that no file is written through one.
    pub fn link(&self, inner: &Path, target: &Path) -> io::Result<()> {
        if inner.ancestors().any(|above| self.path.join(above).is_symlink()) {
            return Ok(());
        }
        self.create_folder(inner.parent().unwrap_or(inner))?;
        let _work = work();
        symlink(target, self.path.join(inner))
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _work = work();
        _ = fs::remove_dir_all(&self.path);
        leftovers().folders.remove(&self.path);
    }
}

impl ProcessGroup {
    pub fn start(command: &mut Command) -> io::Result<(Self, Child)> {
        let _work = work();
        let child = command.process_group(0).spawn()?;
        let group = Pid::from_child(&child);
        leftovers().groups.insert(group);
        Ok((ProcessGroup(group), child))
    }

    pub fn kill(&self) {
        _ = kill_process_group(self.0, Signal::KILL);
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _work = work();
        leftovers().groups.remove(&self.0);
    }
}

fn work() -> RwLockReadGuard<'static, ()> {
    WORK.read().unwrap_or_else(PoisonError::into_inner)
}

fn leftovers() -> MutexGuard<'static, Leftovers> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clean_up_and_end(signal: i32) {
    let _no_more_work = WORK.write();
    let Leftovers { groups, folders } = &*leftovers();
    groups.iter().for_each(|group| _ = kill_process_group(*group, Signal::KILL));
    folders.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
    _ = emulate_default_handler(signal);
}
