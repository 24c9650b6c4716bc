//! Whether a workload's pods start.

pub mod causes;
pub mod health;
pub mod outlook;
pub mod times;
mod wordings;
