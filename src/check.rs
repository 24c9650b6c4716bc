//! The table of all checks.

use serde::Deserialize;

/// What to do about a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(serde::Serialize))]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Ignore,
    Warn,
    Reject,
    Fix,
    FixOrReject,
}

impl Action {
    pub fn repairs(self) -> bool {
        matches!(self, Action::Fix | Action::FixOrReject)
    }

    pub fn can_reject(self) -> bool {
        matches!(self, Action::Reject | Action::FixOrReject)
    }
}

/// In the order of `TABLE`, which is the order of a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    PullSecretEmpty,
    PullSecretMissing,
    PullSecretUnusable,
    PullSecretUnparsable,
    PullSecretRequired,
    PullSecretUnmatched,
    PullSecretShadowed,
    PullSecretExpired,
    PullSecretNewline,
    ImageInvalid,
    ImageNotFound,
    SecretMissing,
    SecretKeyMissing,
    SecretTerminating,
    SecretEnvBinary,
    ServiceAccountMissing,
    TokenMissing,
    TokenForbidden,
    TokenAutomountIgnored,
    TokenSecretInvalid,
    TokenLongLived,
    LookupFailed,
}

/// Each check with its id, its default action, and whether it has a repair.
#[rustfmt::skip]
const TABLE: [(Check, &str, Action, bool); Check::COUNT] = {
    use {Action::*, Check::*};
    [
        (PullSecretEmpty,       "pull-secret-empty",       Fix,         true),
        (PullSecretMissing,     "pull-secret-missing",     FixOrReject, true),
        (PullSecretUnusable,    "pull-secret-unusable",    FixOrReject, true),
        (PullSecretUnparsable,  "pull-secret-unparsable",  FixOrReject, true),
        (PullSecretRequired,    "pull-secret-required",    FixOrReject, true),
        (PullSecretUnmatched,   "pull-secret-unmatched",   Warn,        false),
        (PullSecretShadowed,    "pull-secret-shadowed",    Warn,        false),
        (PullSecretExpired,     "pull-secret-expired",     Warn,        false),
        (PullSecretNewline,     "pull-secret-newline",     Warn,        false),
        (ImageInvalid,          "image-invalid",           Reject,      false),
        (ImageNotFound,         "image-not-found",         Reject,      false),
        (SecretMissing,         "secret-missing",          Warn,        false),
        (SecretKeyMissing,      "secret-key-missing",      Warn,        false),
        (SecretTerminating,     "secret-terminating",      Warn,        false),
        (SecretEnvBinary,       "secret-env-binary",       Reject,      false),
        (ServiceAccountMissing, "service-account-missing", Warn,        false),
        (TokenMissing,          "token-missing",           Reject,      true),
        (TokenForbidden,        "token-forbidden",         FixOrReject, true),
        (TokenAutomountIgnored, "token-automount-ignored", Warn,        true),
        (TokenSecretInvalid,    "token-secret-invalid",    Reject,      false),
        (TokenLongLived,        "token-long-lived",        Warn,        false),
        (LookupFailed,          "lookup-failed",           Warn,        false),
    ]
};

impl Check {
    pub const COUNT: usize = Check::LookupFailed as usize + 1;

    pub const IDS: [&str; Check::COUNT] = {
        let mut ids = [""; Check::COUNT];
        let mut row = 0;
        while row < Check::COUNT {
            ids[row] = TABLE[row].1;
            row += 1;
        }
        ids
    };

    pub fn all() -> impl Iterator<Item = Check> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn id(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn default_action(self) -> Action {
        TABLE[self as usize].2
    }

    pub fn has_repair(self) -> bool {
        TABLE[self as usize].3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(Check::all().map(|check| check as usize).eq(0..Check::COUNT));
    }
}
