//! The client that asks registries the questions of `--pull`.

mod challenge;
mod client;
mod exchange;
mod logins;
mod memory;
mod node_credentials;
mod protocol;
#[cfg(test)]
mod tests;

pub use protocol::RegistryClient;
