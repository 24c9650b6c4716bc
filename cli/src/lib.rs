//! The parts of `podcreds`, shared with the policy's tests. Its interface is the command line:
//! nothing here is meant for other crates.
//!
//! Files or a cluster fill an [`inventory`]. The [`survey`] puts each workload to the policy
//! through an [`engine`], and [`output`] writes the [`report`].
#![doc(hidden)]

pub mod api_server;
mod changes;
mod cluster;
pub mod engine;
mod family;
pub mod input;
pub mod inventory;
mod judge;
pub mod kinds;
pub mod live;
pub mod manual;
#[cfg(feature = "module")]
pub mod module;
pub mod output;
pub mod report;
pub mod survey;
