//! `uses`: who uses a Secret, an account or a registry.

pub mod command;
mod other_kinds;
mod text;
mod wanted;
mod workloads;

use std::collections::BTreeSet;

use anyhow::Result;
use k8s_openapi::api::core::v1::ServiceAccount;
use pod_credentials_policy::Kind;
use serde::Serialize;

use self::{
    other_kinds::Search,
    wanted::{PULLS, Wanted},
};
use crate::{
    evaluate::{cluster::Presence, judge::Judge},
    inventory::{Key, OwnerTree},
    live::{
        api::{Api, Filter, Resource},
        bindings::Bindings,
        secret_creators::{SecretCreator, SecretCreators},
        snapshot::{OldRevisions, Snapshot, scope_in_words},
    },
    threads,
};

const UNSEARCHED: &str =
    "Only the kinds that podcreds knows were searched. A controller may still read it.";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Users {
    pub kind: &'static str,
    /// `None` for all.
    pub namespace: Option<String>,
    pub name: String,
    /// `None` if it could not be read, or if it is not one object.
    pub exists: Option<bool>,
    /// The object for which a controller creates the Secret.
    pub created_by: Option<SecretCreator>,
    pub users: Vec<User>,
    pub notes: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Serialize)]
pub struct User {
    pub kind: String,
    pub namespace: Option<String>,
    /// `NAMESPACE/NAME` for a RoleBinding.
    pub name: String,
    pub uses: Vec<Use>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Use {
    pub how: String,
    /// Of a pull, the one whose credentials are tried first. `None` if it takes none.
    pub secret: Option<String>,
    /// Empty for all of them, and `None` if it is not a matter of keys.
    pub keys: Option<Vec<String>>,
    pub optional: bool,
    /// A running pod read it into variables before it last changed.
    pub outdated: bool,
    /// Only an old revision of the Deployment has this use.
    pub old_revision: bool,
}

impl Users {
    /// `namespace` is `None` for all.
    fn find(api: &Api, judge: &Judge, namespace: Option<&str>, wanted: &Wanted) -> Result<Self> {
        let Snapshot { mut workloads, errors } =
            Snapshot::take(api, namespace, OldRevisions::Kept)?;
        let trees = OwnerTree::gather(&mut workloads);
        let users = threads::map_with_progress("Searching workloads", &trees, |tree| {
            let (identity, uses) =
                (&tree.identity, workloads::uses_by(judge, wanted, tree.among(&workloads)));
            User::if_any(&identity.kind, Some(&identity.namespace), &identity.name, uses)
        });
        let (kind, name) = wanted.title();
        let mut answer = Users {
            kind,
            namespace: namespace.map(str::to_owned),
            name: name.to_owned(),
            exists: namespace.and_then(|namespace| exists(judge, namespace, wanted)),
            created_by: None,
            users: users.into_iter().flatten().collect(),
            notes: Vec::new(),
            errors,
        };
        if let Wanted::Account(name) = wanted {
            answer.add_bindings(api, name);
        } else {
            answer.add_accounts(api, judge, wanted);
            let (users, notes) = Search { api, cluster: judge.cluster, wanted, namespace }.run();
            answer.users.extend(users);
            answer.notes.extend(
                notes.into_iter().chain(answer.users.is_empty().then(|| UNSEARCHED.to_owned())),
            );
        }
        if let (Wanted::Secret(name), Some(namespace)) = (wanted, namespace) {
            let controllers = SecretCreators::read(api, Some(namespace));
            answer.created_by =
                controllers.of(namespace, name, answer.exists != Some(false)).cloned();
            answer.notes.extend(controllers.note().filter(|_| answer.created_by.is_none()));
        }
        answer.errors.extend(judge.cluster.errors());
        Ok(answer)
    }

    fn add_accounts(&mut self, api: &Api, judge: &Judge, wanted: &Wanted) {
        let scope = self.namespace.as_deref();
        let listing = api.list::<ServiceAccount>(Resource::ACCOUNT, scope, Filter::All);
        let users = threads::map(&listing.items, |account| {
            let namespace = account.metadata.namespace.as_deref()?;
            let pulls = account.image_pull_secrets.iter().flatten().map(|one| (&one.name, PULLS));
            let lists = account
                .secrets
                .iter()
                .flatten()
                .filter_map(|one| Some((one.name.as_ref()?, "secrets")));
            let uses = pulls.chain(lists).filter_map(|(name, how)| {
                wanted.use_of(judge.cluster, namespace, name, Use::plain(how))
            });
            User::if_any(
                Resource::ACCOUNT.kind,
                Some(namespace),
                account.metadata.name.as_ref()?,
                uses.collect(),
            )
        });
        self.users.extend(users.into_iter().flatten());
        let describe =
            |error| format!("cannot list serviceaccounts in {}: {error}", scope_in_words(scope));
        self.errors.extend(listing.error.map(describe));
    }

    fn add_bindings(&mut self, api: &Api, account: &str) {
        let bindings = Bindings::read(api, self.namespace.as_deref());
        let namespaces: BTreeSet<String> = match &self.namespace {
            Some(namespace) => BTreeSet::from([namespace.clone()]),
            None => {
                let bound = bindings
                    .rbac
                    .accounts()
                    .filter(|(_, name)| *name == account)
                    .map(|(own, _)| own.to_owned());
                bound.chain(self.users.iter().filter_map(|user| user.namespace.clone())).collect()
            }
        };
        for namespace in &namespaces {
            for binding in bindings.rbac.bindings_of(namespace, account) {
                let (resource, name) = match binding.namespace() {
                    Some(own) => (Resource::ROLE_BINDING, format!("{own}/{}", binding.name())),
                    None => (Resource::CLUSTER_ROLE_BINDING, binding.name().to_owned()),
                };
                let whom = if self.namespace.is_some() {
                    "it".to_owned()
                } else {
                    format!("that of {namespace}")
                };
                let uses = vec![Use::plain(&format!("grants {whom} {}", binding.role()))];
                self.users.extend(User::if_any(resource.kind, binding.namespace(), &name, uses));
            }
        }
        self.notes.extend(bindings.notes());
    }
}

fn exists(judge: &Judge, namespace: &str, wanted: &Wanted) -> Option<bool> {
    let (kind, name) = match wanted {
        Wanted::Secret(name) => (Kind::Secret, name),
        Wanted::Account(name) => (Kind::ServiceAccount, name),
        Wanted::Registry(_) => return None,
    };
    match judge.cluster.state_of(Key { kind, namespace, name }) {
        Presence::Present(_) => Some(true),
        Presence::Missing => Some(false),
        Presence::Expected(_) | Presence::Unreadable(_) => None,
    }
}

impl User {
    fn if_any(kind: &str, namespace: Option<&str>, name: &str, uses: Vec<Use>) -> Option<Self> {
        let (kind, namespace, name) =
            (kind.to_owned(), namespace.map(str::to_owned), name.to_owned());
        (!uses.is_empty()).then_some(User { kind, namespace, name, uses })
    }
}

impl Use {
    fn plain(how: &str) -> Self {
        Use {
            how: how.to_owned(),
            secret: None,
            keys: None,
            optional: false,
            outdated: false,
            old_revision: false,
        }
    }
}
