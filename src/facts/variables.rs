//! The values that reach a pod's containers as variables.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Facts;
use crate::{
    ecosystem::path_variables,
    kubernetes::{
        environment::{Imports, SecretValue, winners},
        pod::{Container, EnvFrom},
        secret::Secret,
        secret_ref::SecretRef,
        secret_use::SecretUse,
        value::Shape,
    },
    lookup::answer::{Cause, Limit},
    subject::{Subject, SubjectKind},
};

/// In one container's `envFrom`.
pub const MOST_SOURCES: usize = 200;
/// That a pod takes from Secrets by `envFrom`. Containers with the same list count once.
pub const MOST_IMPORTS: usize = 5000;
/// Of those, with a `prefix`. Each such name must be built.
pub const MOST_PREFIXED: usize = 2000;

/// A Secret's value that is no plain line, with the first container that gets it as a variable.
pub struct UnusualVariable<'a> {
    pub container: &'a str,
    /// The variable's name.
    pub name: String,
    pub secret: String,
    pub key: String,
    pub shape: Shape,
}

/// The containers that have the same `envFrom`, as most of a pod's do.
pub struct Importers<'a> {
    pub containers: Vec<&'a Container<'a>>,
    sources: &'a [EnvFrom<'a>],
    secrets: FxHashMap<&'a str, Rc<Secret>>,
}

impl UnusualVariable<'_> {
    pub fn subject(&self) -> Subject {
        Subject::secret(&self.secret).with_key(&self.key)
    }
}

impl Importers<'_> {
    fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let names = self.sources.iter().filter_map(|source| source.secret_ref.as_ref());
        names.filter_map(|reference| self.secrets.get(&*reference.name)).map(Rc::as_ref)
    }

    fn key_count(&self, source: &EnvFrom) -> usize {
        let secret = source.secret_ref.as_ref().and_then(|secret| self.secrets.get(&*secret.name));
        secret.map_or(0, |secret| secret.keys().len())
    }
}

impl<'a> Facts<'a> {
    pub fn takes_variables_from_secrets(&self) -> bool {
        self.used_secrets().iter().any(|secret| secret.uses.iter().any(SecretUse::is_variable))
    }

    /// For each name in the container's `env`, the position of the definition that wins.
    pub fn winning_variables(&self, container: &'a Container<'a>) -> FxHashMap<&'a str, usize> {
        winners(container, |reference| {
            self.secret(&reference.name)
                .found()
                .is_some_and(|secret| secret.has_key(&reference.key))
        })
    }

    /// Every container is in one group, and the groups are in the order of their first.
    pub fn importers(&self) -> &[Importers<'a>] {
        self.importers.get_or_init(|| {
            let (mut groups, mut positions) = (Vec::<Importers>::new(), FxHashMap::default());
            for container in self.spec().all_containers() {
                let sources = &*container.env_from;
                let list: Vec<(&str, Option<&str>)> = sources
                    .iter()
                    .map(|one| (&*one.prefix, one.secret_ref.as_ref().map(|secret| &*secret.name)))
                    .collect();
                let position = *positions.entry(list).or_insert_with_key(|list| {
                    let names = list.iter().filter_map(|(_, name)| *name);
                    let secrets = names.filter_map(|name| Some((name, self.secret(name).found()?)));
                    groups.push(Importers {
                        containers: Vec::new(),
                        sources,
                        secrets: secrets.collect(),
                    });
                    groups.len() - 1
                });
                groups[position].containers.push(container);
            }
            groups
        })
    }

    /// What `envFrom` gives these containers. `None` past a cap, which is noted as a failure.
    pub fn imports<'group>(&self, group: &'group Importers<'a>) -> Option<Imports<'group>> {
        let has_too_many = *self.imports_too_many.get_or_init(|| self.passes_a_cap_on_imports());
        if has_too_many || group.sources.len() > MOST_SOURCES {
            let (container, cause) = (&group.containers[0].name, Cause::Limit(Limit::Variables));
            self.lookups.note_failure(SubjectKind::Container, container, cause);
            return None;
        }
        Some(Imports::of(group.sources, |name| group.secrets.get(name).map(Rc::as_ref)))
    }

    fn passes_a_cap_on_imports(&self) -> bool {
        let (mut all, mut prefixed) = (0, 0);
        for group in self.importers() {
            for source in group.sources {
                let count = group.key_count(source);
                all += count;
                prefixed += if source.prefix.is_empty() { 0 } else { count };
            }
        }
        all > MOST_IMPORTS || prefixed > MOST_PREFIXED
    }

    /// A document is among them only in a variable that must hold a path: others are fine for it.
    pub fn variables_shaped(&self, shape: Shape) -> impl Iterator<Item = &UnusualVariable<'a>> {
        let all = self.unusual_variables.get_or_init(|| self.find_unusual_variables());
        all.iter().filter(move |variable| variable.shape == shape)
    }

    fn find_unusual_variables(&self) -> Vec<UnusualVariable<'a>> {
        let has_one = self.used_secrets().iter().any(|used| {
            used.uses.iter().any(SecretUse::is_variable)
                && self
                    .secret(used.name)
                    .found()
                    .is_some_and(|secret| secret.has_an_unusual_value())
        });
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for group in if has_one { self.importers() } else { &[] } {
            let imports_one = group.secrets().any(Secret::has_an_unusual_value);
            let imports = imports_one.then(|| self.imports(group)).flatten();
            // An imported value waits here for a container whose `env` does not replace it.
            let mut waiting = imports.map(|imports| imports.unusual).unwrap_or_default();
            for container in &group.containers {
                let winners = self.winning_variables(container);
                let imported = waiting.extract_if(.., |value| {
                    winners.is_empty() || !winners.contains_key(&*value.name())
                });
                for value in self.unusual_in_env(container, &winners).chain(imported) {
                    let SecretValue { secret, key, shape, .. } = value;
                    let is_in_place = shape == Shape::Document
                        && !path_variables::NAMES.contains(&&*value.name());
                    if !is_in_place && seen.insert((secret, key)) {
                        let (name, secret, key) = (value.name().into(), secret.into(), key.into());
                        found.push(UnusualVariable {
                            container: &container.name,
                            name,
                            secret,
                            key,
                            shape,
                        });
                    }
                }
            }
        }
        found
    }

    fn unusual_in_env<'b>(
        &self,
        container: &'b Container<'b>,
        winners: &FxHashMap<&str, usize>,
    ) -> impl Iterator<Item = SecretValue<'b>> {
        container.env.iter().enumerate().filter_map(|(position, variable)| {
            let SecretRef { name: secret, key, .. } = variable.secret()?;
            let shape = self.secret(secret).found()?.shape(key);
            (shape != Shape::Plain && winners.get(&*variable.name) == Some(&position))
                .then_some(SecretValue { name: ("", &variable.name), secret, key, shape })
        })
    }
}
