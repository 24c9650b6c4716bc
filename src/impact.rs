//! What a finding does to the pod.

use serde::Serialize;
use strum::IntoStaticStr;

/// What a finding does to the pod. A graver impact compares as greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Impact {
    /// The pod works.
    None,
    /// The impact could not be told.
    Unknown,
    /// The pod starts, but its program lacks something.
    BreaksProgram,
    /// An image has no credentials, and it is not known whether it needs any.
    MayBlockPull,
    /// The pod cannot be created, pulled, mounted or started.
    BlocksStart,
}

impl Impact {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
