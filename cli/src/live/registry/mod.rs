//! The client that asks registries the questions of `--pull`.

mod challenge;
mod client;
mod protocol;

pub use protocol::RegistryClient;
