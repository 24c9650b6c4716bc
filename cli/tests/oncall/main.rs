//! `podcreds` against clusters and registries: servers on the loopback interface, and in
//! `real_cluster` the real ones.

mod changed_secret;
mod doomed;
mod faults;
mod init;
mod kubeconfig;
mod objects;
mod pull;
mod real_cluster;
mod run;
mod scan;
mod servers;
mod status;
mod uses;
mod watch;
mod why;
