//! `--base`: the files that the input is compared with.

mod git;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

use self::git::Repository;
use super::{
    STANDARD_INPUT,
    paths::{git_root, real, working_folder},
    programs::TemporaryFolder,
};

pub struct BaseFiles {
    /// From here, its paths look as those of the input do from the working folder.
    working_folder: PathBuf,
    paths: Vec<PathBuf>,
    _checkout: Option<TemporaryFolder>,
}

impl BaseFiles {
    /// `name` is a git revision, or else a file or folder. `input` has the paths of the command line.
    pub fn find(name: &str, input: &[PathBuf]) -> Result<Self> {
        let here = working_folder().context("cannot find the working folder")?;
        let real_input: Vec<PathBuf> = input.iter().filter_map(|path| real(path)).collect();
        let is_piped = input.iter().any(|path| path == STANDARD_INPUT)
            || real_input.iter().any(|path| !path.is_file() && !path.is_dir());
        let repository = git_root(real_input.first().unwrap_or(&here)).map(Repository::at);
        let commit = repository.as_ref().map(|repository| repository.commit(name));

        match (repository, commit, real(Path::new(name))) {
            (Some(repository), Some(Ok(Some(commit))), _) if !is_piped => BaseFiles::checked_out(
                &repository,
                &repository.merge_base(name, &commit)?,
                &here,
                &real_input,
            ),
            // Before a repository's first commit, everything in it is new.
            (_, Some(Ok(None)), _) if name == "HEAD" && !is_piped => {
                Ok(BaseFiles { working_folder: here, paths: Vec::new(), _checkout: None })
            }
            (.., Some(folder)) if folder.is_dir() => {
                Ok(BaseFiles { working_folder: folder, paths: vec![".".into()], _checkout: None })
            }
            _ if Path::new(name).exists() => {
                Ok(BaseFiles { working_folder: here, paths: vec![name.into()], _checkout: None })
            }
            _ if is_piped => bail!(
                "git has no earlier form of piped input: give --base a file or folder with the earlier manifests"
            ),
            (_, Some(Err(error)), _) => Err(error),
            (Some(repository), ..) => bail!(
                "there is no revision, file or folder {name:?}. {}",
                repository.how_to_fetch(name)
            ),
            (None, ..) => {
                bail!("there is no file or folder {name:?}, and the input is in no git repository")
            }
        }
    }

    fn checked_out(
        repository: &Repository,
        commit: &str,
        here: &Path,
        input: &[PathBuf],
    ) -> Result<Self> {
        let (root, checkout) = (repository.root(), TemporaryFolder::new()?);
        repository.write_files(commit, &checkout)?;
        let start = if here.starts_with(root) { here } else { root };
        let inner = start.strip_prefix(root)?;
        // The first marks the repository's root.
        [Path::new(".git"), inner].iter().try_for_each(|folder| checkout.create_folder(folder))?;

        let working_folder = checkout.path().join(inner);
        let relative = input
            .iter()
            .filter(|path| path.starts_with(root))
            .filter_map(|path| pathdiff::diff_paths(path, start));
        let paths = relative.map(|path| if path == Path::new("") { ".".into() } else { path });
        let paths = paths.filter(|path| working_folder.join(path).exists()).collect();
        Ok(BaseFiles { working_folder, paths, _checkout: Some(checkout) })
    }

    /// Changes the working folder while `read` runs, so no other thread may use files meanwhile.
    pub fn read<T>(self, read: impl FnOnce(&[PathBuf]) -> T) -> Result<T> {
        let here = env::current_dir()?;
        env::set_current_dir(&self.working_folder)?;
        let result = read(&self.paths);
        env::set_current_dir(here)?;
        Ok(result)
    }
}
