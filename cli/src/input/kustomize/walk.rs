//! Following every path that a build would follow.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::Value;

use super::{
    kustomization::{Kustomization, Plugin, Role, file_in, is_remote},
    outline::Outline,
};
use crate::{
    input::{documents, limits::Budget, paths, text, text::place_of},
    report::{Place, Problem},
    threads::Memo,
};

/// Each file is read once, however many builds use it.
#[derive(Default)]
pub struct Sources {
    kustomizations: Memo<PathBuf, Result<Arc<Kustomization>, Problem>>,
    outlines: Memo<PathBuf, Arc<Outline>>,
}

/// All its paths are real.
#[derive(Default)]
pub struct Walk {
    /// The folders that a kustomization includes.
    pub included: BTreeSet<PathBuf>,
    /// Each file that is loaded.
    pub files: BTreeSet<PathBuf>,
    /// The files of objects, each with the namespace that a kustomization gives it.
    pub resources: Vec<(PathBuf, Option<String>)>,
    /// The names of the Secrets that are generated, likewise.
    pub generated: Vec<(String, Option<String>)>,
    /// The kustomizations and patches, the outermost first.
    pub patches: Vec<PathBuf>,
    /// Each path that leads through a link, and where it leads.
    pub links: BTreeMap<PathBuf, PathBuf>,
    pub left_out: Vec<LeftOut>,
    pub decrypted: Vec<Decrypted>,
    pub charts: Vec<Chart>,
    /// The first reason why kustomize would fail.
    pub fault: Option<Problem>,
}

/// An entry of a kustomization's list, such as a path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Entry {
    pub file: PathBuf,
    pub text: String,
}

/// What kustomize must not load, or cannot.
#[derive(PartialEq)]
pub struct LeftOut {
    pub entry: Entry,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Remote,
    Chart,
    Plugin,
    GitCrypt,
}

/// A generator that runs KSOPS.
pub struct Decrypted {
    pub entry: Entry,
    pub configuration: Value,
}

/// An entry of `helmCharts`.
pub struct Chart {
    pub kustomization: PathBuf,
    pub entry: Value,
    /// That which a kustomization gives it.
    pub namespace: Option<String>,
}

struct Walker<'a> {
    sources: &'a Sources,
    walk: Walk,
    unseen: VecDeque<Step>,
}

/// A kustomization that is to be walked.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Step {
    file: PathBuf,
    /// The outermost kustomization that sets one wins.
    namespace: Option<String>,
    /// If its resources configure plugins: the entry of the kustomization that uses them, where their
    /// paths start.
    configures: Option<Entry>,
}

impl Sources {
    pub fn kustomization(&self, file: &Path) -> Result<Arc<Kustomization>, Problem> {
        self.kustomizations.get(&file.to_owned(), || {
            let first = documents::whole(&read(file)?, &place(file))?.into_iter().next();
            Ok(Arc::new(Kustomization(first.unwrap_or_default())))
        })
    }

    pub fn outline(&self, file: &Path) -> Arc<Outline> {
        self.outlines.get(&file.to_owned(), || Arc::new(Outline::of(file)))
    }

    /// `starts` are files of objects, and folders that have a kustomization.
    pub fn walk(&self, starts: &[PathBuf], namespace: Option<&str>) -> Walk {
        let mut walker = Walker { sources: self, walk: Walk::default(), unseen: VecDeque::new() };
        for start in starts {
            let namespace = namespace.map(str::to_owned);
            let step = Step { file: start.clone(), namespace, configures: None };
            let outcome = walker.load_path(&step, &step.entry(""), start, Role::Resource);
            walker.record(outcome);
        }
        walker.walk.included.clear();
        let mut seen = HashSet::new();
        while let Some(step) = walker.unseen.pop_front() {
            if seen.insert(step.clone()) {
                let outcome = walker.visit(step);
                walker.record(outcome);
            }
        }
        walker.walk
    }
}

