//! All that needs a network. Without the feature `cluster`, `offline` takes its place.

#[cfg(feature = "cluster")]
mod api;
#[cfg(feature = "cluster")]
mod bindings;
#[cfg(feature = "cluster")]
mod causes;
#[cfg(feature = "cluster")]
mod changed_secrets;
#[cfg(feature = "cluster")]
mod command;
#[cfg(feature = "cluster")]
mod health;
#[cfg(feature = "cluster")]
mod init;
#[cfg(feature = "cluster")]
mod installed;
#[cfg(not(feature = "cluster"))]
mod offline;
#[cfg(feature = "cluster")]
mod outlook;
#[cfg(feature = "cluster")]
mod registry;
#[cfg(feature = "cluster")]
mod scan;
#[cfg(feature = "cluster")]
mod session;
#[cfg(feature = "cluster")]
mod snapshot;
#[cfg(feature = "cluster")]
mod status;
#[cfg(feature = "cluster")]
mod target;
#[cfg(feature = "cluster")]
mod times;
#[cfg(feature = "cluster")]
mod uses;
#[cfg(feature = "cluster")]
mod watch;
#[cfg(feature = "cluster")]
mod why;
#[cfg(feature = "cluster")]
mod wordings;

#[cfg(not(feature = "cluster"))]
pub use self::offline::{Command, connect, judge_users, registries};
#[cfg(feature = "cluster")]
pub use self::{
    changed_secrets::judge_users,
    command::Command,
    session::{connect, registries},
};
