//! The world outside the request.

use std::time::{Duration, SystemTime};

use super::{
    answer::{Answer, Cause, Query},
    listed::Listed,
};

/// All the I/O there is. Only [`look_up`](Host::look_up) is needed to judge a pod.
///
/// ```
/// use pod_credentials_policy::{Answer, Host, Kind, Query};
///
/// /// A cluster whose only Secret is `db`, with the key `password`.
/// struct Cluster;
///
/// impl Host for Cluster {
///     fn look_up(&self, query: Query) -> Answer {
///         match (query.kind, query.name) {
///             (Kind::Secret, "db") => {
///                 Answer::Found(br#"{"metadata": {"name": "db"}, "data": {"password": "eA=="}}"#.into())
///             }
///             _ => Answer::Missing,
///         }
///     }
/// }
/// ```
pub trait Host {
    /// A Secret or a ServiceAccount.
    fn look_up(&self, query: Query) -> Answer;

    /// Whether the registry has this manifest. The content of [`Answer::Found`] is not read.
    fn find_manifest(&self, _image: &str) -> Answer {
        Answer::Failed(Cause::CapabilityNotGranted)
    }

    /// A clock that never goes back, by which look-ups have a deadline. The default sets none.
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    /// The time, by which tokens expire.
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    /// Whether the host knows that anyone may pull this image, named as the pod names it.
    fn is_public(&self, _image: &str) -> bool {
        false
    }

    /// Takes a JSON object for the server's log.
    fn log(&self, _entry: &[u8]) {}

    /// Whether RBAC lets `user` do `verb` to these objects of the namespace.
    fn may_read(
        &self,
        _listed: Listed,
        _user: &str,
        _verb: &str,
        _namespace: &str,
    ) -> Result<bool, Cause> {
        Err(Cause::CapabilityNotGranted)
    }

    /// The namespace's list, as JSON. Only `fields` and the metadata need be in it.
    fn list(&self, _listed: Listed, _namespace: &str, _fields: &[String]) -> Answer {
        Answer::Failed(Cause::CapabilityNotGranted)
    }

    /// The Namespace, never from a cache.
    fn get_namespace(&self, _name: &str) -> Answer {
        Answer::Failed(Cause::CapabilityNotGranted)
    }
}
