//! Who a container runs as, as far as the files of a Secret are concerned. They belong to root and
//! group 0, unless the pod has an `fsGroup`.

use super::pod::{Container, Spec};
use crate::json::{Lazy, List};

/// What the pod's security context says for all of its containers.
pub struct PodUser<'a> {
    user: Lazy<'a>,
    group: Lazy<'a>,
    is_non_root: Lazy<'a>,
    has_fs_group: bool,
    is_also_in_group_0: bool,
}

/// A user who is known not to own the files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct User {
    may_be_in_group_0: bool,
}

impl<'a> PodUser<'a> {
    pub fn of(spec: &Spec<'a>) -> Self {
        let context = spec.security_context.members();
        let other_groups: List<Lazy> =
            context.lazy("supplementalGroups").read().unwrap_or_default();
        PodUser {
            user: context.lazy("runAsUser"),
            group: context.lazy("runAsGroup"),
            is_non_root: context.lazy("runAsNonRoot"),
            has_fs_group: context.lazy("fsGroup").is_set(),
            is_also_in_group_0: other_groups.iter().any(|group| group.number() == Some(0)),
        }
    }

    /// `None` if the container can read the files whatever their mode, or may be able to.
    pub fn user_in(&self, container: &Container<'a>) -> Option<User> {
        let context = container.security_context.members();
        let field = |name: &str, of_the_pod: Lazy<'a>| {
            Some(context.lazy(name)).filter(|own| own.is_set()).unwrap_or(of_the_pod)
        };
        let is_non_root = match field("runAsUser", self.user).number() {
            Some(user) => user != 0,
            None => field("runAsNonRoot", self.is_non_root).is_true(),
        };
        let group = field("runAsGroup", self.group).number();
        let may_be_in_group_0 = self.is_also_in_group_0 || group.is_none_or(|group| group == 0);
        (is_non_root && !self.has_fs_group).then_some(User { may_be_in_group_0 })
    }
}

impl User {
    pub fn may_read(self, mode: i64) -> bool {
        mode & 0o004 != 0 || (self.may_be_in_group_0 && mode & 0o040 != 0)
    }
}
