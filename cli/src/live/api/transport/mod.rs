//! One GET, tried again while that may help.

use std::time::Duration;

use anyhow::Result;
use http::{Response, StatusCode, header};
use k8s_openapi::jiff::Timestamp;
use kube::Config;
use tokio::{runtime::Runtime, time::sleep};

use super::{
    Error,
    answer::{Answer, Limits, NoAnswer, Receiver},
    authenticator::Authenticator,
    breaker::Breaker,
    rate_limiter::RateLimiter,
};

/// The pauses before the second and the third try.
const RETRIES: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(500)];
/// kubectl gives up after as many.
const MOST_THROTTLES: usize = 10;
const LONGEST_THROTTLE: Duration = Duration::from_secs(30);
/// A credential may expire just after it has replaced another.
const MOST_NEW_CREDENTIALS: usize = 2;

pub struct Transport {
    authenticator: Authenticator,
    /// Dropping it ends its thread, and closes every connection.
    runtime: Runtime,
    server: String,
    rate_limiter: RateLimiter,
    receiver: Receiver,
    breaker: Breaker,
}

/// A try that failed, by what to do next.
enum Setback {
    Throttled(Duration, Error),
    Passing(Error),
    CredentialReplaced(Error),
    Final(Error),
}

impl Transport {
    pub fn new(mut config: Config, limits: Limits) -> Result<Self> {
        // Its own retries can last for hours.
        config.default_retry = false;
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let server = config.cluster_url.host().unwrap_or_default().to_owned();
        Ok(Transport {
            authenticator: runtime.block_on(Authenticator::new(config, Timestamp::now()))?,
            runtime,
            server,
            rate_limiter: RateLimiter::new(),
            receiver: Receiver::new(limits),
            breaker: Breaker::default(),
        })
    }

    /// The body of a success.
    pub fn get(&self, path: &str) -> Result<Answer<'_>, Error> {
        self.breaker.check()?;
        let start = self.breaker.start();
        self.breaker.record(start, self.runtime.block_on(self.get_with_retries(path)))
    }

    pub fn final_error(&self) -> Option<Error> {
        self.breaker.final_error()
    }

    async fn get_with_retries(&self, path: &str) -> Result<Answer<'_>, Error> {
        let (mut retries, mut throttles) = (RETRIES.into_iter(), 0..MOST_THROTTLES);
        let mut new_credentials = 0..MOST_NEW_CREDENTIALS;
        loop {
            match self.rate_limiter.run(self.try_once(path)).await {
                Ok(answer) => return Ok(answer),
                Err(Setback::Final(error)) => return Err(error),
                Err(Setback::Passing(error)) => sleep(retries.next().ok_or(error)?).await,
                Err(Setback::CredentialReplaced(error)) => {
                    _ = new_credentials.next().ok_or(error)?
                }
                Err(Setback::Throttled(pause, error)) => {
                    throttles.next().ok_or(error)?;
                    self.rate_limiter.hold_back(pause);
                }
            }
        }
    }

    async fn try_once(&self, path: &str) -> Result<Answer<'_>, Setback> {
        self.breaker.check().map_err(Setback::Final)?;
        let authenticator =
            self.authenticator.current(Timestamp::now()).await.map_err(Setback::Final)?;
        let response =
            self.receiver.get(&authenticator.client, path).await.map_err(|why| match why {
                NoAnswer::Passing(cause) => Setback::Passing(self.unreachable(cause)),
                NoAnswer::Final(cause) => Setback::Final(self.unreachable(cause)),
            })?;
        let (code, pause) = (response.status(), pause_asked_for(&response));
        if code != StatusCode::UNAUTHORIZED {
            authenticator.was_accepted();
        }
        if code.is_success() {
            return Ok(response.into_body());
        }
        let error = Error::of_response(&self.server, code, &response.into_body().bytes);
        Err(match (code, pause) {
            (StatusCode::UNAUTHORIZED, _) => {
                match self.authenticator.replace(&authenticator, Timestamp::now()).await {
                    Ok(true) => Setback::CredentialReplaced(error),
                    Ok(false) => Setback::Final(error),
                    Err(failure) => Setback::Final(failure),
                }
            }
            (_, Some(pause)) if pause <= LONGEST_THROTTLE => Setback::Throttled(pause, error),
            _ if code.is_server_error() => Setback::Passing(error),
            _ => Setback::Final(error),
        })
    }

    fn unreachable(&self, cause: String) -> Error {
        Error::Unreachable { server: self.server.clone(), cause }
    }
}

/// A server that is busy or starting says when to come back, and kubectl waits for that too.
fn pause_asked_for<B>(response: &Response<B>) -> Option<Duration> {
    let header = response.headers().get(header::RETRY_AFTER);
    let seconds: Option<u64> = header.and_then(|value| value.to_str().ok()?.parse().ok());
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS => Some(Duration::from_secs(seconds.unwrap_or(1))),
        code if code.is_server_error() => seconds.map(Duration::from_secs),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
