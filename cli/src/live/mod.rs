//! All that needs a network. Without the feature `cluster`, `offline.rs` takes its place.

mod api;
mod assess;
mod bindings;
mod commands;
mod installed_policy;
mod namespace_selector;
mod registry;
mod secret_creators;
mod session;
mod snapshot;

pub use self::{
    commands::{Command, changed_secrets::SecretUsers},
    session::{connect, registries},
};
