//! The Secrets of a pod's volumes and variables.

use std::rc::Rc;

use super::Facts;
use crate::{
    defect::Standing,
    ecosystem::marks,
    kubernetes::{
        files::Files,
        is_object_name,
        secret::Secret,
        secret_use::{SecretUse, UsedSecret, Via, used_secrets},
    },
    lookup::Lookup,
    subject::Subject,
};

impl<'a> Facts<'a> {
    pub fn used_secrets(&self) -> &[UsedSecret<'a>] {
        self.used_secrets.get_or_init(|| used_secrets(self.spec()))
    }

    pub fn secret(&self, name: &str) -> Lookup<Secret> {
        self.lookups.secret(name)
    }

    /// The Secrets that exist and that the pod does not start without, each with its first such use.
    pub fn required_secrets(&self) -> Vec<(&UsedSecret<'a>, &SecretUse<'a>, Rc<Secret>)> {
        let found = self.used_secrets().iter().filter_map(|used| {
            Some((used, used.required().next()?, self.secret(used.name).found()?))
        });
        found.collect()
    }

    pub fn mounts_a_secret(&self) -> bool {
        let mut uses = self.used_secrets().iter().flat_map(|secret| &secret.uses);
        uses.any(|usage| matches!(usage.via, Via::Files(_)))
    }

    pub fn files(&self) -> &Files<'a> {
        self.files.get_or_init(|| Files::of(self.spec()))
    }

    pub fn standing_of_absent_secret(&self, name: &str) -> Standing {
        late_if(self.pulls.lateness.of_used_secret(name, None))
    }

    pub fn standing_of_absent_key(&self, name: &str, secret: &Secret, key: &str) -> Standing {
        late_if(
            marks::will_generate(secret, key)
                || self.pulls.lateness.of_used_secret(name, Some(secret)),
        )
    }
}

fn late_if(is_late: bool) -> Standing {
    if is_late { Standing::Late } else { Standing::Firm }
}

/// `None` for a name that no Secret could have, so that none can arrive.
pub fn absent_secret(name: &str) -> Option<Subject> {
    is_object_name(name).then(|| Subject::secret(name))
}

/// The container or volume that names the Secret.
pub fn named_by(usage: &SecretUse) -> Subject {
    match usage.via {
        Via::Files(volume) | Via::Plugin(volume) => Subject::volume(&volume.name),
        Via::Env(container) | Via::EnvFrom(container) => Subject::container(&container.name),
    }
}
