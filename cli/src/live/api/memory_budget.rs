//! The memory that lists may fill, so that one with endless pages ends.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Error;

/// This many bytes hold 150,000 pods of 6 kB each.
const USUAL_SIZE: usize = 1 << 30;

/// Lists that are kept together share one.
pub struct MemoryBudget {
    size: usize,
    used: AtomicUsize,
}

impl Default for MemoryBudget {
    fn default() -> Self {
        MemoryBudget::of(USUAL_SIZE)
    }
}

impl MemoryBudget {
    pub(super) fn of(size: usize) -> Self {
        MemoryBudget { size, used: AtomicUsize::new(0) }
    }

    pub(super) fn take(&self, bytes: usize) -> Result<(), Error> {
        if self.used.fetch_add(bytes, Relaxed) + bytes > self.size {
            let size = self.size >> 20;
            return Err(Error::Unexpected(format!(
                "the objects take more than {size} MiB: ask for one namespace at a time"
            )));
        }
        Ok(())
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}
