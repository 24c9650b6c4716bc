//! Putting what was read to the policy, and to the checks that need the whole input.

pub mod checks;
pub mod cluster;
pub mod credential_index;
mod gate;
pub mod judge;
mod places;
mod referrers;
pub mod registries;
pub mod review;
mod weigh;
pub mod whole;
