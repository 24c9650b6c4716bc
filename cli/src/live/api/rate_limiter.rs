//! How many requests may be in flight, and when. A `Retry-After` holds back every thread, not only
//! the one that got it.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::{
    sync::Semaphore,
    time::{Instant, sleep_until},
};

use crate::threads::THREADS;

/// A bound that was lowered rises by one after so many requests.
const REQUESTS_PER_RISE: usize = 100;

pub struct RateLimiter {
    permits: Semaphore,
    limits: Mutex<Limits>,
}

struct Limits {
    resume_at: Instant,
    bound: usize,
    /// The permits that exist. Those beyond the bound are dropped as their requests end.
    issued: usize,
    requests: usize,
}

impl RateLimiter {
    pub fn new() -> Self {
        let limits =
            Limits { resume_at: Instant::now(), bound: THREADS, issued: THREADS, requests: 0 };
        RateLimiter { permits: Semaphore::new(THREADS), limits: Mutex::new(limits) }
    }

    /// Makes the request once it is its turn.
    pub async fn run<T>(&self, request: impl Future<Output = T>) -> T {
        let permit = self.permits.acquire().await.expect("the semaphore is never closed");
        let resume_at = self.limits().resume_at;
        if resume_at > Instant::now() {
            sleep_until(resume_at).await;
        }
        let outcome = request.await;

        let mut limits = self.limits();
        limits.requests += 1;
        if limits.requests.is_multiple_of(REQUESTS_PER_RISE) {
            limits.bound = THREADS.min(limits.bound + 1);
        }
        if limits.issued > limits.bound {
            limits.issued -= 1;
            permit.forget();
        } else if limits.issued < limits.bound {
            limits.issued += 1;
            self.permits.add_permits(1);
        }
        outcome
    }

    /// Also halves the bound: if as many came back after the pause, most would be turned away again.
    pub fn hold_back(&self, pause: Duration) {
        let (mut limits, now) = (self.limits(), Instant::now());
        if limits.resume_at <= now {
            (limits.bound, limits.requests) = (limits.bound.div_ceil(2), 0);
            limits.issued -= self.permits.forget_permits(limits.issued - limits.bound);
        }
        limits.resume_at = limits.resume_at.max(now + pause);
    }

    fn limits(&self) -> MutexGuard<'_, Limits> {
        self.limits.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
