//! Servers on the loopback interface, for the tests and the benchmark. They live until the process
//! ends, and remember what they were asked.

pub mod api;
pub mod http;
pub mod registry;
