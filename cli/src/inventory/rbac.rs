//! Roles, their bindings, and what they allow.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    sync::Arc,
};

use serde_json::Value;

use crate::json::{entries, text_at, texts};

pub const GROUP: &str = "rbac.authorization.k8s.io";

#[derive(Default)]
pub struct Rbac {
    bindings: HashMap<Grantee, Vec<Binding>>,
    roles: HashMap<Named, Rights>,
}

/// Accounts, as a binding can name them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Grantee {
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
            self.roles.insert(own, Rights::of(object));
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
        let grantees = Grantee::all_for(namespace, account);
        grantees.into_iter().flat_map(|grantee| self.bindings_to(&grantee))
    }

    pub fn bindings_to(&self, grantee: &Grantee) -> &[Binding] {
        self.bindings.get(grantee).map_or(&[], Vec::as_slice)
    }

    /// The namespace and name of each account that a binding names, in no order.
    pub fn accounts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bindings.keys().filter_map(|grantee| match grantee {
            Grantee::Account { namespace, name } => Some((namespace.as_str(), name.as_str())),
            Grantee::AllIn(_) | Grantee::All => None,
        })
    }

    pub fn rights(&self, Binding { role, .. }: &Binding) -> Rights {
        match self.roles.get(role) {
            Some(rights) => rights.clone(),
            None if role.namespace.is_none() => Rights::of_built_in(&role.name),
            None => Rights::default(),
        }
    }
}

impl Grantee {
    pub fn account(namespace: &str, name: &str) -> Self {
        Grantee::Account { namespace: namespace.to_owned(), name: name.to_owned() }
    }

    /// The account, and then each group that it is in.
    pub fn all_for(namespace: &str, account: &str) -> [Self; 3] {
        [Grantee::account(namespace, account), Grantee::AllIn(namespace.to_owned()), Grantee::All]
    }

    fn of(subject: &Value, namespace: &str) -> Option<Self> {
        match (subject["kind"].as_str()?, subject["name"].as_str()?) {
            ("ServiceAccount", name) => {
                Some(Grantee::account(text_at(subject, "/namespace").unwrap_or(namespace), name))
            }
            ("User", user) => {
                let (namespace, name) =
                    user.strip_prefix("system:serviceaccount:")?.split_once(':')?;
                Some(Grantee::account(namespace, name))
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

    pub fn name(&self) -> &str {
        &self.own.name
    }

    /// The namespace and name of its role. A ClusterRole has no namespace.
    pub fn role_reference(&self) -> (Option<&str>, &str) {
        (self.role.namespace.as_deref(), &self.role.name)
    }

    /// Such as `ClusterRole "view"`.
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

/// The ClusterRoles of every cluster that may write Secrets.
const BUILT_IN_WRITERS: [&str; 3] = ["cluster-admin", "admin", "edit"];

#[derive(Clone, Default)]
pub struct Rights {
    /// The role has a rule that takes a token to use. Admission asks for the verb `use` by itself.
    pub calls_the_api: bool,
    pub may_create_secrets: bool,
    pub may_change_secrets: bool,
    /// The `resourceNames` of its rules about Secrets, whatever their verbs.
    pub secret_names: Arc<HashSet<String>>,
}

impl Rights {
    pub fn of(role: &Value) -> Self {
        let has = |rule: &Value, field: &str, wanted: &str| {
            texts(&rule[field]).any(|listed| listed == wanted || listed == "*")
        };
        let rules = || entries(&role["rules"]);
        let about_secrets = || {
            rules().filter(|rule| has(rule, "apiGroups", "") && has(rule, "resources", "secrets"))
        };
        let may = |verb| about_secrets().any(|rule| has(rule, "verbs", verb));
        let names = about_secrets().flat_map(|rule| texts(&rule["resourceNames"]));
        Rights {
            calls_the_api: rules().any(|rule| texts(&rule["verbs"]).any(|verb| verb != "use")),
            may_create_secrets: may("create"),
            may_change_secrets: may("update") || may("patch"),
            secret_names: Arc::new(names.map(str::to_owned).collect()),
        }
    }

    /// Those of a ClusterRole that is not in the input.
    pub fn of_built_in(name: &str) -> Self {
        let may_write = BUILT_IN_WRITERS.contains(&name);
        Rights {
            calls_the_api: may_write || name == "view",
            may_create_secrets: may_write,
            may_change_secrets: may_write,
            ..Rights::default()
        }
    }
}
