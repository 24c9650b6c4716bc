//! `podcreds` against clusters and registries: servers on the loopback interface, and in
//! `real_cluster` the real ones.

mod agreement;
mod changed_secret;
mod doomed;
mod faults;
mod init;
mod kubeconfig;
pub mod machine;
mod managers;
mod next_pods;
pub mod objects;
mod pull;
mod real_cluster;
mod scan;
mod secret_creators;
pub mod servers;
mod status;
mod symptoms;
mod uses;
mod watch;
mod watcher;
mod why;
