//! How git, Helm and kustomize are run, and on which files.

mod cleanup;
mod runner;
mod stage;

pub use self::{
    cleanup::TemporaryFolder,
    runner::{Failure, command, run, text_of},
    stage::Stage,
};
