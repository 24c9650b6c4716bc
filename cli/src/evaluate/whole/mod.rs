//! What only the whole input shows: who uses what, which names are alike, and which logins are at
//! hand.

mod census;
pub mod clues;
mod like_names;
mod surroundings;

pub use self::{
    census::Census,
    like_names::LikeNames,
    surroundings::{Surroundings, Unapplied},
};
