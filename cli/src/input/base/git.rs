//! Reading a commit's files. `git cat-file` gives them as they are stored, and runs no filter or hook.

use std::{
    ffi::OsStr,
    io::{self, BufRead, BufReader, Read, Seek, Write},
    os::unix::ffi::OsStrExt,
    path::{Component, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::{
    input::{
        paths::joined,
        programs::{self, Failure, TemporaryFolder},
    },
    words::command,
};

/// No manifest, chart or generator's file is that large.
const LARGEST_FILE: u64 = 256 << 20;
const LINK_MODE: &str = "120000";
/// A hook that git runs has these set, for its own repository.
const OF_ANOTHER_REPOSITORY: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

pub struct Repository {
    root: PathBuf,
}

struct Blob {
    id: String,
    path: PathBuf,
    is_a_link: bool,
}

impl Repository {
    pub fn at(root: &Path) -> Self {
        Repository { root: root.to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// `None` if git knows no such revision.
    pub fn commit(&self, revision: &str) -> Result<Option<String>> {
        self.line_of(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    pub fn merge_base(&self, revision: &str, commit: &str) -> Result<String> {
        let found = self.line_of(&["merge-base", commit, "HEAD"])?;
        found.with_context(|| {
            format!(
                "this clone has no commit that {revision:?} and HEAD share. {}",
                self.how_to_fetch(revision)
            )
        })
    }

    pub fn how_to_fetch(&self, revision: &str) -> String {
        let is_shallow = self
            .line_of(&["rev-parse", "--is-shallow-repository"])
            .is_ok_and(|answer| answer.as_deref() == Some("true"));
        let branch = revision
            .strip_prefix("origin/")
            .map(|branch| format!("+refs/heads/{branch}:refs/remotes/origin/{branch}"));
        let is_an_id =
            revision.len() >= 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        let wanted = branch.as_deref().or(is_an_id.then_some(revision));
        let fetch = command(
            ["git", "fetch"]
                .into_iter()
                .chain(is_shallow.then_some("--unshallow"))
                .chain(["origin"])
                .chain(wanted),
        );
        let reason =
            if is_shallow { "The clone is shallow." } else { "It may not have been fetched." };
        format!("{reason} Run: {fetch}")
    }

    pub fn write_files(&self, commit: &str, folder: &TemporaryFolder) -> Result<()> {
        let list = |output: &mut dyn Read| {
            let records = BufReader::new(output).split(0);
            records
                .filter_map(|record| record.map(|record| Blob::of(&record)).transpose())
                .map(|blob| Ok(blob?))
                .collect()
        };
        let blobs: Vec<Blob> =
            programs::run(&mut self.git(&["ls-tree", "-r", "-z", "--full-tree", commit]), list)
                .map_err(in_words)?;
        let mut ids = tempfile::tempfile().context("cannot make a file in TMPDIR")?;
        ids.write_all(
            blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect::<String>().as_bytes(),
        )?;
        ids.rewind()?;

        let write = |output: &mut dyn Read| {
            let (mut output, mut links) = (BufReader::new(output), Vec::new());
            for blob in &blobs {
                match next_content(&mut output)? {
                    Some(target) if blob.is_a_link => links.push((&blob.path, target)),
                    Some(content) => {
                        folder.write(&blob.path, &content).context("cannot write to TMPDIR")?
                    }
                    None => {}
                }
            }
            for (path, target) in links {
                let beside = folder.path().join(path.parent().unwrap_or(path));
                let target = joined(&beside, &String::from_utf8_lossy(&target));
                if !target.starts_with(folder.path())
                    || target.components().any(|part| part == Component::ParentDir)
                {
                    continue;
                }
                folder.link(path, &target)?;
            }
            Ok(())
        };
        programs::run(self.git(&["cat-file", "--batch"]).stdin(ids), write).map_err(in_words)
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut git = programs::command("git");
        git.current_dir(&self.root).args(["-c", "core.fsmonitor=false"]).args(arguments);
        OF_ANOTHER_REPOSITORY.iter().for_each(|variable| _ = git.env_remove(variable));
        git
    }

    /// `None` if git fails without a word, which is its way to say no.
    fn line_of(&self, arguments: &[&str]) -> Result<Option<String>> {
        match programs::text_of(&mut self.git(arguments)) {
            Ok(text) => Ok(Some(text.trim().to_owned())),
            Err(Failure::OfTheInput(complaint)) if complaint.is_empty() => Ok(None),
            Err(failure) => Err(in_words(failure)),
        }
    }
}

impl Blob {
    /// Reads `MODE TYPE ID<tab>PATH`. `None` for a submodule, and for a path that leaves the folder.
    fn of(record: &[u8]) -> Option<Self> {
        let (head, path) = record.split_at(record.iter().position(|byte| *byte == b'\t')?);
        let [mode, "blob", id] = Vec::from_iter(str::from_utf8(head).ok()?.split(' '))[..] else {
            return None;
        };
        let path = Path::new(OsStr::from_bytes(&path[1..]));
        let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
        is_plain.then(|| Blob {
            id: id.to_owned(),
            path: path.to_owned(),
            is_a_link: mode == LINK_MODE,
        })
    }
}

/// Reads `ID TYPE SIZE`, the content, and a line break. `None` if the content is too large to keep.
fn next_content(output: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut head = String::new();
    output.read_line(&mut head)?;
    let Some(size) = head.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok())
    else {
        bail!(
            "this clone lacks some of its files, as a partial clone does. Run: git fetch --refetch --no-filter origin"
        );
    };
    let mut rest = output.take(size + 1);
    if size > LARGEST_FILE {
        io::copy(&mut rest, &mut io::sink())?;
        return Ok(None);
    }
    let mut content = Vec::new();
    rest.read_to_end(&mut content)?;
    ensure!(content.pop() == Some(b'\n'), "git's answer broke off");
    Ok(Some(content))
}

/// These commands of git quote no file's content.
fn in_words(failure: Failure) -> Error {
    match failure {
        Failure::NotInstalled => anyhow!("git is not on PATH"),
        Failure::OfTheProgram(reason) => anyhow!(reason),
        Failure::OfTheInput(complaint) => {
            anyhow!("git says: {}", complaint.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    }
}
