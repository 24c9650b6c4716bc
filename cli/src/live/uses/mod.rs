//! `uses`: who uses a Secret or an account.

pub mod command;
mod text;

use anyhow::{Result, bail};
use k8s_openapi::api::core::v1::ServiceAccount;
use pod_credentials_policy::{Inspection, Kind, Reference, Usage};
use serde::Serialize;

use super::{
    api::{Api, Filter, Resource},
    bindings::Bindings,
    snapshot::Snapshot,
    target::Target,
};
use crate::{
    report::Identity,
    threads,
    workloads::{
        cluster::Presence,
        inventory::{
            Key, Workload,
            family::{Family, families},
        },
        judge::Judge,
    },
};

const PULLS: &str = "imagePullSecrets";
const INHERITS: &str = "imagePullSecrets of its account";
const UNSEARCHED: &str = "Only pods, workloads and accounts were searched. An Ingress or a \
    controller may still read it.";

#[derive(Serialize)]
pub struct Users {
    #[serde(flatten)]
    pub identity: Identity,
    /// `None` if it could not be read.
    pub exists: Option<bool>,
    pub users: Vec<User>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Serialize)]
pub struct User {
    pub kind: String,
    /// `NAMESPACE/NAME` for a RoleBinding, which may be in another.
    pub name: String,
    pub uses: Vec<Use>,
}

#[derive(PartialEq, Serialize)]
pub struct Use {
    pub how: String,
    /// Empty for all of them, and `None` if it is not a matter of keys.
    pub keys: Option<Vec<String>>,
    pub optional: bool,
}

impl Users {
    pub fn find(api: &Api, judge: &Judge, namespace: &str, target: &Target) -> Result<Self> {
        let kinds = [Kind::Secret, Kind::ServiceAccount];
        let Some(kind) = kinds.into_iter().find(|kind| target.is_of_kind(kind.name())) else {
            bail!("uses takes secret/NAME or serviceaccount/NAME, not {target}");
        };
        let key = Key { kind, namespace, name: &target.name };
        let Snapshot { mut workloads, errors } = Snapshot::take(api, Some(namespace))?;
        let families = families(&mut workloads);
        let users = users_among(judge, &workloads, &families, &[key]);
        let mut answer = Users {
            identity: Identity {
                kind: kind.name().to_owned(),
                namespace: namespace.to_owned(),
                name: target.name.clone(),
            },
            exists: match judge.cluster.state_of(key) {
                Presence::Present(_) => Some(true),
                Presence::Missing => Some(false),
                Presence::Expected(_) | Presence::Unreadable(_) => None,
            },
            users: users
                .into_iter()
                .map(|(family, uses)| User::new(&family.identity, uses))
                .collect(),
            notes: Vec::new(),
            errors,
        };
        match kind {
            Kind::Secret => answer.add_accounts(api),
            Kind::ServiceAccount => answer.add_bindings(api),
        }
        answer.errors.extend(judge.cluster.errors());
        Ok(answer)
    }

    fn add_accounts(&mut self, api: &Api) {
        let Identity { namespace, name, .. } = &self.identity;
        let listing = api.list::<ServiceAccount>(Resource::ACCOUNT, Some(namespace), Filter::All);
        for account in listing.items {
            let pulls = account.image_pull_secrets.iter().flatten().any(|one| one.name == *name);
            let lists = account.secrets.iter().flatten().any(|one| one.name.as_ref() == Some(name));
            let ways = [pulls.then_some(PULLS), lists.then_some("secrets")];
            let uses: Vec<Use> = ways.into_iter().flatten().map(Use::plain).collect();
            let name = account.metadata.name.unwrap_or_default();
            let kind = Resource::ACCOUNT.kind.to_owned();
            self.users.extend((!uses.is_empty()).then_some(User { kind, name, uses }));
        }
        let describe =
            |error| format!("cannot list serviceaccounts in namespace {namespace}: {error}");
        self.errors.extend(listing.error.map(describe));
        self.notes.extend(self.users.is_empty().then(|| UNSEARCHED.to_owned()));
    }

    fn add_bindings(&mut self, api: &Api) {
        let Identity { namespace, name, .. } = &self.identity;
        let bindings = Bindings::read(api, Some(namespace));
        for binding in bindings.rbac.bindings_of(namespace, name) {
            let (resource, name) = match binding.namespace() {
                Some(own) => (Resource::ROLE_BINDING, format!("{own}/{}", binding.name())),
                None => (Resource::CLUSTER_ROLE_BINDING, binding.name().to_owned()),
            };
            let uses = vec![Use::plain(&format!("grants it {}", binding.role()))];
            self.users.push(User { kind: resource.kind.to_owned(), name, uses });
        }
        self.notes.extend(bindings.notes());
    }
}

/// The families that use any of these objects of their namespace, with each way once.
pub fn users_among<'a>(
    judge: &Judge,
    workloads: &[Workload],
    families: &'a [Family],
    used: &[Key],
) -> Vec<(&'a Family, Vec<Use>)> {
    let users = threads::map(families, |family| {
        let pods = family.among(workloads).filter_map(|member| member.current_pod().ok()?);
        let mut uses = Vec::new();
        for pod in pods.filter_map(|pod| judge.inspect(&family.identity.namespace, &pod)) {
            for found in used.iter().flat_map(|key| Use::all_in(&pod, *key)) {
                // A pod's copy of its account's list looks like a list of its own.
                let is_copy = found.how == PULLS && uses.contains(&Use::plain(INHERITS));
                if !is_copy && !uses.contains(&found) {
                    uses.push(found);
                }
            }
        }
        (family, uses)
    });
    users.into_iter().filter(|(_, uses)| !uses.is_empty()).collect()
}

impl User {
    fn new(Identity { kind, name, .. }: &Identity, uses: Vec<Use>) -> Self {
        User { kind: kind.clone(), name: name.clone(), uses }
    }
}

impl Use {
    fn plain(how: &str) -> Self {
        Use { how: how.to_owned(), keys: None, optional: false }
    }

    fn all_in(pod: &Inspection, Key { kind, name, .. }: Key) -> Vec<Self> {
        if kind == Kind::ServiceAccount {
            let how = if pod.finds_a_token {
                "runs as it, with a token"
            } else {
                "runs as it, without a token"
            };
            return Vec::from_iter((pod.account == name).then(|| Use::plain(how)));
        }
        let pulls = pod.pull_secrets.iter().find(|secret| *secret == name);
        let pulls =
            pulls.map(|_| Use::plain(if pod.inherits_pull_secrets { INHERITS } else { PULLS }));
        let references = pod.references.iter().filter(|reference| reference.secret == name);
        pulls.into_iter().chain(references.map(Use::of)).collect()
    }

    fn of(Reference { usage, named_by, keys, optional, .. }: &Reference) -> Self {
        let place = match usage {
            Usage::Env => "env of container",
            Usage::EnvFrom => "envFrom of container",
            Usage::Plugin => "the driver of volume",
            _ => "volume",
        };
        Use {
            how: format!("{place} {:?}", named_by.name),
            keys: Some(keys.clone()),
            optional: *optional,
        }
    }
}
