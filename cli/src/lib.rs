//! The parts of `podcreds`. Its interface is the command line: nothing here is meant for other
//! crates. docs/maintainers/architecture.md says what each part holds, and which others it may use.
#![doc(hidden)]
// What only `live` calls is unused in a build that leaves it out.
#![cfg_attr(not(feature = "cluster"), allow(dead_code, unused_imports))]

mod commands;
mod evaluate;
mod input;
mod inventory;
mod json;
mod knowledge;
#[cfg_attr(not(feature = "cluster"), path = "offline.rs")]
mod live;
mod options;
mod placeholder;
mod progress;
mod report;
mod selector;
mod threads;
mod words;

// glibc's allocator keeps each thread's arena at its peak, so `watch` would grow with every round.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub use commands::run;
pub use evaluate::checks::all as checks;
pub use input::documents::count as read_documents;
