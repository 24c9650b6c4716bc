//! What needs a short deadline or a clock of its own. `tests/cli/live/pull/` has the rest.

mod deadlines;
mod renewals;

#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../../../../tests/cli/live/servers/http.rs"]
mod http;
#[allow(dead_code, reason = "the tests of the commands use the rest")]
#[path = "../../../../tests/cli/live/servers/registry.rs"]
mod registry;

use std::time::Duration;

use reqwest::{Certificate, blocking};

use super::client::Client;

fn client(deadline: Duration) -> Client {
    let trusted = Certificate::from_der(http::IDENTITY.cert.der()).unwrap();
    Client::with(blocking::Client::builder().no_proxy().tls_certs_only([trusted]), deadline)
        .unwrap()
}
