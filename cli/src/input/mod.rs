//! Reading files, folders and standard input as kubectl does, within limits.

pub mod base;
pub mod defaults;
pub mod documents;
pub mod files;
pub mod helm;
pub mod kustomize;
pub mod limits;
pub mod paths;
mod programs;
pub mod repository;
pub mod settings;
pub mod text;
pub mod yaml;

pub use self::{
    documents::parse,
    files::pattern,
    text::{STANDARD_INPUT, place_of},
};
