//! `podcreds` against clusters and registries: servers on the loopback interface, and in
//! `real_cluster` the real ones.

mod agreement;
mod changed_secret;
mod doomed;
mod faults;
mod init;
mod kubeconfig;
mod machine;
mod managers;
mod next_pods;
mod objects;
mod pull;
mod real_cluster;
mod scan;
mod secret_creators;
mod servers;
mod status;
mod symptoms;
mod uses;
mod watch;
mod watcher;
mod why;
