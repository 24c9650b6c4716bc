//! How a service account token gets into a container.

use super::{
    files::{Files, Mounts, Origin, Place, ROOT_AUTHORITY, VolumeFiles},
    pod::{Container, Spec},
    secret_ref::SecretRef,
    volume::{ProjectedToken, Source, Volume},
};

pub const TOKEN_DIRECTORY: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
pub const TOKEN_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";
pub const AUTHORITY_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt";
pub const INJECTED_PREFIX: &str = "kube-api-access-";

/// Whether the API server made this volume. Others use its name too, so the shape counts.
pub fn is_injected(volume: &Volume) -> bool {
    let is_config_map = |source: &Source, name: &str| {
        source.config_map.members().text("name").as_deref() == Some(name)
    };
    let [_, authority, namespace, more @ ..] = volume.sources() else { return false };
    has_the_injected_token(volume)
        && is_config_map(authority, ROOT_AUTHORITY.0)
        && namespace.downward_api.is_set()
        // A distribution may add the certificate of its own services.
        && more.iter().all(|source| {
            source.config_map.members().text("name").is_some_and(|name| name.ends_with("-ca.crt"))
        })
}

/// The cheap half of [`is_injected`], which is enough to pass over a volume.
pub fn has_the_injected_token(volume: &Volume) -> bool {
    let token = volume.sources().first().and_then(|source| source.service_account_token.as_ref());
    volume.name.strip_prefix(INJECTED_PREFIX).is_some_and(|suffix| suffix.len() == 5)
        && token.is_some_and(|token| {
            &*token.path == "token" && token.audience.is_empty() && token.seconds() == 3607
        })
}

/// Whether Kubernetes before 1.24 could have made this Secret for the pod's account, or for
/// `default`. A manifest that was copied from a pod of that time still mounts it.
pub fn is_named_like_a_generated_secret(name: &str, account: &str) -> bool {
    name.rsplit_once("-token-").is_some_and(|(owner, suffix)| {
        (owner == account || owner == "default") && suffix.len() == 5
    })
}

/// Automount passes over a container that mounts this very string.
pub fn takes_automount(container: &Container) -> bool {
    container.volume_mounts.iter().all(|mount| &*mount.mount_path != TOKEN_DIRECTORY)
}

/// The volume that automount mounts in place of a new one, whatever it holds.
pub fn reused_by_automount<'a>(spec: &'a Spec<'a>) -> Option<&'a Volume<'a>> {
    spec.volumes.iter().find(|volume| volume.name.starts_with(INJECTED_PREFIX))
}

/// What a container finds where client libraries look for the token.
#[derive(Clone, Copy)]
pub enum TokenFile<'a> {
    Absent,
    /// Also said of a volume whose files cannot be known, such as a host path.
    Present,
    Projected(&'a ProjectedToken<'a>, &'a Volume<'a>),
    /// A key of a Secret that is mounted for this purpose.
    Key(&'a SecretRef<'a>, &'a str),
    /// There only if this Secret, one source among several, happens to have a key `token`.
    Perhaps(&'a SecretRef<'a>),
}

/// What a container finds in the token's place, without and with the API server's mount.
pub struct TokenView<'a> {
    pub container: &'a Container<'a>,
    pub file: TokenFile<'a>,
    pub with_automount: TokenFile<'a>,
}

impl<'a> TokenView<'a> {
    /// The API server mounts the volume `reused` if there is one.
    pub fn of(container: &'a Container<'a>, files: &Files<'a>, reused: Option<&Volume>) -> Self {
        let place = Mounts::of(container).place_of(TOKEN_FILE);
        let file = place.as_ref().map_or(TokenFile::Absent, |place| TokenFile::at(place, files));
        let mounts_the_file = place.is_some_and(|place| place.depth == 0);
        let with_automount = match reused.and_then(|volume| files.volume(&volume.name)) {
            _ if mounts_the_file || !takes_automount(container) => file,
            Some(volume) => TokenFile::in_volume(volume, "token", "token", true),
            None => TokenFile::Present,
        };
        TokenView { container, file, with_automount }
    }
}

impl<'a> TokenFile<'a> {
    fn at(place: &Place<'a>, files: &Files<'a>) -> Self {
        let Some(volume) = files.volume(&place.mount.name) else { return TokenFile::Absent };
        let Some(file) = &place.file else { return TokenFile::Present };
        let name =
            if place.depth == 0 { place.mount.sub_path.trim_start_matches("./") } else { "token" };
        TokenFile::in_volume(volume, file, name, place.depth <= 1)
    }

    /// `name` is the last part of `file`.
    fn in_volume(
        files: &VolumeFiles<'a>,
        file: &str,
        name: &'a str,
        is_mounted_for_the_token: bool,
    ) -> Self {
        let volume = files.volume;
        match files.named(file) {
            Some(Origin::Secret(secret, item)) => return TokenFile::Key(secret, &item.key),
            Some(Origin::Token(token)) => return TokenFile::Projected(token, volume),
            Some(Origin::Other) => return TokenFile::Present,
            None => {}
        }
        let is_one_source = volume.secret.is_some() || volume.sources().len() == 1;
        let could_be_a_key = file == name && !file.contains('/');
        match files.whole_secrets[..] {
            [secret] if could_be_a_key && is_one_source => TokenFile::Key(secret, name),
            [secret] if file == "token" && !files.is_open => TokenFile::Perhaps(secret),
            [_, ..] if could_be_a_key => TokenFile::Present,
            _ if !files.is_open || volume.is_an_empty_dir() => TokenFile::Absent,
            // A host's /var/run, say, is mounted for another reason.
            _ if !is_mounted_for_the_token => TokenFile::Absent,
            _ => TokenFile::Present,
        }
    }
}
