//! Controllers that fill a Secret which was applied empty.

use crate::kubernetes::secret::Secret;

/// A Secret with one of these annotations gets keys that it does not show.
pub const FILLER_MARKS: [&str; 5] = [
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
    "secret-generator.v1.mittwald.de/autogenerate",
    "secret-generator.v1.mittwald.de/type",
    "secretgen.carvel.dev/image-pull-secret",
];

pub fn will_fill(secret: &Secret) -> bool {
    FILLER_MARKS.iter().any(|key| secret.annotations.contains_key(*key))
}
