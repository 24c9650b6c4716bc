//! The verdict on a defect that `podcreds` has found by itself.

use crate::{
    check::Check,
    defect::Defect,
    facts::lateness::is_late_for_every_pod,
    finding::Finding,
    settings::{Settings, action::Action, for_pod::Enforcement},
    verdict::{Case, Circumstances, Excuses, Request},
};

/// The action of each check, once the overrides are applied.
#[derive(Default)]
pub struct Actions(pub(crate) Enforcement);

impl Actions {
    pub fn ignores(&self, check: &Check) -> bool {
        check.action(&self.0) == Action::Ignore
    }

    /// Otherwise its findings only warn, or are repaired.
    pub fn may_reject(&self, check: &Check) -> bool {
        check.action(&self.0).can_reject() && !self.0.warn_only
    }

    /// Whether the settings name the check, and give it the action `reject`.
    pub fn is_set_to_reject(&self, check: &Check) -> bool {
        self.0.actions.get(&check.id) == Some(&Action::Reject)
    }

    /// The verdict that a Pod would get which a person creates. `None` if the check is ignored.
    pub fn finding(&self, check: &Check, defect: Defect) -> Option<Finding> {
        let circumstances = Circumstances {
            request: Request::Pod,
            excuses: Excuses::default(),
            enforcement: &self.0,
            has_failed_lookups: true,
            may_patch: true,
        };
        circumstances.findings(vec![Case::new(check, defect)]).pop()
    }
}

#[doc(hidden)]
impl Settings {
    /// The actions for an object that is no pod: those that hold for every pod of this account.
    pub fn actions_for(&self, namespace: &str, account: &str) -> Actions {
        Actions(self.for_account(namespace, account).enforcement)
    }

    /// Whether this Secret is expected to be created after the pods of this account.
    pub fn is_late(&self, namespace: &str, account: &str, secret: &str) -> bool {
        is_late_for_every_pod(secret, None, &self.for_account(namespace, account))
    }
}
