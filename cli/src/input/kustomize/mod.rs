//! Having kustomize build a kustomization, without a network and without plugins.
//!
//! Kustomize has no switch for that. So [`walk`] first follows every path that it would follow.

mod build;
mod kustomization;
mod outline;
mod program;
mod walk;

pub use self::{
    build::{BuildSpec, Kustomize, Outcome},
    kustomization::{file_in, is_kustomization},
    walk::Walk,
};
