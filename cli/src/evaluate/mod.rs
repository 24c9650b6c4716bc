//! Putting what was read to the policy, and to the checks that need the whole input.

mod add_hints;
pub mod checks;
pub mod cluster;
pub mod credential_index;
pub mod judge;
pub mod registries;
pub mod review;
pub mod whole;
