//! What `--base` had, in the terms in which the input is compared with it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use pod_credentials_policy::{Kind, Level};

use super::{LikeNames, Name, UsageIndex};
use crate::{
    evaluate::cluster::{Builds, Cluster, Viewpoint},
    inventory::{
        Found, Key,
        builds::{Build, State},
    },
    report::{JudgedObject, Problem, Report, without_a_hash},
    threads::Memo,
};

/// The folder of the build, if there is one, and the level of a finding there.
type LevelInBuild = (Option<Arc<str>>, Level);

#[derive(Default)]
pub struct Base {
    /// The gravest level for each fingerprint, in each build that had it.
    findings: HashMap<String, Vec<LevelInBuild>>,
    errors: Vec<Problem>,
    /// For each name that a build used, by the build's folder: whether the base made it for that build.
    was_made: HashMap<Name, HashMap<Option<PathBuf>, bool>>,
    made: HashSet<Name>,
    /// For a kind and a namespace, the names that were used.
    used: HashMap<(Kind, String), BTreeSet<String>>,
    used_anywhere: HashSet<(Kind, String)>,
    like_names: Memo<(Kind, String), Arc<LikeNames>>,
    /// For each folder, how its builds came out.
    folders: HashMap<PathBuf, Outcome>,
    /// A folder that was checked no longer is, so the input may still make what it seems not to.
    has_lost_a_build: bool,
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    built: usize,
    unbuilt: usize,
    left_out: usize,
}

impl Base {
    pub fn add_build(&mut self, cluster: &Cluster, usage: &UsageIndex) {
        let build = cluster.build();
        add_outcome(&mut self.folders, build);
        for (kind, namespace, name) in usage.used.iter().filter(|_| build.state != State::Unlisted)
        {
            let is_made = cluster.is_made(Key { kind: *kind, namespace, name });
            let (kind, name) = (*kind, without_a_hash(name).to_owned());
            let by_build =
                self.was_made.entry((kind, namespace.clone(), name.clone())).or_default();
            *by_build.entry(build.folder.clone()).or_insert(true) &= is_made;
            self.used.entry((kind, namespace.clone())).or_default().insert(name.clone());
            self.used_anywhere.insert((kind, name));
        }
        let objects = &build.inventory.objects;
        for (namespace, name) in objects.names().filter(|_| build.state == State::Built) {
            let is_made = |kind: &Kind| {
                matches!(
                    objects.find(Key { kind: *kind, namespace, name }),
                    Found::AsListed(_) | Found::Expected(_)
                )
            };
            let kinds = [Kind::Secret, Kind::ServiceAccount].into_iter().filter(is_made);
            self.made.extend(
                kinds.map(|kind| (kind, namespace.to_owned(), without_a_hash(name).to_owned())),
            );
        }
    }

    pub fn add_report(&mut self, report: Report) {
        for object in &report.objects {
            for finding in &object.findings {
                self.findings
                    .entry(object.fingerprint(finding))
                    .or_default()
                    .push((object.place.build.clone(), finding.level));
            }
        }
        self.errors = report.errors;
    }

    /// Gives each folder that was checked, is still there, and no longer is, with what it holds.
    pub fn compare_folders(&mut self, builds: &Builds) -> Vec<(PathBuf, &'static str)> {
        let mut now = HashMap::new();
        builds.all.iter().for_each(|build| add_outcome(&mut now, build));
        let mut lost = Vec::new();
        for build in &builds.all {
            let (Some(folder), State::Unbuilt(kind)) = (&build.folder, build.state) else {
                continue;
            };
            let (Some(old), Some(new)) = (self.folders.get(folder), now.remove(folder)) else {
                continue;
            };
            if new.built < old.built && new.unbuilt > old.unbuilt {
                lost.push((folder.clone(), kind));
                self.has_lost_a_build = true;
            }
        }
        lost
    }

