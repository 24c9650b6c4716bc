//! The client that asks registries the questions of `--pull`.

mod back_off;
mod challenge;
mod client;
mod credentials;
mod exchange;
mod node_credentials;
mod password_turns;
mod protocol;
#[cfg(test)]
mod tests;

pub use self::{back_off::BackOff, protocol::RegistryClient};
