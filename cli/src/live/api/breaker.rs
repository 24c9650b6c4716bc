//! When to ask the server no more.

use std::sync::{Mutex, MutexGuard, PoisonError};

use http::StatusCode;

use super::Error;

/// After so many failed reads with no answer among them, the server is taken to be down.
const MOST_FAILURES: usize = 20;

#[derive(Default)]
pub struct Breaker(Mutex<Tally>);

#[derive(Default)]
struct Tally {
    answers: usize,
    failures: usize,
    last_failure: Option<Error>,
    stop: Option<Error>,
}

/// The number of answers when a read began.
pub struct Start(usize);

impl Breaker {
    pub fn check(&self) -> Result<(), Error> {
        self.tally().stop.clone().map_or(Ok(()), Err)
    }

    pub fn start(&self) -> Start {
        Start(self.tally().answers)
    }

    /// Once it has stopped, every failure is that one, so that callers can join them.
    pub fn record<T>(&self, start: Start, outcome: Result<T, Error>) -> Result<T, Error> {
        let mut tally = self.tally();
        match &outcome {
            Err(error @ (Error::Unauthorized { .. } | Error::Renewal(_))) => {
                tally.stop.get_or_insert_with(|| error.clone());
            }
            // Retries make failures end together, so one counts only if nothing was answered
            // while it lasted. Otherwise a few broken objects would stop the rest.
            Err(error) if is_outage(error) && start.0 != tally.answers => {}
            Err(error) if is_outage(error) => {
                tally.failures += 1;
                tally.last_failure = Some(error.clone());
                if tally.failures >= MOST_FAILURES {
                    tally.stop.get_or_insert_with(|| as_lasting(error));
                }
            }
            _ => (tally.answers, tally.failures) = (tally.answers + 1, 0),
        }
        outcome.map_err(|error| tally.stop.clone().unwrap_or(error))
    }

    /// A short run can end before it is stopped, with several failures and not one answer.
    pub fn final_error(&self) -> Option<Error> {
        let tally = self.tally();
        let has_only_failed = tally.answers == 0 && tally.failures > 1;
        tally.stop.clone().or_else(|| tally.last_failure.clone().filter(|_| has_only_failed))
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_outage(error: &Error) -> bool {
    match error {
        Error::Unreachable { .. } => true,
        Error::Status { code, .. } => {
            code.is_server_error() || *code == StatusCode::TOO_MANY_REQUESTS
        }
        _ => false,
    }
}

fn as_lasting(error: &Error) -> Error {
    match error {
        Error::Unreachable { server, cause } => Error::Unreachable {
            server: server.clone(),
            cause: format!("it has stopped answering: {cause}"),
        },
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BROKEN: Error = Error::Status { code: StatusCode::BAD_GATEWAY, message: None };

    fn fail(breaker: &Breaker, start: Start) {
        assert_eq!(breaker.record::<()>(start, Err(BROKEN)), Err(BROKEN));
    }

    #[test]
    fn failures_beside_an_answer_stop_nothing() {
        let breaker = Breaker::default();
        let starts: Vec<Start> = (0..MOST_FAILURES).map(|_| breaker.start()).collect();
        breaker.record(breaker.start(), Ok(())).unwrap();
        starts.into_iter().for_each(|start| fail(&breaker, start));
        assert_eq!(breaker.final_error(), None);
        (0..MOST_FAILURES).for_each(|_| fail(&breaker, breaker.start()));
        assert_eq!((breaker.check(), breaker.final_error()), (Err(BROKEN), Some(BROKEN)));
    }

    #[test]
    fn a_short_run_with_no_answer_has_one_cause() {
        let breaker = Breaker::default();
        fail(&breaker, breaker.start());
        assert_eq!(breaker.final_error(), None);
        fail(&breaker, breaker.start());
        assert_eq!((breaker.check(), breaker.final_error()), (Ok(()), Some(BROKEN)));
    }
}