    /// Whether the base made this object, which the build now lacks.
    pub fn has_made(&self, viewpoint: &Viewpoint, key: Key) -> bool {
        let (builds, name) =
            (&viewpoint.builds, (key.kind, key.namespace.to_owned(), key.name.to_owned()));
        let for_this_build =
            self.was_made.get(&name).and_then(|all| all.get(&viewpoint.own().folder));
        // A build that is new, or has moved, may lack what only another cluster's has.
        let is_made_by_none = || {
            let mut others = builds
                .about(key)
                .map(|position| &builds.all[position])
                .filter(|build| build.state != State::Unlisted);
            self.made.contains(&name)
                && others.all(|build| build.inventory.objects.origins(key).is_empty())
        };
        !self.has_lost_a_build && for_this_build.copied().unwrap_or_else(is_made_by_none)
    }

    /// A name that the base used there and that `is_meant` accepts, unless it used the absent name too.
    pub fn name_mistyped_as(&self, absent: Key, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        let place = (absent.kind, absent.namespace.to_owned());
        let names = self
            .used
            .get(&place)
            .filter(|_| !self.used_anywhere.contains(&(absent.kind, absent.name.to_owned())))?;
        let index = self
            .like_names
            .get(&place, || Arc::new(LikeNames::among(names.iter().map(String::as_str))));
        index.of(absent.name).find(|name| is_meant(name)).map(str::to_owned)
    }

    pub fn was_as_partial_as(&self, build: &Build) -> bool {
        let outcome = build.folder.as_ref().and_then(|folder| self.folders.get(folder));
        outcome.is_some_and(|outcome| outcome.built > 0 && outcome.left_out == build.left_out.len())
    }

    /// An error that was only a warning in the base is new.
    pub fn mark_findings(&self, object: &mut JudgedObject) {
        let is_old = |finding: &_| {
            let all = self.findings.get(&object.fingerprint(finding))?;
            // Another overlay's finding is not this one's, unless this one is new or has moved.
            let folder = object.place.build.as_deref().filter(|folder| {
                self.folders.get(Path::new(folder)).is_some_and(|old| old.built > 0)
            });
            let levels = all.iter().filter(|(build, _)| {
                folder.is_none() || build.is_none() || build.as_deref() == folder
            });
            levels.map(|(_, level)| *level).max()
        };
        let old_levels: Vec<Option<Level>> = object.findings.iter().map(is_old).collect();
        for (finding, old) in object.findings.iter_mut().zip(old_levels) {
            finding.is_in_base =
                old.is_some_and(|old| old == Level::Reject || finding.level != Level::Reject);
        }
    }

    /// Each of the base's errors excuses one: in the same file, or in any if that file is gone.
    pub fn mark_errors(&self, errors: &mut [Problem]) {
        let mut unclaimed: HashMap<(Option<Arc<str>>, String), usize> = HashMap::new();
        for Problem { place, message, .. } in &self.errors {
            let file = place.file.clone().filter(|file| Path::new(&**file).exists());
            *unclaimed.entry((file, message.clone())).or_default() += 1;
        }
        let mut claim = |file: Option<Arc<str>>, message: &str| {
            let count = unclaimed.get_mut(&(file, message.to_owned())).filter(|count| **count > 0);
            count.map(|count| *count -= 1).is_some()
        };
        for error in errors.iter_mut().filter(|error| error.place.file.is_some()) {
            error.is_in_base =
                claim(error.place.file.clone(), &error.message) || claim(None, &error.message);
        }
    }
}

fn add_outcome(folders: &mut HashMap<PathBuf, Outcome>, build: &Build) {
    let Some(folder) = &build.folder else { return };
    let outcome = folders.entry(folder.clone()).or_default();
    outcome.built += usize::from(build.state == State::Built);
    outcome.unbuilt += usize::from(matches!(build.state, State::Unbuilt(_)));
    outcome.left_out = outcome.left_out.max(build.left_out.len());
}
