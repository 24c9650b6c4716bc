//! The checks, a file each. A check turns facts into defects: it reads no action, edits no pod, and
//! knows no other check but by its id.

mod cloud_identity_inactive;
mod image_invalid;
mod image_not_found;
mod lookup_failed;
mod pull_secret_empty;
mod pull_secret_expired;
mod pull_secret_faulty;
mod pull_secret_missing;
mod pull_secret_newline;
mod pull_secret_required;
mod pull_secret_shadowed;
mod pull_secret_unattached;
mod pull_secret_unmatched;
mod pull_secret_unparsable;
mod pull_secret_unusable;
mod secret_env_binary;
mod secret_env_invalid;
mod secret_env_newline;
mod secret_env_order;
mod secret_env_shadowed;
mod secret_file_missing;
mod secret_file_unreadable;
mod secret_in_use;
mod secret_key_missing;
mod secret_missing;
mod secret_terminating;
mod service_account_missing;
mod token_automount_ignored;
mod token_forbidden;
mod token_incomplete;
mod token_likely_needed;
mod token_long_lived;
mod token_missing;
mod token_secret_invalid;

use crate::{check::Check, check_id::CheckId, settings::action::Action};

/// The checks that the module runs, in the order of their ids.
pub static CHECKS: &[Check] = &[
    pull_secret_empty::CHECK,
    pull_secret_missing::CHECK,
    pull_secret_unusable::CHECK,
    pull_secret_unparsable::CHECK,
    pull_secret_required::CHECK,
    pull_secret_unmatched::CHECK,
    pull_secret_shadowed::CHECK,
    pull_secret_unattached::CHECK,
    pull_secret_expired::CHECK,
    pull_secret_newline::CHECK,
    image_invalid::CHECK,
    image_not_found::CHECK,
    secret_missing::CHECK,
    secret_key_missing::CHECK,
    secret_terminating::CHECK,
    secret_env_binary::CHECK,
    secret_env_invalid::CHECK,
    secret_env_newline::CHECK,
    secret_env_order::CHECK,
    secret_env_shadowed::CHECK,
    secret_file_missing::CHECK,
    secret_file_unreadable::CHECK,
    service_account_missing::CHECK,
    token_missing::CHECK,
    token_likely_needed::CHECK,
    token_incomplete::CHECK,
    token_forbidden::CHECK,
    token_automount_ignored::CHECK,
    token_secret_invalid::CHECK,
    token_long_lived::CHECK,
    cloud_identity_inactive::CHECK,
    secret_in_use::CHECK,
    pull_secret_faulty::CHECK,
    lookup_failed::CHECK,
];

impl Check {
    /// `None` for a check that only `podcreds` runs.
    pub fn of(id: CheckId) -> Option<&'static Check> {
        CHECKS.iter().find(|check| check.id == id)
    }
}

/// Whether the settings may give the check this action.
pub fn takes(id: CheckId, action: Action) -> Result<(), &'static str> {
    match action {
        Action::Ignore | Action::Warn | Action::Reject => Ok(()),
        _ if Check::of(id).is_some_and(|check| check.actions().contains(&action)) => Ok(()),
        Action::RejectUpdates => Err(
            "only secret-missing, secret-key-missing and service-account-missing take reject-updates",
        ),
        _ => Err("this check has no repair. Use ignore, warn or reject"),
    }
}
