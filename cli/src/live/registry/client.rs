//! Requests over TLS, a few at a time for each host. Credentials never follow a redirect elsewhere.

use std::{
    io::Read,
    sync::{Arc, OnceLock},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{
    Method, StatusCode, Url,
    blocking::{self, Response},
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderName, LOCATION, WWW_AUTHENTICATE},
    redirect::Policy,
};
use tokio::{
    runtime::{self, Runtime},
    sync::Semaphore,
};

use crate::{
    threads::Memo,
    workloads::registries::{Login, RegistryAnswer},
};

const IN_FLIGHT_PER_HOST: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(30);
const RETRY_PAUSE: Duration = Duration::from_millis(300);
const MOST_REDIRECTS: usize = 10;
const LARGEST_BODY: u64 = 1 << 20;
/// A registry calls a manifest unknown if its type is not accepted.
const MANIFEST_TYPES: &str = "application/vnd.docker.distribution.manifest.v2+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, \
    application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, */*";

pub struct Client {
    http: blocking::Client,
    /// It only lets a thread wait for a permit.
    runtime: Runtime,
    hosts: Memo<String, Arc<Host>>,
}

struct Host {
    in_flight: Semaphore,
    /// Why it is left alone for the rest of the run.
    given_up: OnceLock<String>,
}

#[derive(Clone, Copy)]
pub enum Credential<'a> {
    None,
    Basic(&'a Login),
    Bearer(&'a str),
}

pub struct Reply {
    pub status: StatusCode,
    /// Where the redirects ended.
    pub url: Url,
    /// A redirect led to another host or port, so this answer is to a request without credentials.
    pub has_left: bool,
    pub challenges: Vec<String>,
    pub is_html: bool,
    pub body: Vec<u8>,
    location: Option<String>,
}

impl Client {
    pub fn new() -> Result<Self> {
        #[allow(
            deprecated,
            reason = "kube uses ring too, and the other provider is a long C build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        // It fails only if kube has done it.
        _ = provider.install_default();
        let http = blocking::Client::builder()
            .https_only(true)
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT)
            .user_agent(concat!("podcreds/", env!("CARGO_PKG_VERSION")))
            .build()
            .context("cannot set up TLS for --pull")?;
        let runtime = runtime::Builder::new_current_thread().build()?;
        Ok(Client { http, runtime, hosts: Memo::default() })
    }

    pub fn head(&self, url: &Url, credential: Credential) -> Result<Reply, String> {
        self.follow(&Method::HEAD, url, credential)
    }

    pub fn get(&self, url: &Url, credential: Credential) -> Result<Reply, String> {
        self.follow(&Method::GET, url, credential)
    }

    fn follow(
        &self,
        method: &Method,
        start: &Url,
        credential: Credential,
    ) -> Result<Reply, String> {
        let (mut url, mut has_left) = (start.clone(), false);
        for _ in 0..=MOST_REDIRECTS {
            let reply =
                self.send(method, &url, if has_left { Credential::None } else { credential })?;
            let Some(location) = reply.location.as_ref().filter(|_| reply.status.is_redirection())
            else {
                return Ok(Reply { has_left, ..reply });
            };
            let next = url.join(location).ok().filter(|next| next.scheme() == "https");
            url = next.ok_or("it redirects to an address without TLS")?;
            has_left |= url.origin() != start.origin();
        }
        Err("it redirects without end".to_owned())
    }

    fn send(&self, method: &Method, url: &Url, credential: Credential) -> Result<Reply, String> {
        let host = self.hosts.get(&url.origin().ascii_serialization(), || {
            Arc::new(Host {
                in_flight: Semaphore::new(IN_FLIGHT_PER_HOST),
                given_up: OnceLock::new(),
            })
        });
        let _permit = self.runtime.block_on(host.in_flight.acquire());
        if let Some(reason) = host.given_up.get() {
            return Err(reason.clone());
        }
        let mut outcome = self.send_once(method, url, credential);
        let may_pass = match &outcome {
            Ok(response) => response.status().is_server_error(),
            Err(error) => !error.is_timeout(),
        };
        if may_pass {
            thread::sleep(RETRY_PAUSE);
            outcome = self.send_once(method, url, credential);
        }
        let give_up = |reason: String| Err(host.given_up.get_or_init(|| reason).clone());
        match outcome {
            Ok(response) if response.status() == StatusCode::TOO_MANY_REQUESTS => {
                give_up("it limits requests (429)".to_owned())
            }
            Ok(response) => read(response),
            Err(error) if error.is_timeout() => give_up("it does not answer in time".to_owned()),
            Err(error) if error.is_connect() => give_up(describe(error)),
            Err(error) => Err(describe(error)),
        }
    }

    fn send_once(
        &self,
        method: &Method,
        url: &Url,
        credential: Credential,
    ) -> reqwest::Result<Response> {
        let accepted = if method == Method::HEAD { MANIFEST_TYPES } else { "application/json" };
        let request = self.http.request(method.clone(), url.clone()).header(ACCEPT, accepted);
        match credential {
            Credential::None => request,
            // A password need not be UTF-8, which `basic_auth` would want.
            Credential::Basic(Login { user, password }) => {
                let encoded = BASE64_STANDARD.encode([user.as_slice(), password].join(&b':'));
                request.header(AUTHORIZATION, format!("Basic {encoded}"))
            }
            Credential::Bearer(token) => request.bearer_auth(token),
        }
        .send()
    }
}

/// Only a runtime could tell what that host would make of the login.
pub fn withheld_from(url: &Url) -> RegistryAnswer {
    let host = url.host_str().unwrap_or_default();
    RegistryAnswer::Unknown(format!("it redirects to {host}, to which no login is sent"))
}

fn read(response: Response) -> Result<Reply, String> {
    let texts = |name: HeaderName| -> Vec<String> {
        let values = response.headers().get_all(name).iter();
        values.filter_map(|value| value.to_str().ok()).map(str::to_owned).collect()
    };
    let mut reply = Reply {
        status: response.status(),
        url: response.url().clone(),
        has_left: false,
        challenges: texts(WWW_AUTHENTICATE),
        is_html: texts(CONTENT_TYPE).iter().any(|value| value.starts_with("text/html")),
        body: Vec::new(),
        location: texts(LOCATION).pop(),
    };
    response.take(LARGEST_BODY).read_to_end(&mut reply.body).map_err(|_| "its answer broke off")?;
    Ok(reply)
}

/// Leaves out the address, which a redirect may have signed.
fn describe(error: reqwest::Error) -> String {
    format!("it is out of reach ({})", anyhow::Error::new(error.without_url()).root_cause())
}
