//! Requests over TLS, a few at a time for each host. Credentials never follow a redirect elsewhere.

use std::{
    io::{self, Read},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::{
    Method, StatusCode, Url,
    blocking::{self, RequestBuilder, Response},
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderName, LOCATION, WWW_AUTHENTICATE},
    redirect::Policy,
};
use tokio::{
    runtime::{self, Runtime},
    sync::Semaphore,
};

use super::challenge::Challenge;
use crate::{evaluate::registries::RegistryCredential, threads::Memo};

const IN_FLIGHT_PER_HOST: usize = 8;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the whole of a call, with its redirects, its retries and its body.
const DEADLINE: Duration = Duration::from_secs(20);
/// One slow repository must not decide for the others, nor a dead host hold up the run.
const MOST_TIMEOUTS_PER_HOST: usize = 8;
const RETRY_PAUSE: Duration = Duration::from_millis(300);
const MOST_REDIRECTS: usize = 10;
/// A thread holds one body at a time and keeps none, so a run holds at most this for each thread.
const LARGEST_BODY: u64 = 1 << 20;
/// Enough of a body to tell a web page.
const BEGINNING: u64 = 64;
/// Challenges are kept for the whole run.
const LONGEST_CHALLENGE: usize = 4096;
const TOO_SLOW: &str = "it does not answer in time";
/// A registry calls a manifest unknown if its type is not accepted.
const MANIFEST_TYPES: &str = "application/vnd.docker.distribution.manifest.v2+json, \
    application/vnd.docker.distribution.manifest.list.v2+json, \
    application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, */*";

pub struct Client {
    http: blocking::Client,
    deadline: Duration,
    /// The runtime only lets a thread wait for a permit.
    runtime: Runtime,
    hosts: Memo<String, Arc<Host>>,
}

struct Host {
    in_flight: Semaphore,
    timeouts: AtomicUsize,
    /// Why it is left alone for the rest of the run.
    given_up: OnceLock<String>,
}

