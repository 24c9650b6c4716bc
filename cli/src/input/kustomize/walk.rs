//! Following every path that a build would follow.

use std::{
    collections::{BTreeSet, HashSet, VecDeque},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    kustomization::{Kustomization, Plugin, Role, file_in, is_remote},
    outline::Outline,
};
use crate::{
    input::{documents, limits::Budget, paths, paths::real_from, text, text::place_of},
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
    /// The first reason not to start kustomize.
    pub obstacle: Option<Obstacle>,
    /// The first reason why kustomize would fail.
    pub fault: Option<Problem>,
}

pub struct Obstacle {
    /// The kustomization that has it.
    pub file: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Remote,
    Helm,
    Plugin,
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
    /// If its resources configure plugins: the kustomization that uses them, where their paths
    /// start.
    configures: Option<PathBuf>,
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
            let outcome = walker.load_path(&step, start, Role::Resource);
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

    fn stop(&mut self, step: &Step, cause: Cause) {
        self.walk.obstacle.get_or_insert_with(|| Obstacle { file: step.file.clone(), cause });
    }

    fn visit(&mut self, mut step: Step) -> Result<(), Problem> {
        self.walk.files.extend(paths::real(&step.file));
        let kustomization = self.sources.kustomization(&step.file)?;
        step.namespace = step.namespace.or(kustomization.namespace().map(str::to_owned));
        if kustomization.renders_charts() {
            self.stop(&step, Cause::Helm);
        } else if step.configures.is_some() && !kustomization.changes_nothing() {
            // A patch could give a plugin any path.
            self.stop(&step, Cause::Plugin);
        }
        let generated = kustomization.generated_secrets();
        self.walk.generated.extend(generated.map(|name| (name.to_owned(), step.namespace.clone())));
        for (entry, role) in kustomization.loads() {
            let configures = step.configures.is_some() && role == Role::Resource;
            let outcome = self.load(&step, entry, if configures { Role::Plugin } else { role });
            self.record(outcome);
        }
        Ok(())
    }

    fn load(&mut self, step: &Step, entry: &str, role: Role) -> Result<(), Problem> {
        let path = match role {
            Role::PatchText => return is_yaml(entry, step),
            Role::KeyedData => entry.split_once('=').map_or(entry, |(_, path)| path),
            _ => entry,
        };
        if is_remote(path) {
            self.stop(step, Cause::Remote);
            return Ok(());
        }
        // Kustomize takes an entry that may be either for YAML first, and only then for a path.
        let may_be_text = matches!(role, Role::Plugin | Role::PatchOrText) && path.contains(':');
        if may_be_text && role == Role::Plugin {
            self.configure(step, path, &step.file)?;
        }
        match real_from(step.file.parent().unwrap_or(&step.file), path) {
            Some(found) => self.load_path(step, &found, role),
            None if may_be_text => is_yaml(path, step),
            // What follows the `=` may be a value that belongs under `literals`.
            None if let Some((key, _)) = entry.split_once('=') => Err(fault(
                &step.file,
                &format!("the file that it names for {key:?} does not exist"),
            )),
            None => Err(fault(&step.file, &format!("it names {path:?}, which does not exist"))),
        }
    }

    fn load_path(&mut self, step: &Step, path: &Path, role: Role) -> Result<(), Problem> {
        if path.is_dir() && matches!(role, Role::Resource | Role::Plugin) {
            let shown = paths::shown(path);
            let file = file_in(path).ok_or_else(|| {
                fault(&step.file, &format!("it names {shown:?}, which has no kustomization"))
            })?;
            self.walk.included.insert(path.to_owned());
            let configures = (role == Role::Plugin).then(|| step.user().to_owned());
            self.unseen.push_back(Step { file, namespace: step.namespace.clone(), configures });
            return Ok(());
        }
        self.walk.files.insert(path.to_owned());
        is_regular(path)?;
        match role {
            Role::Data | Role::KeyedData => Ok(()),
            Role::Plugin => self.configure(step, &read(path)?, path),
            _ => {
                if role == Role::Resource {
                    self.walk.resources.push((path.to_owned(), step.namespace.clone()));
                }
                self.sources.outline(path).fault.clone().map_or(Ok(()), Err)
            }
        }
    }

    /// `text` configures generators or transformers, and stands in `file`.
    fn configure(&mut self, step: &Step, text: &str, file: &Path) -> Result<(), Problem> {
        // Kustomize reads these by other rules of merging, and so may see other paths.
        if text.contains("<<:") {
            self.stop(step, Cause::Plugin);
        }
        let user = Step { file: step.user().to_owned(), namespace: None, configures: None };
        for configuration in documents::whole(text, &place(file))? {
            match Plugin::of(&configuration) {
                Plugin::Helm => self.stop(step, Cause::Helm),
                Plugin::Other => self.stop(step, Cause::Plugin),
                Plugin::BuiltIn(loads) => {
                    for (entry, role) in loads {
                        let outcome = self.load(&user, entry, role);
                        self.record(outcome);
                    }
                }
            }
        }
        Ok(())
    }
}

impl Step {
    fn user(&self) -> &Path {
        self.configures.as_deref().unwrap_or(&self.file)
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
    Problem { place: place(file), message: message.to_owned() }
}
