//! Spark. Its driver creates the executors through the API, and is itself created before the
//! Secrets of its volumes and variables.

use crate::kubernetes::pod::{Container, Metadata, Object};

pub const DRIVER: &str = "Spark's driver";

/// Whether it is a driver that reaches the API with the pod's token.
pub fn uses_the_token(pod: &Object) -> bool {
    is_driver(&pod.metadata) && !pod.spec.containers.iter().any(Container::sets_kubeconfig)
}

pub fn is_driver(pod: &Metadata) -> bool {
    pod.labels.text("spark-role").as_deref() == Some("driver")
}
