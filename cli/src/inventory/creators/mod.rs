//! Workloads that create Secrets themselves, as the Job that makes a webhook's certificate does.

mod finder;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use pod_credentials_policy::Inspection;
use serde_json::Value;

use self::finder::Finder;
use super::{Inventory, Key, Origin};

#[derive(Default)]
pub struct Creators {
    all: Vec<Creator>,
    /// For each word, the sources that have it. A source is a pod, a ConfigMap or a role.
    sources_by_word: HashMap<(Scope, String), Vec<usize>>,
    /// For each source, the positions of its creators.
    by_source: HashMap<(Scope, usize), Vec<usize>>,
    /// The positions of those that run in each namespace, and may create Secrets there.
    by_namespace: HashMap<String, Vec<usize>>,
    /// The same, of the install hooks that name no Secret and so may be making any.
    silent_hooks: HashMap<String, Vec<usize>>,
    /// A hook that names no Secret makes certificates or passwords, not a registry's credentials.
    pull_secrets: HashSet<String>,
}

/// The only namespace in which a creator may write, or `None` if it reaches beyond its own.
type Scope = Option<String>;

struct Creator {
    origin: Origin,
    /// That of its account, and of each group of accounts that it is in.
    reaches: Vec<Arc<Reach>>,
    sources: Vec<Arc<Source>>,
    /// The workload cannot start without these Secrets, so it cannot be what creates them.
    needed: HashSet<String>,
}

/// Where a grantee may write Secrets. `None` is the whole cluster.
#[derive(Default)]
struct Reach {
    creates_in: HashSet<Option<String>>,
    writes_in: HashSet<Option<String>>,
}

struct Source {
    id: usize,
    words: HashSet<String>,
    names_a_secret: bool,
}

impl Creators {
    /// `inspect` takes a namespace and a pod.
    pub fn find(
        inventory: &Inventory,
        inspect: impl Fn(&str, &Value) -> Option<Inspection>,
    ) -> Self {
        let Inventory { workloads, rbac, scripts, .. } = inventory;
        let pods = || {
            workloads.iter().filter(|_| rbac.has_bindings()).filter_map(|workload| {
                Some((&workload.origin, workload.at(workload.form.pod_to_apply()?)))
            })
        };
        let mut finder = Finder::new(rbac, scripts);
        let mut creators = Creators::default();
        let installed = pods().filter(|(origin, _)| origin.timing.is_installed());
        for creator in installed.filter_map(|(origin, pod)| finder.creator(origin, &pod, &inspect))
        {
            creators.add(creator);
        }
        if creators.all.iter().any(Creator::is_a_silent_hook) {
            creators.find_silent_hooks(
                pods().filter_map(|(origin, pod)| inspect(&origin.identity.namespace, &pod)),
            );
        }
        creators
    }

    /// A hook that mentions a Secret which some pod uses has told what it makes.
    fn find_silent_hooks(&mut self, pods: impl Iterator<Item = Inspection>) {
        let mut used = HashSet::new();
        for pod in pods {
            used.extend(pod.references.into_iter().map(|reference| reference.secret));
            self.pull_secrets.extend(pod.pull_secrets);
        }
        for (position, hook) in
            self.all.iter().enumerate().filter(|(_, one)| one.is_a_silent_hook())
        {
            let mut named = hook.sources.iter().flat_map(|source| source.words.intersection(&used));
            if named.all(|name| hook.needed.contains(name)) {
                let namespace = hook.origin.identity.namespace.clone();
                self.silent_hooks.entry(namespace).or_default().push(position);
            }
        }
    }

    /// The namespaces in which some of them may write. `None` stands for all.
    pub fn reach(&self) -> HashSet<&Option<String>> {
        let reaches: HashMap<_, _> = self
            .all
            .iter()
            .flat_map(|one| &one.reaches)
            .map(|reach| (Arc::as_ptr(reach), reach))
            .collect();
        reaches.into_values().flat_map(|reach| &reach.writes_in).collect()
    }

    /// Those that may create this Secret, and name it.
    pub fn of(&self, secret: Key) -> impl Iterator<Item = &Origin> {
        self.naming(secret).filter(move |one| one.may_create(secret)).map(|one| &one.origin)
    }

    /// Whether one may write to this Secret, and names it.
    pub fn fill(&self, secret: Key) -> bool {
        self.naming(secret).any(|one| one.reaches(secret.namespace, |reach| &reach.writes_in))
    }

    /// A hook that may create this Secret, and names none.
    pub fn possible_for(&self, secret: Key) -> Option<&Origin> {
        let hook = self.first_beside(&self.silent_hooks, secret);
        hook.filter(|_| !self.pull_secrets.contains(secret.name))
    }

    /// A workload of the Secret's namespace that may create it, whatever it names.
    pub fn able_to_make(&self, secret: Key) -> Option<&Origin> {
        self.first_beside(&self.by_namespace, secret)
    }

    fn first_beside(&self, index: &HashMap<String, Vec<usize>>, secret: Key) -> Option<&Origin> {
        let mut beside = index.get(secret.namespace)?.iter().map(|position| &self.all[*position]);
        beside.find(|one| one.may_create(secret)).map(|one| &one.origin)
    }

    fn naming(&self, secret: Key) -> impl Iterator<Item = &Creator> {
        let in_scope = move |scope: Scope| {
            let sources = self.sources_by_word.get(&(scope.clone(), secret.name.to_owned()));
            sources
                .into_iter()
                .flatten()
                .flat_map(move |source| &self.by_source[&(scope.clone(), *source)])
        };
        let scopes = [Some(secret.namespace.to_owned()), None];
        scopes.into_iter().flat_map(in_scope).map(|position| &self.all[*position])
    }

    fn add(&mut self, creator: Creator) {
        let (position, namespace) = (self.all.len(), &creator.origin.identity.namespace);
        let mut places = creator.reaches.iter().flat_map(|reach| &reach.writes_in);
        let scope =
            places.all(|place| place.as_ref() == Some(namespace)).then(|| namespace.clone());
        for source in &creator.sources {
            let creators = self.by_source.entry((scope.clone(), source.id)).or_default();
            for word in source.words.iter().filter(|_| creators.is_empty()) {
                self.sources_by_word
                    .entry((scope.clone(), word.clone()))
                    .or_default()
                    .push(source.id);
            }
            creators.push(position);
        }
        if creator.reaches(namespace, |reach| &reach.creates_in) {
            self.by_namespace.entry(namespace.clone()).or_default().push(position);
        }
        self.all.push(creator);
    }
}

impl Creator {
    fn is_a_silent_hook(&self) -> bool {
        self.origin.timing.hook.is_some()
            && ["Job", "Pod"].contains(&self.origin.identity.kind.as_str())
            && !self.sources.iter().any(|source| source.names_a_secret)
    }

    fn reaches(&self, namespace: &str, places: fn(&Reach) -> &HashSet<Option<String>>) -> bool {
        let wanted = [None, Some(namespace.to_owned())];
        self.reaches.iter().any(|reach| wanted.iter().any(|place| places(reach).contains(place)))
    }

    fn may_create(&self, secret: Key) -> bool {
        let waits_for_it =
            self.origin.identity.namespace == secret.namespace && self.needed.contains(secret.name);
        !waits_for_it && self.reaches(secret.namespace, |reach| &reach.creates_in)
    }
}
