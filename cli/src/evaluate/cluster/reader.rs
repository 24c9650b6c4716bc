//! What look-ups ask of a running cluster.

use crate::inventory::Key;

pub trait ClusterReader: Send + Sync {
    /// The namespace of the kubeconfig's context.
    fn namespace(&self) -> &str;

    /// Of a Secret, it keeps only what the checks need.
    fn read(&self, key: Key) -> Fetched;
}

#[derive(Clone)]
pub enum Fetched<Json = String> {
    Found(Json),
    Missing,
    Failed { is_forbidden: bool, reason: String },
}

impl<Json> Fetched<Json> {
    pub fn map<Other>(self, convert: impl FnOnce(Json) -> Other) -> Fetched<Other> {
        match self {
            Fetched::Found(json) => Fetched::Found(convert(json)),
            Fetched::Missing => Fetched::Missing,
            Fetched::Failed { is_forbidden, reason } => Fetched::Failed { is_forbidden, reason },
        }
    }
}