impl Walker<'_> {
    fn record(&mut self, outcome: Result<(), Problem>) {
        self.walk.fault = self.walk.fault.take().or(outcome.err());
    }

    fn leave_out(&mut self, entry: &Entry, cause: Cause) {
        let left_out = LeftOut { entry: entry.clone(), cause };
        if !self.walk.left_out.contains(&left_out) {
            self.walk.left_out.push(left_out);
        }
    }

    /// The real path of one that has no `..`.
    fn resolve(&mut self, written: PathBuf) -> Option<PathBuf> {
        let real = paths::real(&written)?;
        if real != written {
            self.walk.links.insert(written, real.clone());
        }
        Some(real)
    }

    fn visit(&mut self, mut step: Step) -> Result<(), Problem> {
        self.walk.files.extend(paths::real(&step.file));
        self.walk.patches.push(step.file.clone());
        let kustomization = self.sources.kustomization(&step.file)?;
        step.namespace = step.namespace.or(kustomization.namespace().map(str::to_owned));
        for entry in kustomization.charts() {
            self.leave_out(&step.entry(""), Cause::Chart);
            let (kustomization, namespace) = (step.file.clone(), step.namespace.clone());
            self.walk.charts.push(Chart { kustomization, entry: entry.clone(), namespace });
        }
        if step.configures.is_some() && !kustomization.changes_nothing() {
            // A patch could give a plugin any path.
            self.leave_out(&step.entry(""), Cause::Plugin);
        }
        let generated = kustomization.generated_secrets();
        self.walk.generated.extend(generated.map(|name| (name.to_owned(), step.namespace.clone())));
        for (text, role) in kustomization.loads() {
            let role = if step.configures.is_some() && role == Role::Resource {
                Role::Plugin
            } else {
                role
            };
            let outcome = self.load(&step, &step.entry(text), text, role);
            self.record(outcome);
        }
        Ok(())
    }

    /// `entry` is what must be left out if `text` cannot be loaded.
    fn load(&mut self, step: &Step, entry: &Entry, text: &str, role: Role) -> Result<(), Problem> {
        let path = match role {
            Role::PatchText => return is_yaml(text, step),
            Role::KeyedData => text.split_once('=').map_or(text, |(_, path)| path),
            _ => text,
        };
        if is_remote(path) {
            self.leave_out(entry, Cause::Remote);
            return Ok(());
        }
        // Kustomize takes an entry that may be either for YAML first, and only then for a path.
        let may_be_text = matches!(role, Role::Plugin | Role::PatchOrText) && path.contains(':');
        if may_be_text && role == Role::Plugin {
            self.configure(step, entry, path, &step.file)?;
        }
        match self.resolve(paths::joined(step.file.parent().unwrap_or(&step.file), path)) {
            Some(found) => self.load_path(step, entry, &found, role),
            None if may_be_text => is_yaml(path, step),
            // What follows the `=` may be a value that belongs under `literals`.
            None if let Some((key, _)) = text.split_once('=') => Err(fault(
                &step.file,
                &format!("the file that it names for {key:?} does not exist"),
            )),
            None => Err(fault(&step.file, &format!("it names {path:?}, which does not exist"))),
        }
    }

    fn load_path(
        &mut self,
        step: &Step,
        entry: &Entry,
        path: &Path,
        role: Role,
    ) -> Result<(), Problem> {
        if path.is_dir() && matches!(role, Role::Resource | Role::Plugin) {
            let shown = paths::shown(path);
            let file = file_in(path).ok_or_else(|| {
                fault(&step.file, &format!("it names {shown:?}, which has no kustomization"))
            })?;
            self.walk.included.insert(path.to_owned());
            let configures = (role == Role::Plugin).then(|| entry.clone());
            self.unseen.push_back(Step { file, namespace: step.namespace.clone(), configures });
            return Ok(());
        }
        self.walk.files.insert(path.to_owned());
        is_regular(path)?;
        if text::is_locked_by_git_crypt(path) {
            self.leave_out(entry, Cause::GitCrypt);
            return Ok(());
        }
        match role {
            Role::Data | Role::KeyedData => return Ok(()),
            Role::Plugin => return self.configure(step, entry, &read(path)?, path),
            Role::Resource => self.walk.resources.push((path.to_owned(), step.namespace.clone())),
            _ => self.walk.patches.push(path.to_owned()),
        }
        self.sources.outline(path).fault.clone().map_or(Ok(()), Err)
    }

    /// `text` configures generators or transformers, and stands in `file`.
    fn configure(
        &mut self,
        step: &Step,
        entry: &Entry,
        text: &str,
        file: &Path,
    ) -> Result<(), Problem> {
        // Kustomize reads these by other rules of merging, and so may see other paths.
        if text.contains("<<:") {
            self.leave_out(entry, Cause::Plugin);
        }
        let user =
            Step { file: entry.file.clone(), namespace: step.namespace.clone(), configures: None };
        for configuration in documents::whole(text, &place(file))? {
            let loads = match Plugin::of(&configuration) {
                Plugin::BuiltIn(loads) => loads,
                // Its paths go into the kustomization, where a remote one would be fetched.
                Plugin::Ksops(loads)
                    if !loads.iter().any(|(path, _)| path.split('=').any(is_remote)) =>
                {
                    if self
                        .walk
                        .decrypted
                        .iter()
                        .all(|one| (&one.entry, &one.configuration) != (entry, &configuration))
                    {
                        self.walk.decrypted.push(Decrypted {
                            entry: entry.clone(),
                            configuration: configuration.clone(),
                        });
                    }
                    loads
                }
                other => {
                    self.leave_out(
                        entry,
                        if let Plugin::Helm = other { Cause::Chart } else { Cause::Plugin },
                    );
                    continue;
                }
            };
            for (text, role) in loads {
                let outcome = self.load(&user, entry, text, role);
                self.record(outcome);
            }
        }
        Ok(())
    }
}

impl Step {
    fn entry(&self, text: &str) -> Entry {
        self.configures.clone().unwrap_or(Entry { file: self.file.clone(), text: text.to_owned() })
    }
}

impl Cause {
    /// As the summary counts it.
    pub fn name(self) -> &'static str {
        match self {
            Cause::Remote => "remote entry",
            Cause::Chart => "Helm chart",
            Cause::Plugin => "plugin",
            Cause::GitCrypt => "git-crypt file",
        }
    }
}

fn read(file: &Path) -> Result<String, Problem> {
    is_regular(file)?;
    text::read(file, &mut Budget::default()).map_err(|error| Problem::at(place(file), &error))
}

/// Opening a FIFO waits for its writer.
fn is_regular(file: &Path) -> Result<(), Problem> {
    if file.is_file() { Ok(()) } else { Err(fault(file, "not a regular file")) }
}

/// Kustomize has no limit on what aliases copy, so it gets only what keeps within ours.
fn is_yaml(text: &str, step: &Step) -> Result<(), Problem> {
    let outcome = documents::whole(text, &Place::default());
    outcome.map(drop).map_err(|problem| fault(&step.file, &format!("a patch in it: {problem}")))
}

fn place(file: &Path) -> Place {
    place_of(&paths::shown(file))
}

fn fault(file: &Path, message: &str) -> Problem {
    Problem::new(place(file), message.to_owned())
}
