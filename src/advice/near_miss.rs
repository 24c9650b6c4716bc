//! Explaining why credentials that look right are not picked for an image.

use std::rc::Rc;

use crate::{
    facts::pulls::PullSecret,
    kubernetes::{
        image::{DOCKER_HUB, ImageName, LONGEST_HOST},
        registry_key::RegistryKey,
    },
    words::Quoted,
};

/// The closest credentials are sought for so many of a pod's images.
pub const MOST_IMAGES: usize = 8;

/// How a key misses an image, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Miss {
    Path,
    Port,
    Case,
    HubAlias,
    Labels,
    Skipped,
    OtherHost,
}

struct Closest<'a> {
    miss: Miss,
    secret: &'a str,
    key: Option<&'a RegistryKey>,
    image: &'a ImageName<'a>,
}

/// A sentence on the credentials that come closest to one of the images, none of which is covered.
pub fn closest(secrets: &[Rc<PullSecret>], images: &[&ImageName]) -> Option<String> {
    let mut best: Option<Closest> = None;
    for secret in secrets {
        for credential in secret.config().into_iter().flat_map(|config| config.credentials()) {
            let key = credential.key.as_ref();
            for image in images {
                if let Some(miss) = key.map_or(Some(Miss::Skipped), |key| miss(key, image))
                    && best.as_ref().is_none_or(|closest| miss < closest.miss)
                {
                    best = Some(Closest { miss, secret: &secret.name, key, image });
                }
            }
        }
    }
    best.map(describe)
}

fn describe(Closest { miss, secret, key, image }: Closest) -> String {
    let secret = Quoted(secret);
    let Some(key) = key else {
        return format!(
            "Secret {secret} has credentials that the kubelet skips, as their key is not a URL: look for \
             a space, a port that is no number, or a scheme other than https://."
        );
    };
    let hint = match miss {
        Miss::Path if key.path.contains('*') => ": a path cannot hold a wildcard",
        Miss::Path if key.path.contains(':') => ": leave out the tag",
        Miss::Path => ": the key's path must begin the image's",
        Miss::Port => ": the port must match",
        Miss::Case => ": the case must match",
        Miss::HubAlias => ": Docker Hub's key is https://index.docker.io/v1/",
        Miss::Labels => ": a * stands for one label",
        Miss::Skipped | Miss::OtherHost => "",
    };
    let (relation, place) =
        if miss == Miss::Path { ("is", &*image.repository) } else { ("is on", image.host()) };
    format!(
        "Secret {secret} is for {}, but the image {relation} {}{hint}.",
        Quoted(&key.normalised()),
        Quoted(place)
    )
}

/// `None` for a key that is not to be shown, or that matches and has only expired.
fn miss(key: &RegistryKey, image: &ImageName) -> Option<Miss> {
    let (host, port) = image.host_and_port();
    // A password with a slash, written before the host, ends up in the path.
    if key.path.contains('@') || key.host.len().max(host.len()) > LONGEST_HOST || key.matches(image)
    {
        return None;
    }
    Some(if key.matches_host(host) {
        if key.port == port { Miss::Path } else { Miss::Port }
    } else if key.host.eq_ignore_ascii_case(host) {
        Miss::Case
    } else if host == DOCKER_HUB
        && (key.host.ends_with(".docker.io") || key.host.ends_with(".docker.com"))
    {
        Miss::HubAlias
    } else if key.host.strip_prefix("*.").is_some_and(|domain| host.ends_with(domain)) {
        Miss::Labels
    } else {
        Miss::OtherHost
    })
}
