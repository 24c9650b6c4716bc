//! Having kustomize build a kustomization, without a network and without plugins.
//!
//! Kustomize has no switch for that. So [`walk`] first follows every path that it would follow, and
//! kustomize gets a copy of those files, in which [`edits`] has left out what it must not load.

mod build;
mod build_spec;
mod edits;
mod kustomization;
mod outline;
mod program;
mod walk;

pub use self::{
    build::{Kustomize, Outcome},
    build_spec::BuildSpec,
    kustomization::{file_in, is_kustomization},
    walk::Walk,
};
