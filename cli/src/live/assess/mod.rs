//! The one answer to "will it start?". [`assess`] gives it for a workload of a [`ClusterView`], from
//! three stages: which pods come next, what blocks each, and what the kubelet reports.

mod assessment;
mod blockers;
mod causes;
pub mod changes;
mod fixes;
pub mod health;
mod next_pods;
mod other_pods;
mod replicas;
mod stale;
mod view;
mod wordings;

pub use self::{
    assessment::{Assessment, Problem, State, assess},
    causes::refusal_in,
    view::{ClusterView, Reach, SharedFacts},
};
