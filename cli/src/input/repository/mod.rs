//! Cutting the input into the parts that are applied together.

mod application_set;
mod holders;
mod kustomizations;
mod leads;
mod plan;
mod pointer;

pub use self::{
    leads::Roots,
    plan::{Content, Part, Plan},
};
