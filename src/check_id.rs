//! The names of the checks.

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use crate::json::Text;

/// The id of a check, which is written in kebab case: `secret-missing`. The order is that of a
/// reply, and of the manual.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckId {
    PullSecretEmpty,
    PullSecretMissing,
    PullSecretUnusable,
    PullSecretUnparsable,
    PullSecretRequired,
    PullSecretUnmatched,
    PullSecretShadowed,
    PullSecretUnattached,
    PullSecretExpired,
    PullSecretNewline,
    ImageInvalid,
    ImageNotFound,
    SecretMissing,
    SecretKeyMissing,
    SecretTerminating,
    SecretEnvBinary,
    SecretEnvInvalid,
    SecretEnvNewline,
    SecretEnvOrder,
    SecretEnvShadowed,
    SecretFileMissing,
    SecretFileUnreadable,
    ServiceAccountMissing,
    TokenMissing,
    TokenLikelyNeeded,
    TokenIncomplete,
    TokenForbidden,
    TokenAutomountIgnored,
    TokenSecretInvalid,
    TokenLongLived,
    CloudIdentityInactive,
    SecretInUse,
    PullSecretFaulty,
    LookupFailed,
    // Only `podcreds` runs the rest, but the settings may name them.
    FieldMisplaced,
    HookOrder,
    ServiceAccountUnbound,
    TokenUnused,
    PullDenied,
    PodStuck,
}

impl CheckId {
    pub const ALL: &[CheckId] = <CheckId as VariantArray>::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// An id is read as text, so that the path of an error in the settings can name it.
impl<'de> Deserialize<'de> for CheckId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Text::deserialize(deserializer)?;
        name.parse().map_err(|_| Error::unknown_variant(&name, <CheckId as VariantNames>::VARIANTS))
    }
}
