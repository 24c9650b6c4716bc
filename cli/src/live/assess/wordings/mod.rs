//! What the messages of Kubernetes and of container runtimes mean. A cause is named only if its
//! wording is recognised, and all else is unknown.

mod other_causes;
mod pull;
mod pull_phrases;
#[cfg(test)]
mod tests;
mod words;

pub use self::{other_causes::other_cause, pull::of_a_pull};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PullFailure {
    /// The registry wants credentials, or refuses those that it got.
    Refusal,
    /// The registry has no such tag, digest or repository.
    Absence,
    /// The registry limits requests.
    Limit,
    /// The image has no build for the node's platform.
    Platform,
    /// A recognised cause that is not about credentials, in words that complete "This is not about
    /// credentials: ...", such as "the node cannot resolve the registry's name".
    Other(&'static str),
    /// The kubelet only says that it backs off.
    Untold,
    Unknown,
}