#[derive(Clone, Copy)]
pub enum Authorization<'a> {
    None,
    Basic(&'a RegistryCredential),
    Bearer(&'a str),
    /// OAuth's password grant, which is posted.
    Form(&'a RegistryCredential),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    HeadManifest,
    /// Only its beginning is read.
    GetManifest,
    GetJson,
}

pub struct Reply {
    pub status: StatusCode,
    /// Where the redirects ended.
    pub url: Url,
    /// A redirect led to another host or port, so this answer is to a request without credentials.
    pub has_left: bool,
    pub challenges: Vec<String>,
    pub body: Vec<u8>,
    is_html: bool,
    location: Option<String>,
}

enum Failure {
    Timeout,
    NoConnection(String),
    BrokenConnection(String),
}

impl Reply {
    /// A web site, a firewall or a portal answers so to any path. A challenge is a registry's even
    /// if a proxy has put a page under it, since a runtime meets it all the same.
    pub fn is_web_page(&self) -> bool {
        let is_challenge =
            self.status == StatusCode::UNAUTHORIZED && Challenge::among(&self.challenges).is_ok();
        self.is_html && !is_challenge
    }
}

impl Client {
    pub fn new() -> Result<Self> {
        Self::with(blocking::Client::builder().https_only(true), DEADLINE)
    }

    pub fn with(builder: blocking::ClientBuilder, deadline: Duration) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "kube uses ring too, and the other provider is a long C build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        // It fails only if kube has done it.
        _ = provider.install_default();
        let http = builder
            .redirect(Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .user_agent(concat!("podcreds/", env!("CARGO_PKG_VERSION")))
            .build()
            .context("cannot set up TLS for --pull")?;
        Self::over(http, deadline)
    }

    /// A new client, which has given up on no host.
    pub fn renewed(&self) -> Result<Self> {
        Self::over(self.http.clone(), self.deadline)
    }

    fn over(http: blocking::Client, deadline: Duration) -> Result<Self> {
        let runtime = runtime::Builder::new_current_thread().build()?;
        Ok(Client { http, deadline, runtime, hosts: Memo::default() })
    }

    pub fn call(
        &self,
        call: Call,
        start: &Url,
        authorization: Authorization,
    ) -> Result<Reply, String> {
        let (mut url, mut has_left, mut time_left) = (start.clone(), false, self.deadline);
        for _ in 0..=MOST_REDIRECTS {
            let authorization = if has_left { Authorization::None } else { authorization };
            let reply = self.send(call, &url, authorization, &mut time_left)?;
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

    /// The wait for a turn is not taken from `time_left`, since it depends on other calls.
    fn send(
        &self,
        call: Call,
        url: &Url,
        authorization: Authorization,
        time_left: &mut Duration,
    ) -> Result<Reply, String> {
        let host = self.hosts.get(&url.origin().ascii_serialization(), || {
            Arc::new(Host {
                in_flight: Semaphore::new(IN_FLIGHT_PER_HOST),
                timeouts: AtomicUsize::new(0),
                given_up: OnceLock::new(),
            })
        });
        let _permit = self.runtime.block_on(host.in_flight.acquire());
        if let Some(reason) = host.given_up.get() {
            return Err(reason.clone());
        }
        let end = Instant::now() + *time_left;
        let mut outcome = self.send_once(call, url, authorization, end);
        let may_pass = match &outcome {
            Ok(Reply { status, .. }) => {
                status.is_server_error() || *status == StatusCode::REQUEST_TIMEOUT
            }
            Err(failure) => !matches!(failure, Failure::Timeout),
        };
        if may_pass {
            thread::sleep(RETRY_PAUSE);
            outcome = self.send_once(call, url, authorization, end);
        }
        *time_left = end.saturating_duration_since(Instant::now());

        let give_up = |reason: String| Err(host.given_up.get_or_init(|| reason).clone());
        match outcome {
            Ok(reply) if reply.status == StatusCode::TOO_MANY_REQUESTS => {
                give_up("it limits requests (429)".to_owned())
            }
            Ok(reply) => Ok(reply),
            Err(Failure::Timeout) => {
                let timeouts = host.timeouts.fetch_add(1, Ordering::Relaxed) + 1;
                let reason = TOO_SLOW.to_owned();
                if timeouts < MOST_TIMEOUTS_PER_HOST { Err(reason) } else { give_up(reason) }
            }
            Err(Failure::NoConnection(reason)) => give_up(reason),
            Err(Failure::BrokenConnection(reason)) => Err(reason),
        }
    }

    fn send_once(
        &self,
        call: Call,
        url: &Url,
        authorization: Authorization,
        end: Instant,
    ) -> Result<Reply, Failure> {
        // A request's timeout covers its body. The client's would start again with each byte.
        let timeout = end.saturating_duration_since(Instant::now());
        let response = self.request(call, url, authorization).timeout(timeout).send()?;
        let is_needed = call == Call::GetJson && response.status().is_success();
        let longest = if is_needed { LARGEST_BODY } else { BEGINNING };
        read(response, longest).map_err(|_| match Instant::now() < end {
            true => Failure::BrokenConnection("its answer broke off".to_owned()),
            false => Failure::Timeout,
        })
    }

    fn request(&self, call: Call, url: &Url, authorization: Authorization) -> RequestBuilder {
        let method = if call == Call::HeadManifest { Method::HEAD } else { Method::GET };
        let accepted = if call == Call::GetJson { "application/json" } else { MANIFEST_TYPES };
        let request = self.http.request(method, url.clone()).header(ACCEPT, accepted);
        match authorization {
            Authorization::None => request,
            // A password need not be UTF-8, which `basic_auth` would want.
            Authorization::Basic(RegistryCredential { user, password }) => {
                let encoded = BASE64_STANDARD.encode([user.as_slice(), password].join(&b':'));
                request.header(AUTHORIZATION, format!("Basic {encoded}"))
            }
            Authorization::Bearer(token) => request.bearer_auth(token),
            Authorization::Form(credential) => {
                let post = self.http.post(url.clone()).body(password_grant(url, credential));
                post.header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            }
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        if error.is_connect() {
            Failure::NoConnection(describe(error))
        } else if error.is_timeout() {
            Failure::Timeout
        } else {
            Failure::BrokenConnection(describe(error))
        }
    }
}

/// The fields are those of containerd's `core/remotes/docker/auth/fetch.go`.
fn password_grant(url: &Url, RegistryCredential { user, password }: &RegistryCredential) -> String {
    let values = |name: &str| {
        let named = url.query_pairs().filter(|(key, _)| key == name);
        named.map(|(_, value)| value).collect::<Vec<_>>().join(" ")
    };
    let (service, scope) = (values("service"), values("scope"));
    let mut fields: Vec<(&str, &[u8])> = vec![
        ("grant_type", b"password"),
        ("client_id", b"podcreds"),
        ("service", service.as_bytes()),
        ("username", user),
        ("password", password),
    ];
    if !scope.is_empty() {
        fields.push(("scope", scope.as_bytes()));
    }
    let encoded = fields.iter().map(|(name, value)| {
        format!("{name}={}", form_urlencoded::byte_serialize(value).collect::<String>())
    });
    encoded.collect::<Vec<_>>().join("&")
}

fn read(response: Response, longest: u64) -> io::Result<Reply> {
    let texts = |name: HeaderName| -> Vec<String> {
        let values = response.headers().get_all(name).iter();
        values.filter_map(|value| value.to_str().ok()).map(str::to_owned).collect()
    };
    let is_html = |content_type: &String| content_type.to_ascii_lowercase().contains("html");
    let mut reply = Reply {
        status: response.status(),
        url: response.url().clone(),
        has_left: false,
        challenges: texts(WWW_AUTHENTICATE),
        body: Vec::new(),
        is_html: texts(CONTENT_TYPE).iter().any(is_html),
        location: texts(LOCATION).pop(),
    };
    reply.challenges.retain(|challenge| challenge.len() <= LONGEST_CHALLENGE);
    response.take(longest).read_to_end(&mut reply.body)?;
    let beginning = reply.body.trim_ascii_start();
    reply.is_html |= [&b"<html"[..], b"<!doctype html"]
        .iter()
        .any(|tag| beginning.get(..tag.len()).is_some_and(|bytes| bytes.eq_ignore_ascii_case(tag)));
    Ok(reply)
}

/// Leaves out the address, which a redirect may have signed.
fn describe(error: reqwest::Error) -> String {
    format!("it is out of reach ({})", anyhow::Error::new(error.without_url()).root_cause())
}
