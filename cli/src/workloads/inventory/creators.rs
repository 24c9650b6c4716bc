//! Workloads that create Secrets themselves, as the Job that makes a webhook's certificate does.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use pod_credentials_policy::{Inspection, api_server::account_name};
use serde_json::Value;

use super::{HookTime, Key, Origin, Rbac, Scripts, Workload, mentions::Mentions};
use crate::json::{entries, text_at};

#[derive(Default)]
pub struct Creators {
    all: Vec<Creator>,
    /// A hook that names no Secret makes certificates or passwords, not a registry's login.
    pull_secrets: HashSet<String>,
}

struct Creator {
    origin: Origin,
    grants: Vec<Grant>,
    /// Those of its pod, and of each ConfigMap that it mounts.
    mentions: Vec<Arc<Mentions>>,
    names_in_roles: HashSet<String>,
    /// It cannot start without these Secrets, so it cannot be what creates them.
    needed: HashSet<String>,
    /// An install hook that names no Secret may be making any.
    may_make_any: bool,
}

struct Grant {
    /// `None` for all.
    namespace: Option<String>,
    may_create: bool,
}

/// Each ConfigMap is read once, however many workloads mount it.
struct ScriptReader<'a> {
    scripts: &'a Scripts,
    read: HashMap<(String, String), Arc<Mentions>>,
}

impl Creators {
    /// `inspect` takes a namespace and a pod.
    pub fn find(
        workloads: &[Workload],
        rbac: &Rbac,
        scripts: &Scripts,
        inspect: impl Fn(&str, &Value) -> Option<Inspection>,
    ) -> Self {
        let pods = || {
            workloads.iter().filter_map(|workload| {
                let pod = workload.tree().ok()?.pointer_mut(workload.pod_to_apply()?)?.take();
                Some((&workload.origin, pod))
            })
        };
        let mut creators = Creators::default();
        if !rbac.has_bindings() {
            return creators;
        }
        let mut reader = ScriptReader { scripts, read: HashMap::new() };
        for (origin, pod) in pods() {
            if let Some(creator) = Creator::of(origin, &pod, rbac, &mut reader)
                && let Some(pod) = inspect(&origin.identity.namespace, &pod)
            {
                let needed = pod.references.into_iter().filter(|reference| !reference.optional);
                let needed = needed.map(|reference| reference.secret).collect();
                creators.all.push(Creator { needed, ..creator });
            }
        }
        if creators.all.iter().any(|creator| creator.may_make_any) {
            creators.narrow_hooks(
                pods().filter_map(|(origin, pod)| inspect(&origin.identity.namespace, &pod)),
            );
        }
        creators
    }

    /// A hook that mentions a Secret which some pod uses has told what it makes.
    fn narrow_hooks(&mut self, pods: impl Iterator<Item = Inspection>) {
        let mut used = HashSet::new();
        for pod in pods {
            used.extend(pod.references.into_iter().map(|reference| reference.secret));
            self.pull_secrets.extend(pod.pull_secrets);
        }
        for hook in self.all.iter_mut().filter(|creator| creator.may_make_any) {
            hook.may_make_any =
                !used.iter().any(|name| hook.names(name) && !hook.needed.contains(name));
        }
    }

    /// Those that may create this Secret, and name it.
    pub fn of(&self, secret: Key) -> impl Iterator<Item = &Origin> {
        let creators =
            self.all.iter().filter(move |one| one.may_create(secret) && one.names(secret.name));
        creators.map(|creator| &creator.origin)
    }

    /// Whether one may write to this Secret, and names it.
    pub fn fill(&self, secret: Key) -> bool {
        self.all.iter().any(|one| one.grants_for(secret).next().is_some() && one.names(secret.name))
    }

    /// A hook that may create this Secret, and names none.
    pub fn possible_for(&self, secret: Key) -> Option<&Origin> {
        if self.pull_secrets.contains(secret.name) {
            return None;
        }
        let is_beside = |one: &Creator| one.origin.identity.namespace == secret.namespace;
        let mut hooks = self.all.iter().filter(|one| one.may_make_any && is_beside(one));
        hooks.find(|hook| hook.may_create(secret)).map(|hook| &hook.origin)
    }
}

impl Creator {
    /// `None` unless the workload's account may write Secrets.
    fn of(origin: &Origin, pod: &Value, rbac: &Rbac, reader: &mut ScriptReader) -> Option<Self> {
        let namespace = &origin.identity.namespace;
        let (mut grants, mut names_in_roles) = (Vec::new(), HashSet::new());
        for binding in rbac.bindings_of(namespace, account_name(pod)) {
            let rights = rbac.secret_rights(binding);
            if rights.may_create || rights.may_change {
                let namespace = binding.namespace().map(str::to_owned);
                grants.push(Grant { namespace, may_create: rights.may_create });
            }
            names_in_roles.extend(rights.names);
        }
        if grants.is_empty() || origin.hook_at(HookTime::Later).is_some() {
            return None;
        }

        let mut mentions = vec![Arc::new(Mentions::in_pod(&pod["spec"]))];
        mentions.extend(
            mounted_config_maps(&pod["spec"]).filter_map(|name| reader.read(namespace, name)),
        );
        let may_make_any = origin.hook.is_some()
            && ["Job", "Pod"].contains(&origin.identity.kind.as_str())
            && names_in_roles.is_empty()
            && !mentions.iter().any(|mentions| mentions.names_a_secret);
        let (origin, needed) = (origin.clone(), HashSet::new());
        Some(Creator { origin, grants, mentions, names_in_roles, needed, may_make_any })
    }

    fn names(&self, secret: &str) -> bool {
        self.names_in_roles.contains(secret) || self.mentions.iter().any(|one| one.has(secret))
    }

    fn grants_for(&self, secret: Key) -> impl Iterator<Item = &Grant> {
        let holds_there = move |grant: &&Grant| {
            grant.namespace.as_ref().is_none_or(|own| own == secret.namespace)
        };
        self.grants.iter().filter(holds_there)
    }

    fn may_create(&self, secret: Key) -> bool {
        let waits_for_it = || {
            self.origin.identity.namespace == secret.namespace && self.needed.contains(secret.name)
        };
        self.grants_for(secret).any(|grant| grant.may_create) && !waits_for_it()
    }
}

impl ScriptReader<'_> {
    fn read(&mut self, namespace: &str, name: &str) -> Option<Arc<Mentions>> {
        let key = (namespace.to_owned(), name.to_owned());
        let script = self.scripts.get(&key)?;
        Some(self.read.entry(key).or_insert_with(|| Arc::new(Mentions::in_script(script))).clone())
    }
}

fn mounted_config_maps(spec: &Value) -> impl Iterator<Item = &str> {
    let volumes = entries(&spec["volumes"]);
    let sources =
        volumes.flat_map(|volume| entries(&volume["projected"]["sources"]).chain([volume]));
    sources.filter_map(|source| text_at(source, "/configMap/name"))
}
