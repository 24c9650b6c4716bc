//! The fields of a volume that a check reads.

use serde::{Deserialize, Deserializer};

use super::secret_ref::SecretRef;
use crate::json::{Lazy, List, Scalar, Text};

/// The user who owns a volume's files, unless the volume names another.
pub const ROOT: i64 = 0;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Volume<'a> {
    #[serde(borrow)]
    pub name: Text<'a>,
    #[serde(deserialize_with = "by_secret_name")]
    pub secret: Option<Box<SecretRef<'a>>>,
    pub projected: Option<Projected<'a>>,
    pub csi: Option<Box<Plugin<'a>>>,
    flex_volume: Option<Box<Plugin<'a>>>,
    iscsi: Option<Box<Plugin<'a>>>,
    #[serde(deserialize_with = "by_secret_name")]
    azure_file: Option<Box<SecretRef<'a>>>,
    pub image: Option<Box<ImageVolume<'a>>>,
    empty_dir: Lazy<'a>,
    config_map: Lazy<'a>,
    #[serde(rename = "downwardAPI")]
    downward_api: Lazy<'a>,
}

impl<'a> Volume<'a> {
    pub fn sources(&self) -> &[Source<'a>] {
        self.projected.as_ref().map_or(&[], |projected| &projected.sources)
    }

    /// The Secrets whose keys become files of this volume.
    pub fn secrets(&self) -> impl Iterator<Item = &SecretRef<'a>> {
        let projected = self.sources().iter().filter_map(|source| source.secret.as_deref());
        self.secret.as_deref().into_iter().chain(projected)
    }

    /// The Secret that the volume's plugin needs in order to mount it.
    pub fn plugin_secret(&self) -> Option<&SecretRef<'a>> {
        match (&self.csi, &self.flex_volume, &self.iscsi) {
            (Some(csi), ..) => csi.node_publish_secret_ref.as_ref(),
            (_, Some(flex), _) => flex.secret_ref.as_ref(),
            (.., Some(iscsi)) => {
                let uses_chap =
                    iscsi.chap_auth_discovery.is_true() || iscsi.chap_auth_session.is_true();
                iscsi.secret_ref.as_ref().filter(|_| uses_chap)
            }
            _ => self.azure_file.as_deref(),
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = &ProjectedToken<'a>> {
        self.sources().iter().filter_map(|source| source.service_account_token.as_deref())
    }

    pub fn is_an_empty_dir(&self) -> bool {
        self.empty_dir.is_set()
    }

    pub fn config_map_or_downward_api(&self) -> Lazy<'a> {
        if self.config_map.is_set() { self.config_map } else { self.downward_api }
    }

    /// Whether a file that it takes from a Secret is closed to some user.
    pub fn restricts_a_secret(&self) -> bool {
        let is_closed = |mode: i64| mode & 0o004 == 0;
        self.secrets().any(|secret| {
            is_closed(self.default_mode())
                || secret.items.iter().filter_map(|item| item.mode.integer()).any(is_closed)
        })
    }

    /// The mode of those files of a Secret that have none of their own.
    pub fn default_mode(&self) -> i64 {
        let of_secret = self.secret.as_ref().map(|secret| secret.default_mode);
        let of_projection = self.projected.as_ref().map(|projected| projected.default_mode);
        of_secret.or(of_projection).and_then(Scalar::integer).unwrap_or(0o644)
    }

    /// The owner of those files of a Secret that have none of their own.
    pub fn default_user(&self) -> i64 {
        let of_secret = self.secret.as_ref().map(|secret| secret.default_user);
        let of_projection = self.projected.as_ref().map(|projected| projected.default_user);
        of_secret.or(of_projection).and_then(Scalar::integer).unwrap_or(ROOT)
    }
}

fn by_secret_name<'de: 'a, 'a, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<SecretRef<'a>>>, D::Error> {
    let mut reference: Option<Box<SecretRef>> = Deserialize::deserialize(deserializer)?;
    if let Some(reference) = &mut reference {
        std::mem::swap(&mut reference.name, &mut reference.secret_name);
    }
    Ok(reference)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Projected<'a> {
    #[serde(borrow)]
    sources: List<Source<'a>>,
    default_mode: Scalar,
    default_user: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Source<'a> {
    #[serde(borrow)]
    pub secret: Option<Box<SecretRef<'a>>>,
    pub service_account_token: Option<Box<ProjectedToken<'a>>>,
    pub config_map: Lazy<'a>,
    #[serde(rename = "downwardAPI")]
    pub downward_api: Lazy<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct ProjectedToken<'a> {
    #[serde(borrow)]
    pub path: Text<'a>,
    pub audience: Text<'a>,
    expiration_seconds: Option<i64>,
}

impl ProjectedToken<'_> {
    pub fn seconds(&self) -> i64 {
        self.expiration_seconds.unwrap_or(3600)
    }
}

/// A CSI, FlexVolume or iSCSI source. Each uses some of these fields.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct Plugin<'a> {
    #[serde(borrow)]
    pub driver: Text<'a>,
    node_publish_secret_ref: Option<SecretRef<'a>>,
    secret_ref: Option<SecretRef<'a>>,
    chap_auth_discovery: Scalar,
    chap_auth_session: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a map")]
pub struct ImageVolume<'a> {
    #[serde(borrow)]
    pub reference: Text<'a>,
    pub pull_policy: Text<'a>,
}
