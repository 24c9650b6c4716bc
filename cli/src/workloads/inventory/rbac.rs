//! Roles and their bindings.

use std::{collections::HashMap, fmt};

use serde_json::Value;

use crate::json::{entries, text_at, texts};

pub const GROUP: &str = "rbac.authorization.k8s.io";
/// The ClusterRoles of every cluster that may write Secrets.
const BUILT_IN_WRITERS: [&str; 3] = ["cluster-admin", "admin", "edit"];

#[derive(Default)]
pub struct Rbac {
    bindings: HashMap<Grantee, Vec<Binding>>,
    roles: HashMap<Named, SecretRights>,
}

/// Accounts, as a binding can name them.
#[derive(PartialEq, Eq, Hash)]
enum Grantee {
    Account { namespace: String, name: String },
    AllIn(String),
    All,
}

#[derive(Clone)]
pub struct Binding {
    own: Named,
    role: Named,
}

/// With no namespace, it holds for the whole cluster.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Named {
    namespace: Option<String>,
    name: String,
}

/// What a role allows with Secrets.
#[derive(Clone, Default)]
pub struct SecretRights {
    pub may_create: bool,
    pub may_change: bool,
    /// The `resourceNames` of its rules, whatever their verbs.
    pub names: Vec<String>,
}

impl Rbac {
    /// Takes a Role, a ClusterRole or a binding of either. `namespace` is the object's.
    pub fn add(&mut self, kind: &str, namespace: &str, object: &Value) {
        let named = |kind: &str, name: Option<&str>| Named {
            namespace: (!kind.starts_with("Cluster")).then(|| namespace.to_owned()),
            name: name.unwrap_or_default().to_owned(),
        };
        let own = named(kind, text_at(object, "/metadata/name"));
        if kind.ends_with("Binding") {
            let role_kind = text_at(object, "/roleRef/kind").unwrap_or_default();
            let binding = Binding { own, role: named(role_kind, text_at(object, "/roleRef/name")) };
            for grantee in
                entries(&object["subjects"]).filter_map(|one| Grantee::of(one, namespace))
            {
                self.bindings.entry(grantee).or_default().push(binding.clone());
            }
        } else {
            self.roles.insert(own, SecretRights::of(object));
        }
    }

    pub fn has_bindings(&self) -> bool {
        !self.bindings.is_empty()
    }

    /// Those that name the account itself come first, and then those that name a group of it.
    pub fn bindings_of(
        &self,
        namespace: &str,
        account: &str,
    ) -> impl Iterator<Item = &Binding> + use<'_> {
        let grantees = [
            Grantee::Account { namespace: namespace.to_owned(), name: account.to_owned() },
            Grantee::AllIn(namespace.to_owned()),
            Grantee::All,
        ];
        grantees.into_iter().filter_map(|grantee| self.bindings.get(&grantee)).flatten()
    }

    pub fn secret_rights(&self, Binding { role, .. }: &Binding) -> SecretRights {
        self.roles.get(role).cloned().unwrap_or_else(|| {
            let may_write = role.namespace.is_none() && BUILT_IN_WRITERS.contains(&&*role.name);
            SecretRights { may_create: may_write, may_change: may_write, names: Vec::new() }
        })
    }
}

impl Grantee {
    fn of(subject: &Value, namespace: &str) -> Option<Self> {
        let account = |namespace: &str, name: &str| Grantee::Account {
            namespace: namespace.to_owned(),
            name: name.to_owned(),
        };
        match (subject["kind"].as_str()?, subject["name"].as_str()?) {
            ("ServiceAccount", name) => {
                Some(account(text_at(subject, "/namespace").unwrap_or(namespace), name))
            }
            ("User", user) => {
                let (namespace, name) =
                    user.strip_prefix("system:serviceaccount:")?.split_once(':')?;
                Some(account(namespace, name))
            }
            ("Group", "system:serviceaccounts") => Some(Grantee::All),
            ("Group", group) => {
                Some(Grantee::AllIn(group.strip_prefix("system:serviceaccounts:")?.to_owned()))
            }
            _ => None,
        }
    }
}

impl Binding {
    /// Where it grants its rights. `None` for the whole cluster.
    pub fn namespace(&self) -> Option<&str> {
        self.own.namespace.as_deref()
    }

    #[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
    pub fn name(&self) -> &str {
        &self.own.name
    }

    /// Such as `ClusterRole "view"`.
    #[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
    pub fn role(&self) -> String {
        let kind = if self.role.namespace.is_some() { "Role" } else { "ClusterRole" };
        format!("{kind} {:?}", self.role.name)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.namespace().is_some() { "RoleBinding" } else { "ClusterRoleBinding" };
        write!(out, "{kind} {:?}", self.own.name)
    }
}

impl SecretRights {
    fn of(role: &Value) -> Self {
        let has = |rule: &Value, field: &str, wanted: &str| {
            texts(&rule[field]).any(|listed| listed == wanted || listed == "*")
        };
        let is_about_secrets =
            |rule: &&Value| has(rule, "apiGroups", "") && has(rule, "resources", "secrets");
        let mut rights = SecretRights::default();
        for rule in entries(&role["rules"]).filter(is_about_secrets) {
            rights.may_create |= has(rule, "verbs", "create");
            rights.may_change |= has(rule, "verbs", "update") || has(rule, "verbs", "patch");
            rights.names.extend(texts(&rule["resourceNames"]).map(str::to_owned));
        }
        rights
    }
}
