//! Who a container runs as, as far as the files of a Secret are concerned. They belong to root,
//! unless the volume names another owner, and to group 0, unless the pod has an `fsGroup`.

use super::{
    pod::{Container, Spec},
    volume::ROOT,
};
use crate::json::{Lazy, List};

/// What the pod's security context says for all of its containers.
pub struct PodUser<'a> {
    user: Lazy<'a>,
    group: Lazy<'a>,
    is_non_root: Lazy<'a>,
    has_fs_group: bool,
    is_also_in_group_0: bool,
}

/// A user who is known not to be root.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct User {
    id: Id,
    may_be_in_group_0: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Id {
    Known(i64),
    /// The container's image chooses the user.
    Unknown,
    /// Whichever it is, it owns none of the files in question.
    OwnsNothing,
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
        let (id, is_non_root) = match field("runAsUser", self.user).number() {
            Some(user) => (Id::Known(user), user != ROOT),
            None => (Id::Unknown, field("runAsNonRoot", self.is_non_root).is_true()),
        };
        let group = field("runAsGroup", self.group).number();
        let may_be_in_group_0 = self.is_also_in_group_0 || group.is_none_or(|group| group == 0);
        (is_non_root && !self.has_fs_group).then_some(User { id, may_be_in_group_0 })
    }
}

impl User {
    /// Users who own none of a volume's files are all alike to it.
    pub fn among(self, owners: &[i64]) -> Self {
        let may_own_one = owners.iter().any(|owner| self.may_be(*owner));
        if may_own_one { self } else { User { id: Id::OwnsNothing, ..self } }
    }

    pub fn may_read(self, mode: i64, owner: i64) -> bool {
        mode & 0o004 != 0
            || (self.may_be_in_group_0 && mode & 0o040 != 0)
            || (self.may_be(owner) && mode & 0o400 != 0)
    }

    fn may_be(self, owner: i64) -> bool {
        match self.id {
            Id::Known(id) => id == owner,
            Id::Unknown => owner != ROOT,
            Id::OwnsNothing => false,
        }
    }
}
