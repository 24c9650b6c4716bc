//! The proxy on the way to the API server, by kubectl's rules.

use std::env;

use anyhow::{Result, anyhow, bail};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;

const NEVER_PROXIED: &str = "localhost,127.0.0.0/8,::1";

/// `own` is the cluster's `proxy-url`, to which `NO_PROXY` does not apply.
pub fn choose(own: Option<String>, server: &Uri) -> Result<Option<Uri>> {
    let name = if server.scheme_str() == Some("http") { "HTTP_PROXY" } else { "HTTPS_PROXY" };
    let is_exempt = is_exempt(server, &variable("NO_PROXY").unwrap_or_default());
    let proxy = own.or(variable(name).filter(|_| !is_exempt));
    proxy.as_deref().map(parse).transpose()
}

fn variable(name: &str) -> Option<String> {
    let spellings = [name.to_owned(), name.to_lowercase()];
    spellings.iter().filter_map(|name| env::var(name).ok()).find(|value| !value.is_empty())
}

/// No error shows the address, which may hold a password.
fn parse(proxy: &str) -> Result<Uri> {
    let url = match proxy.split_once("://") {
        None => format!("http://{proxy}"),
        Some(("http" | "https" | "socks5", _)) => proxy.to_owned(),
        Some(("socks5h", rest)) => format!("socks5://{rest}"),
        Some(_) => bail!("the proxy's scheme must be http, https or socks5"),
    };
    url.parse().map_err(|_| anyhow!("the proxy's address is no URL"))
}

fn is_exempt(server: &Uri, no_proxy: &str) -> bool {
    // Go also reads `HOST:PORT` and `*.DOMAIN`, which the matcher does not.
    let default_port = if server.scheme_str() == Some("http") { 80 } else { 443 };
    let port = format!(":{}", server.port_u16().unwrap_or(default_port));
    let entries = no_proxy.split(',').map(str::trim).map(|entry| {
        let host = entry.strip_suffix(&port).unwrap_or(entry).trim_matches(['[', ']']);
        host.strip_prefix("*.").unwrap_or(host)
    });
    let entries: Vec<&str> = entries.chain([NEVER_PROXIED]).collect();
    let matcher = Matcher::builder().all("http://proxy").no(entries.join(",")).build();
    entries.contains(&"*") || matcher.intercept(server).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_is_read_as_kubectl_reads_it() {
        for (server, no_proxy, expected) in [
            ("https://api.corp.test", "", false),
            ("https://api.corp.test", "other.test, api.corp.test", true),
            ("https://api.corp.test", "corp.test", true),
            ("https://api.corp.test", ".corp.test", true),
            ("https://api.corp.test", "*.corp.test", true),
            ("https://api.corp.test", "rp.test", false),
            ("https://api.corp.test", "api.corp.test:443", true),
            ("https://api.corp.test:6443", "api.corp.test:6443", true),
            ("https://api.corp.test:6443", "api.corp.test:443", false),
            ("https://192.0.2.7:6443", "192.0.2.0/24", true),
            ("https://192.0.2.7:6443", "192.0.2.7:6443", true),
            ("https://192.0.2.7:6443", "192.0.2.8", false),
            ("https://192.0.2.7:6443", "*", true),
            ("https://[2001:db8::1]:6443", "[2001:db8::1]:6443", true),
            ("https://127.0.0.2:6443", "", true),
            ("https://localhost:6443", "", true),
            ("https://[::1]:6443", "", true),
        ] {
            assert_eq!(
                is_exempt(&server.parse().unwrap(), no_proxy),
                expected,
                "{server} {no_proxy}"
            );
        }
    }
}
