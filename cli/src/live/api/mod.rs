//! Reading from an API server. Every request is a GET, and any thread may make one.

mod answer;
mod authenticator;
mod breaker;
mod client;
mod credential;
mod discovery;
mod error;
mod exec_plugin;
mod impersonation;
mod kubeconfig;
mod list;
mod memory_budget;
mod oidc;
mod page;
mod proxy;
mod rate_limiter;
mod transport;

use answer::Limits;
use anyhow::{Context, Result};
pub use discovery::ServedKind;
pub use error::{Error, shorten};
pub use kubeconfig::Kubeconfig;
pub use list::{Filter, ItemReader, Listing};
pub use memory_budget::MemoryBudget;
use pod_credentials_policy::{Kind, PodKind, is_object_name, slim_secret};
use serde::Deserialize;
use serde_json::Value;
use transport::Transport;

use crate::{
    evaluate::cluster::{ClusterReader, Fetched},
    inventory::Key,
};

pub struct Api {
    transport: Transport,
    namespace: String,
}

/// A kind of object, as the API server's paths name it.
#[derive(Clone, Copy, PartialEq)]
pub struct Resource<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub plural: &'a str,
}

const RBAC: &str = "rbac.authorization.k8s.io";

impl Resource<'_> {
    pub const ACCOUNT: Self = Self::new("", "ServiceAccount", "serviceaccounts");
    pub const CLUSTER_ROLE_BINDING: Self =
        Self::new(RBAC, "ClusterRoleBinding", "clusterrolebindings");
    pub const CLUSTER_ROLE: Self = Self::new(RBAC, "ClusterRole", "clusterroles");
    pub const EVENT: Self = Self::new("", "Event", "events");
    pub const NAMESPACE: Self = Self::new("", "Namespace", "namespaces");
    pub const ROLE: Self = Self::new(RBAC, "Role", "roles");
    pub const ROLE_BINDING: Self = Self::new(RBAC, "RoleBinding", "rolebindings");
    pub const SECRET: Self = Self::new("", "Secret", "secrets");

    pub const fn new(group: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Resource { group, version: "v1", kind, plural }
    }

    pub const fn of(kind: &PodKind) -> Self {
        Self::new(kind.group, kind.name, kind.plural)
    }

    fn root(&self) -> String {
        match self.group {
            "" => format!("/api/{}", self.version),
            group => format!("/apis/{group}/{}", self.version),
        }
    }

    fn path(&self, namespace: Option<&str>) -> String {
        let root = self.root();
        let scope = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
        format!("{root}{scope}/{}", self.plural)
    }
}

impl Api {
    /// Makes no request, but may run the kubeconfig's exec plugin.
    pub fn connect(kubeconfig: Kubeconfig) -> Result<Self> {
        let connect = || {
            let config = kubeconfig.load()?;
            let namespace = config.default_namespace.clone();
            anyhow::Ok(Api { transport: Transport::new(config, Limits::USUAL)?, namespace })
        };
        connect().context("cannot use the kubeconfig")
    }

    /// Why nothing can be read: the credentials are refused or cannot be renewed, or the server fails at
    /// everything. It makes the errors of single reads needless.
    pub fn final_error(&self) -> Option<Error> {
        self.transport.final_error()
    }

    pub fn get_tree(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<Value>, Error> {
        Ok(self.get(resource, namespace, name)?.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    /// The object's JSON, or `None` if the API server itself says that there is no such object.
    pub fn get(
        &self,
        resource: Resource,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Option<Vec<u8>>, Error> {
        // The names of roles may have colons and capitals, which those of other objects do not.
        let is_valid = |name: &str| match resource.group {
            RBAC => is_object_name(&name.replace([':', '_'], "-").to_lowercase()),
            _ => is_object_name(name),
        };
        // Such a name would change the path, and no object has it.
        if !namespace.into_iter().chain([name]).all(is_valid) {
            return Ok(None);
        }
        let path = format!("{}/{name}", resource.path(namespace));
        match self.transport.get(&path) {
            Ok(answer) if is_object(&answer.bytes, resource, name) => Ok(Some(answer.bytes)),
            Ok(_) => Err(Error::Unexpected(format!("the answer is not that {}", resource.kind))),
            Err(Error::NotFound { name: Some(absent) }) if absent != name => {
                Err(Error::NotFound { name: Some(absent) })
            }
            Err(Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl ClusterReader for Api {
    fn namespace(&self) -> &str {
        &self.namespace
    }

    fn read(&self, Key { kind, namespace, name }: Key) -> Fetched {
        let slim = |json: Vec<u8>| slim_secret(&json);
        let read = match kind {
            Kind::Secret => {
                self.get(Resource::SECRET, Some(namespace), name).map(|found| found.map(slim))
            }
            Kind::ServiceAccount => self.get(Resource::ACCOUNT, Some(namespace), name),
        };
        match read {
            Ok(Some(json)) => Fetched::Found(String::from_utf8_lossy(&json).into_owned()),
            Ok(None) => Fetched::Missing,
            Err(error) => Fetched::Failed {
                is_forbidden: error == Error::Forbidden,
                reason: error.to_string(),
            },
        }
    }
}

fn is_object(body: &[u8], resource: Resource, name: &str) -> bool {
    #[derive(Deserialize)]
    struct Head {
        kind: String,
        metadata: Metadata,
    }
    #[derive(Deserialize)]
    struct Metadata {
        name: String,
    }

    serde_json::from_slice(body)
        .is_ok_and(|head: Head| head.kind == resource.kind && head.metadata.name == name)
}
