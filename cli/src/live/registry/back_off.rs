//! Refusals that are remembered from one round of questions to the next. The question is asked again
//! after two rounds, so that a short fault is soon forgotten, and then ever more seldom.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const FIRST_WAIT_IN_ROUNDS: u32 = 2;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

pub type Clock = Arc<dyn Fn() -> Instant + Send + Sync>;

pub struct BackOff<K, V> {
    clock: Clock,
    entries: Mutex<HashMap<K, Entry<V>>>,
}

struct Entry<V> {
    answer: V,
    kept_at: Instant,
    wait_in_rounds: u32,
    rounds_left: u32,
}

impl<K: Eq + Hash, V: Clone> BackOff<K, V> {
    pub fn new(clock: Clock) -> Self {
        BackOff { clock, entries: Mutex::default() }
    }

    /// The answer, unless it is time to ask again.
    pub fn recall(&self, question: &K) -> Option<V> {
        let entries = self.entries();
        entries
            .get(question)
            .filter(|entry| entry.rounds_left > 0)
            .map(|entry| entry.answer.clone())
    }

    pub fn last_answer(&self, question: &K) -> Option<V> {
        self.entries().get(question).map(|entry| entry.answer.clone())
    }

    /// The wait is twice the last one.
    pub fn keep(&self, question: K, answer: V) {
        let mut entries = self.entries();
        let last_wait = entries.get(&question).map(|entry| entry.wait_in_rounds);
        let wait_in_rounds = last_wait.map_or(FIRST_WAIT_IN_ROUNDS, |wait| wait.saturating_mul(2));
        let kept_at = (self.clock)();
        entries.insert(
            question,
            Entry { answer, kept_at, wait_in_rounds, rounds_left: wait_in_rounds },
        );
    }

    pub fn forget(&self, question: &K) {
        self.entries().remove(question);
    }

    /// No answer changes in the course of a round.
    pub fn begin_a_round(&self) {
        let now = (self.clock)();
        self.entries().retain(|_, entry| {
            let age = now.saturating_duration_since(entry.kept_at);
            // Nobody has asked this for long, so its Secret or its image is gone.
            let is_abandoned = entry.rounds_left == 0 && age >= 2 * LONGEST_WAIT;
            entry.rounds_left =
                if age < LONGEST_WAIT { entry.rounds_left.saturating_sub(1) } else { 0 };
            !is_abandoned
        });
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<K, Entry<V>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
