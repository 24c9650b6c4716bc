//! What only the whole input shows: who uses what, which names are alike, and which credentials exist.

mod base;
mod context;
mod evidence;
mod like_names;
mod usage;

pub use self::{
    base::Base,
    context::CheckContext,
    evidence::Evidence,
    like_names::LikeNames,
    usage::{Name, UsageIndex, Usages},
};
