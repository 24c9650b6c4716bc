//! Waiting for the network side by side, and asking each question once.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError},
};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::progress::Progress;

/// Each thread makes one request at a time, so this bounds the requests in flight.
pub const THREADS: usize = 32;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads(THREADS).build().expect("cannot start threads")
});

/// The results are in the order of the items.
///
/// `work` must not call this again. While it waited, its thread would take up other items, and one
/// of those might wait for a [`Memo`] that the same thread is filling.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    debug_assert!(POOL.current_thread_index().is_none(), "parallel work must not be nested");
    // Items are handed out singly, so that a slow answer holds up no other.
    POOL.install(|| items.par_iter().with_max_len(1).map(&work).collect())
}

pub fn map_with_progress<'a, T: Sync, R: Send>(
    title: &'static str,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let progress = Progress::of(title, Some(items.len()));
    map(items, |item| {
        let result = work(item);
        progress.advance(1);
        result
    })
}

/// Threads pay only for work that waits.
pub fn map_if<'a, T: Sync, R: Send>(
    waits: bool,
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    if waits { map(items, work) } else { items.iter().map(work).collect() }
}

/// Values that are each computed once. A second thread that wants one waits for the first.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + Hash, V> FromIterator<(K, V)> for Memo<K, V> {
    fn from_iter<Entries: IntoIterator<Item = (K, V)>>(entries: Entries) -> Self {
        let cells = entries.into_iter().map(|(key, value)| (key, Arc::new(OnceLock::from(value))));
        Memo(Mutex::new(cells.collect()))
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(cells.entry(key.clone()).or_default());
        drop(cells);
        cell.get_or_init(compute).clone()
    }

    /// What `pick` takes from those that have been computed, in no order.
    pub fn picked<T>(&self, pick: impl Fn(&K, &V) -> Option<T>) -> Vec<T> {
        let cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cells.iter().filter_map(|(key, cell)| pick(key, cell.get()?)).collect()
    }

    pub fn entries(&self) -> Vec<(K, V)> {
        self.picked(|key, value| Some((key.clone(), value.clone())))
    }
}
