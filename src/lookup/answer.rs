//! What is asked of a host, and what it answers.

use crate::subject::SubjectKind;

/// The kinds that are looked up by [`Query`]. Both are in the core API group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Secret,
    ServiceAccount,
}

impl Kind {
    pub fn name(self) -> &'static str {
        SubjectKind::from(self).name()
    }
}

impl From<Kind> for SubjectKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Secret => SubjectKind::Secret,
            Kind::ServiceAccount => SubjectKind::ServiceAccount,
        }
    }
}

/// A `get` of one object.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub kind: Kind,
    pub namespace: &'a str,
    pub name: &'a str,
    /// Whether an answer that is a few seconds old will do.
    pub cached: bool,
}

/// A host's answer. It cannot be printed, since it may hold a Secret.
#[derive(Clone)]
#[non_exhaustive]
pub enum Answer {
    /// The object, as JSON.
    Found(Vec<u8>),
    Missing,
    /// The object counts as existing though the host cannot show it, because something is about to create
    /// it. What is not known of it is never held against a pod, and is not reported.
    Expected {
        /// A Secret's type, if it is known.
        r#type: Option<String>,
        /// All the keys of a Secret, if they are known.
        keys: Option<Vec<String>>,
    },
    /// The object is unknown, and `lookup-failed` says so.
    Failed(Cause),
}

/// Why something is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// By RBAC.
    Forbidden,
    /// The kind is not among the policy's `contextAwareResources`.
    KindNotGranted,
    CapabilityNotGranted,
    RegistryWantsCredential,
    /// The pattern under `images.verify` would let a pod choose the host that is called.
    OpenHostPattern,
    /// The look-up passed a limit of the policy's own.
    Limit(Limit),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Objects,
    Bytes,
    Time,
    Credentials,
    Variables,
}
