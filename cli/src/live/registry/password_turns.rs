//! One user's passwords are sent one after the other, with a pause after a refusal. Harbor locks a
//! name for 1.5 s after a wrong password (`frozenTime` in `src/core/auth/authenticator.go`), so in a
//! rotation that is half done the old password would get the new one refused.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use super::back_off::Clock;
use crate::{evaluate::registries::RegistryCredential, threads::Memo};

const PAUSE: Duration = Duration::from_millis(1600);

pub struct PasswordTurns {
    clock: Clock,
    /// By origin and user name.
    users: Memo<(String, Vec<u8>), Arc<User>>,
}

#[derive(Default)]
struct User {
    turn: Mutex<Turn>,
    has_no_request: Condvar,
}

/// Requests with the same password share a turn.
#[derive(Default)]
struct Turn {
    password: Vec<u8>,
    requests: usize,
    refused_at: Option<Instant>,
}

impl PasswordTurns {
    pub fn new(clock: Clock) -> Self {
        PasswordTurns { clock, users: Memo::default() }
    }

    pub fn send<T>(
        &self,
        origin: &str,
        credential: &RegistryCredential,
        request: impl FnOnce() -> T,
        may_be_a_refusal: impl FnOnce(&T) -> bool,
    ) -> T {
        let user = self.users.get(&(origin.to_owned(), credential.user.clone()), Arc::default);
        let lock = || user.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let is_anothers =
            |turn: &mut Turn| turn.requests > 0 && turn.password != credential.password;

        let mut turn = user
            .has_no_request
            .wait_while(lock(), is_anothers)
            .unwrap_or_else(PoisonError::into_inner);
        if turn.password != credential.password {
            if let Some(refused_at) = turn.refused_at.take() {
                thread::sleep((refused_at + PAUSE).saturating_duration_since((self.clock)()));
            }
            turn.password.clone_from(&credential.password);
        }
        turn.requests += 1;
        drop(turn);

        let answer = request();

        let mut turn = lock();
        turn.requests -= 1;
        if may_be_a_refusal(&answer) {
            turn.refused_at = Some((self.clock)());
        }
        user.has_no_request.notify_all();
        answer
    }
}
