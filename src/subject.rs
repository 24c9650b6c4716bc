//! What a finding is about.

use std::fmt;

use serde::Serialize;

use crate::words::Quoted;

/// What a finding is about. With its check, it tells a finding from all others of a pod, and stays
/// the same from one replica or version of the pod to the next.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Subject {
    pub kind: SubjectKind,
    /// Empty for the pod itself, and for an entry that has no name.
    pub name: String,
    /// The key of a Secret, the registry of credentials, the file of a volume, the variable of a
    /// container or the annotation of an account.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum SubjectKind {
    Secret,
    ServiceAccount,
    Image,
    Container,
    Volume,
    Pod,
    CronJob,
    Namespace,
    /// A field of a manifest, by its path.
    Field,
}

impl SubjectKind {
    pub fn name(self) -> &'static str {
        match self {
            SubjectKind::Secret => "Secret",
            SubjectKind::ServiceAccount => "ServiceAccount",
            SubjectKind::Image => "Image",
            SubjectKind::Container => "Container",
            SubjectKind::Volume => "Volume",
            SubjectKind::Pod => "Pod",
            SubjectKind::CronJob => "CronJob",
            SubjectKind::Namespace => "Namespace",
            SubjectKind::Field => "Field",
        }
    }
}

impl Subject {
    pub fn new(kind: SubjectKind, name: &str) -> Self {
        Subject { kind, name: name.to_owned(), key: None }
    }

    pub fn secret(name: &str) -> Self {
        Subject::new(SubjectKind::Secret, name)
    }

    pub fn account(name: &str) -> Self {
        Subject::new(SubjectKind::ServiceAccount, name)
    }

    pub fn image(name: &str) -> Self {
        Subject::new(SubjectKind::Image, name)
    }

    pub fn container(name: &str) -> Self {
        Subject::new(SubjectKind::Container, name)
    }

    pub fn volume(name: &str) -> Self {
        Subject::new(SubjectKind::Volume, name)
    }

    pub fn pod() -> Self {
        Subject::new(SubjectKind::Pod, "")
    }

    pub fn with_key(self, key: &str) -> Self {
        Subject { key: Some(key.to_owned()), ..self }
    }
}

/// As a sentence begins: `Secret "db"`, or `The pod`.
impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            SubjectKind::Pod if self.name.is_empty() => formatter.write_str("The pod"),
            kind => write!(formatter, "{} {}", kind.name(), Quoted(&self.name)),
        }
    }
}
