//! Cutting the input into the builds that are applied together.

mod application_set;
mod gitops_files;
mod graph;
mod kustomizations;
mod plan;
mod releases;
mod source_ref;

pub use self::{
    graph::Roots,
    plan::{Content, Plan, PlannedBuild},
    releases::{file_at, flux_release_name, may_point_elsewhere, releases_of},
};
