//! Which files a pod's volumes hold, and which of them a container finds at a path.

use std::{borrow::Cow, collections::BTreeMap};

use rustc_hash::FxHashMap;

use super::{
    pod::{Container, Mount, Spec},
    secret_ref::{Item, SecretRef},
    volume::{ProjectedToken, Source, Volume},
};
use crate::json::{Lazy, List};

/// The ConfigMap that every namespace has, and its one key.
pub const ROOT_AUTHORITY: (&str, &str) = ("kube-root-ca.crt", "ca.crt");

/// No mount is sought deeper than this many parts of a path.
const DEEPEST_MOUNT: usize = 32;

/// By the name of the volume.
pub struct Files<'a>(FxHashMap<&'a str, VolumeFiles<'a>>);

pub struct VolumeFiles<'a> {
    pub volume: &'a Volume<'a>,
    /// The files that the pod names, by their path.
    named: BTreeMap<String, Origin<'a>>,
    /// The Secrets of which every key becomes a file.
    pub whole_secrets: Vec<&'a SecretRef<'a>>,
    pub has_secrets: bool,
    pub has_an_optional_secret: bool,
    /// The volume may have other files, which are not known.
    pub is_open: bool,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Secret(&'a SecretRef<'a>, &'a Item<'a>),
    Token(&'a ProjectedToken<'a>),
    Other,
}

/// A container's mounts, by their path. Of two at one path, the last hides the other.
pub struct Mounts<'a>(FxHashMap<Cow<'a, str>, &'a Mount<'a>>);

/// Where a path of a container leads.
pub struct Place<'a> {
    pub mount: &'a Mount<'a>,
    /// The path within the volume. `None` under a `subPathExpr`, which only the node fills in.
    pub file: Option<String>,
    /// How many parts of the path lie below the mount.
    pub depth: usize,
}

impl<'a> Files<'a> {
    pub fn of(spec: &'a Spec<'a>) -> Self {
        Files(spec.volumes.iter().map(|volume| (&*volume.name, VolumeFiles::of(volume))).collect())
    }

    pub fn volume(&self, name: &str) -> Option<&VolumeFiles<'a>> {
        self.0.get(name)
    }
}

impl<'a> VolumeFiles<'a> {
    fn of(volume: &'a Volume<'a>) -> Self {
        let listing = volume.config_map_or_downward_api();
        let is_listed = volume.secret.is_some() || volume.projected.is_some() || listing.is_set();
        let mut files = VolumeFiles {
            volume,
            named: BTreeMap::new(),
            whole_secrets: Vec::new(),
            has_secrets: volume.secrets().next().is_some(),
            has_an_optional_secret: volume.secrets().any(|secret| secret.optional),
            is_open: !is_listed,
        };
        if listing.is_set() {
            files.add_listed(listing);
        }
        volume.sources().iter().for_each(|source| files.add_other_than_a_secret(source));
        for secret in volume.secrets() {
            if secret.items.is_empty() {
                files.whole_secrets.push(secret);
            }
            secret
                .items
                .iter()
                .for_each(|item| files.add(&item.path, Origin::Secret(secret, item)));
        }
        volume.tokens().for_each(|token| files.add(&token.path, Origin::Token(token)));
        files
    }

    fn add_other_than_a_secret(&mut self, source: &Source) {
        if source.secret.is_some() || source.service_account_token.is_some() {
            return;
        }
        self.add_listed(if source.config_map.is_set() {
            source.config_map
        } else {
            source.downward_api
        });
    }

    /// The files of a ConfigMap or of the downward API.
    fn add_listed(&mut self, source: Lazy) {
        let fields = source.members();
        let items: List<Item> = fields.lazy("items").read().unwrap_or_default();
        items.iter().for_each(|item| self.add(&item.path, Origin::Other));
        if items.is_empty() {
            match fields.text("name") {
                Some(name) if &*name == ROOT_AUTHORITY.0 => {
                    self.add(ROOT_AUTHORITY.1, Origin::Other)
                }
                _ => self.is_open = true,
            }
        }
    }

    fn add(&mut self, path: &str, origin: Origin<'a>) {
        self.named.insert(cleaned(path), origin);
    }

    pub fn named(&self, file: &str) -> Option<Origin<'a>> {
        self.named.get(file).copied()
    }

    pub fn all_named(&self) -> impl Iterator<Item = (&str, Origin<'a>)> {
        self.named.iter().map(|(path, origin)| (path.as_str(), *origin))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        first_in_folder(&self.named, folder).is_some()
    }
}

impl<'a> Mounts<'a> {
    pub fn of(container: &'a Container<'a>) -> Self {
        let mounts = container.volume_mounts.iter();
        Mounts(mounts.map(|mount| (absolute(&mount.mount_path), mount)).collect())
    }

    /// The deepest mount hides the others.
    pub fn place_of(&self, path: &str) -> Option<Place<'a>> {
        if self.0.is_empty() {
            return None;
        }
        let path = absolute(path);
        let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        let (mount, below) = ends
            .take(DEEPEST_MOUNT + 1)
            .filter_map(|end| Some((*self.0.get(&path[..end])?, &path[end..])))
            .last()?;
        let is_known = mount.sub_path_expr.is_empty();
        let file = is_known.then(|| cleaned(&format!("{}{below}", &*mount.sub_path)));
        Some(Place { mount, file, depth: below.matches('/').count() })
    }
}

/// Of files by their path, the first that lies in this folder.
pub fn first_in_folder<'map, T>(files: &'map BTreeMap<String, T>, folder: &str) -> Option<&'map T> {
    let prefix = format!("{folder}/");
    let (path, file) = files.range(prefix.clone()..).next()?;
    path.starts_with(&prefix).then_some(file)
}

/// One spelling for each path of a container, with a slash before each part.
fn absolute(path: &str) -> Cow<'_, str> {
    // Windows has a drive and backslashes, and ignores case.
    let of_windows =
        |path: &str| absolute(&path.replace('\\', "/").to_ascii_lowercase()).into_owned();
    match path.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            of_windows(&path[2..]).into()
        }
        [b'\\', ..] => of_windows(path).into(),
        // Most images link `/var/run` to `/run`.
        _ if path == "/run" || path.starts_with("/run/") => {
            format!("/var/{}", cleaned(path)).into()
        }
        [b'/', rest @ ..] if parts(rest).all(is_a_name) => path.into(),
        _ => match cleaned(path).as_str() {
            "" => "".into(),
            relative => absolute(&format!("/{relative}")).into_owned().into(),
        },
    }
}

/// Without empty parts and `.`.
pub fn cleaned(path: &str) -> String {
    let names: Vec<&[u8]> = parts(path.as_bytes()).filter(|part| is_a_name(part)).collect();
    String::from_utf8(names.join(&b'/')).unwrap_or_default()
}

/// Bytes are split several times faster than characters.
fn parts(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|byte| *byte == b'/')
}

fn is_a_name(part: &[u8]) -> bool {
    !matches!(part, [] | [b'.'])
}
