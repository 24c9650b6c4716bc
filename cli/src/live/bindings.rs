//! A cluster's RoleBindings and ClusterRoleBindings.

use serde_json::Value;

use super::api::{Api, Filter, Listing, Resource};
use crate::{
    inventory::{Rbac, Rights, rbac::Binding},
    json::text_at,
};

const OPENSHIFT_SCC_ROLES: &str = "system:openshift:scc:";

pub struct Bindings {
    pub rbac: Rbac,
    /// Why there may be more.
    pub gaps: Vec<String>,
}

impl Bindings {
    /// A RoleBinding of any namespace can name an account. Whoever may not list them all gets those
    /// of `namespace`.
    pub fn read(api: &Api, namespace: Option<&str>) -> Self {
        let mut bindings = Bindings { rbac: Rbac::default(), gaps: Vec::new() };
        for resource in [Resource::ROLE_BINDING, Resource::CLUSTER_ROLE_BINDING] {
            let Listing { mut items, error } = api.list(resource, None, Filter::All);
            let mut scope = "";
            if error.is_some() && namespace.is_some() && resource == Resource::ROLE_BINDING {
                let own = api.list(resource, namespace, Filter::All);
                scope = if own.error.is_none() { " in other namespaces" } else { "" };
                items = own.items;
            }
            let gap = error.map(|error| format!("cannot list {}{scope}: {error}", resource.plural));
            bindings.gaps.extend(gap);
            items.into_iter().for_each(|binding| bindings.add(resource, binding));
        }
        bindings
    }

    fn add(&mut self, resource: Resource, mut binding: Value) {
        // What a cluster grants to all accounts by itself says nothing about any one of them.
        if text_at(&binding, "/metadata/name").is_some_and(|name| name.starts_with("system:"))
            && let Some(Value::Array(subjects)) = binding.get_mut("subjects")
        {
            subjects.retain(|subject| subject["kind"] != "Group");
        }
        let namespace = text_at(&binding, "/metadata/namespace").unwrap_or_default();
        self.rbac.add(resource.kind, namespace, &binding);
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.gaps.iter().map(|gap| format!("A binding may be overlooked: {gap}."))
    }
}

/// Whether the binding's role has a rule for the API. OpenShift's roles for its security context
/// constraints grant only `use`, which admission asks about by itself.
pub fn takes_a_token_to_use(api: &Api, binding: &Binding) -> bool {
    let (namespace, name) = binding.role_reference();
    let resource = if namespace.is_some() { Resource::ROLE } else { Resource::CLUSTER_ROLE };
    match api.get(resource, namespace, name) {
        Ok(Some(role)) => {
            Rights::of(&serde_json::from_slice(&role).unwrap_or_default()).calls_the_api
        }
        Ok(None) => false,
        Err(_) => !name.starts_with(OPENSHIFT_SCC_ROLES),
    }
}
