//! What only the whole input shows: who uses what, which names are alike, and which logins are at
//! hand.

mod context;
pub mod hints;
mod like_names;
mod usage;

pub use self::{
    context::{CheckContext, Unapplied},
    like_names::LikeNames,
    usage::UsageIndex,
};
