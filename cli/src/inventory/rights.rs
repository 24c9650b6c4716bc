//! What roles allow.

use std::{collections::HashSet, sync::Arc};

use serde_json::Value;

use crate::json::{entries, texts};

/// The ClusterRoles of every cluster that may write Secrets.
const BUILT_IN_WRITERS: [&str; 3] = ["cluster-admin", "admin", "edit"];

#[derive(Clone, Default)]
pub struct Rights {
    /// It has a rule that takes a token to use. Admission asks for the verb `use` by itself.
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
