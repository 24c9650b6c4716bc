//! One GET, tried again while that may help.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use anyhow::{Result, anyhow};
use http::{Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Limited};
use kube::{Client, Config, client::Body};
use tokio::runtime::Runtime;

use super::{Error, pace::Pace};

const TIMEOUT: Duration = Duration::from_secs(60);
const LARGEST_BODY: usize = 256 << 20;
/// The pauses before the second and the third try.
const RETRIES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(500)];
/// kubectl gives up after as many.
const MOST_THROTTLES: usize = 10;
const LONGEST_THROTTLE: Duration = Duration::from_secs(30);
/// After so many reads in a row that got no answer, the server is taken to be gone.
const MOST_SILENCES: usize = 20;

pub struct Transport {
    client: Client,
    runtime: Runtime,
    server: String,
    pace: Pace,
    silences: AtomicUsize,
}

/// A try that failed, by what to do next.
enum Setback {
    Throttled(Duration, Error),
    Passing(Error),
    Final(Error),
}

impl Transport {
    pub fn new(mut config: Config) -> Result<Self> {
        // Its own retries can last for hours.
        config.default_retry = false;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let server = config.cluster_url.host().unwrap_or_default().to_owned();
        let client = runtime.block_on(async { Client::try_from(config) });
        Ok(Transport {
            client: client.map_err(|error| anyhow!(describe(error)))?,
            runtime,
            server,
            pace: Pace::new(),
            silences: AtomicUsize::new(0),
        })
    }

    /// The body of a success.
    pub fn get(&self, path: &str) -> Result<Vec<u8>, Error> {
        if self.silences.load(Ordering::Relaxed) >= MOST_SILENCES {
            return Err(self.unreachable("it has stopped answering".to_owned()));
        }
        let outcome = self.get_with_retries(path);
        match outcome {
            Err(
                Error::Unreachable { .. }
                | Error::Status { code: StatusCode::TOO_MANY_REQUESTS, .. },
            ) => _ = self.silences.fetch_add(1, Ordering::Relaxed),
            _ => self.silences.store(0, Ordering::Relaxed),
        }
        outcome
    }

    fn get_with_retries(&self, path: &str) -> Result<Vec<u8>, Error> {
        let (mut retries, mut throttles) = (RETRIES.into_iter(), 0..MOST_THROTTLES);
        loop {
            match self.try_once(path) {
                Ok(body) => return Ok(body),
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Passing(error)) => thread::sleep(retries.next().ok_or(error)?),
                Err(Setback::Throttled(pause, error)) => {
                    throttles.next().ok_or(error)?;
                    self.pace.hold_back(pause);
                }
            }
        }
    }

    fn try_once(&self, path: &str) -> Result<Vec<u8>, Setback> {
        let timed = async { tokio::time::timeout(TIMEOUT, exchange(&self.client, path)).await };
        let response = self.runtime.block_on(self.pace.run(timed)).map_err(|_| {
            Setback::Final(self.unreachable(format!("no answer in {} s", TIMEOUT.as_secs())))
        })?;
        let response = response.map_err(|cause| Setback::Passing(self.unreachable(cause)))?;
        let code = response.status();
        if code.is_success() {
            return Ok(response.into_body());
        }
        let error = Error::of_response(&self.server, code, response.body());
        Err(match (code, retry_after(&response)) {
            (StatusCode::TOO_MANY_REQUESTS, pause) if pause <= LONGEST_THROTTLE => {
                Setback::Throttled(pause, error)
            }
            _ if code.is_server_error() => Setback::Passing(error),
            _ => Setback::Final(error),
        })
    }

    fn unreachable(&self, cause: String) -> Error {
        Error::Unreachable { server: self.server.clone(), cause }
    }
}

async fn exchange(client: &Client, path: &str) -> Result<Response<Vec<u8>>, String> {
    let request = Request::get(path)
        .header(header::ACCEPT, "application/json")
        .header(header::USER_AGENT, concat!("podcreds/", env!("CARGO_PKG_VERSION")))
        .body(Body::empty())
        .map_err(|error| error.to_string())?;
    let (head, body) = client.send(request).await.map_err(describe)?.into_parts();
    let body = Limited::new(body, LARGEST_BODY).collect().await;
    let body = body.map_err(|error| format!("its answer broke off: {error}"))?;
    Ok(Response::from_parts(head, body.to_bytes().into()))
}

fn retry_after<B>(response: &Response<B>) -> Duration {
    let header = response.headers().get(header::RETRY_AFTER);
    Duration::from_secs(header.and_then(|value| value.to_str().ok()?.parse().ok()).unwrap_or(1))
}

fn describe(error: kube::Error) -> String {
    let error = anyhow::Error::new(error);
    // Its words would quote the provider's arguments and output.
    let is_providers = |cause: &(dyn std::error::Error + 'static)| {
        cause.is::<kube::client::AuthError>()
            || matches!(cause.downcast_ref(), Some(kube::Error::Auth(_)))
    };
    if error.chain().any(is_providers) {
        return "the user's auth-provider gave no login".to_owned();
    }
    let cause = error.root_cause().to_string();
    if cause.contains("UnsupportedCertVersion") {
        return "a certificate is of X.509 version 1, and only version 3 is supported: have the \
                client certificate signed again, with an extension such as \
                extendedKeyUsage=clientAuth"
            .to_owned();
    }
    cause
}
