//! `watch`: a scan again and again, as metrics for Prometheus.

pub mod command;
mod metrics;
mod pulls;
mod results;
mod server;
