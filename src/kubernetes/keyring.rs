//! Which entries of a docker config the kubelet picks for each of a pod's images.

use std::cmp::Reverse;

use super::{
    docker_config::{DockerConfig, Entry},
    image::{DOCKER_HUB, DOCKER_HUB_INDEX, ImageName},
    registry_key::RegistryKey,
};

/// In one Secret. A key with a `*` counts for every host.
pub const MOST_KEYS_FOR_A_HOST: usize = 200;
/// Of an image of the pod, and a key of one Secret for that image's host.
pub const MOST_PAIRS: usize = 5000;

/// What an image gets from a Secret. From several Secrets, it gets the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pick {
    Nothing,
    ExpiredFallback,
    /// Docker Hub's credentials, which are used only if no key matches.
    Fallback,
    /// An entry matches, but holds no credentials.
    Anonymous,
    ExpiredCredential,
    Credentials,
}

impl Pick {
    pub fn covers(self) -> bool {
        matches!(self, Pick::Fallback | Pick::Credentials)
    }

    pub fn has_expired(self) -> bool {
        matches!(self, Pick::ExpiredFallback | Pick::ExpiredCredential)
    }

    pub fn is_fallback(self) -> bool {
        matches!(self, Pick::Fallback | Pick::ExpiredFallback)
    }
}

#[derive(Default)]
pub struct Picks {
    by_image: Vec<Pick>,
    /// The images that get anything, so that a Secret costs nothing for the others.
    served: Vec<usize>,
    /// By the entry's position in the config: whether its key matches an image.
    pub matched_entries: Vec<bool>,
}

impl Picks {
    /// `None` if the config and the images pass one of the two caps.
    pub fn new(
        config: &DockerConfig,
        images: &[&ImageName],
        has_expired: impl Fn(&Entry) -> bool,
    ) -> Option<Self> {
        let candidates: Vec<_> =
            images.iter().map(|image| config.candidates_for(image.host())).collect();
        let [for_the_hub, _] = config.candidates_for(DOCKER_HUB_INDEX);
        let counts = candidates.iter().map(|[exact, wild]| exact.len() + wild.len());
        if counts.clone().chain([for_the_hub.len()]).any(|count| count > MOST_KEYS_FOR_A_HOST)
            || counts.sum::<usize>() > MOST_PAIRS
        {
            return None;
        }

        let fallback = for_the_hub
            .iter()
            .map(|position| &config.entries[*position])
            .filter(|entry| {
                entry.is_credential() && entry.key.as_ref().is_some_and(|key| key.is_hub_fallback)
            })
            .map(|entry| if has_expired(entry) { Pick::ExpiredFallback } else { Pick::Fallback })
            .max();
        let mut picks = Picks {
            by_image: vec![Pick::Nothing; images.len()],
            served: Vec::new(),
            matched_entries: vec![false; config.entries.len()],
        };
        for (image, (name, [exact, wild])) in images.iter().zip(candidates).enumerate() {
            if let Some(fallback) = fallback.filter(|_| takes_the_fallback(name)) {
                picks.offer(image, fallback);
            }
            for &position in exact.iter().chain(wild) {
                let entry = &config.entries[position];
                if entry.key.as_ref().is_some_and(|key| key.matches(name)) {
                    picks.matched_entries[position] = true;
                    let pick = match entry.is_credential() {
                        false => Pick::Anonymous,
                        true if has_expired(entry) => Pick::ExpiredCredential,
                        true => Pick::Credentials,
                    };
                    picks.offer(image, pick);
                }
            }
        }
        Some(picks)
    }

    /// `image` is a position among the images.
    pub fn of(&self, image: usize) -> Pick {
        self.by_image.get(image).copied().unwrap_or(Pick::Nothing)
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, Pick)> {
        self.served.iter().map(|image| (*image, self.by_image[*image]))
    }

    fn offer(&mut self, image: usize, pick: Pick) {
        if self.by_image[image] == Pick::Nothing {
            self.served.push(image);
        }
        self.by_image[image] = self.by_image[image].max(pick);
    }
}

/// The kubelet takes any host without a dot or a port for Docker Hub, `localhost` too.
fn takes_the_fallback(image: &ImageName) -> bool {
    image.host() == DOCKER_HUB || !image.host().contains(['.', ':'])
}

/// The entries that the kubelet tries for an image, in its order, each with its config's position.
pub fn tried_for<'a>(image: &ImageName, configs: &[&'a DockerConfig]) -> Vec<(usize, &'a Entry)> {
    let with_key = |is_wanted: &dyn Fn(&RegistryKey) -> bool| {
        let mut found = Vec::new();
        for (position, config) in configs.iter().enumerate() {
            let wanted = |entry: &&Entry| entry.key.as_ref().is_some_and(is_wanted);
            found.extend(config.entries.iter().filter(wanted).map(|entry| (position, entry)));
        }
        found
    };
    let mut tried = with_key(&|key| key.matches(image));
    tried.sort_by_key(|(_, entry)| Reverse(entry.key.as_ref().map(RegistryKey::normalised)));
    if tried.is_empty() && takes_the_fallback(image) {
        return with_key(&|key| key.is_hub_fallback);
    }
    tried
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(keys: &[(&str, bool)]) -> DockerConfig {
        let entry = |&(key, is_credential): &(&str, bool)| Entry {
            key: RegistryKey::parse(key),
            user: if is_credential { b"puller".to_vec() } else { Vec::new() },
            password: b"s3cret".to_vec(),
            ..Entry::default()
        };
        let mut config = DockerConfig::default();
        keys.iter().for_each(|key| config.push(entry(key)));
        config
    }

    fn pick(keys: &[(&str, bool)], image: &str) -> Pick {
        let names = ["a.a/a", image, "z.z/z"].map(|text| ImageName::parse(text).unwrap());
        Picks::new(&config(keys), &names.each_ref(), |_| false).unwrap().of(1)
    }

    #[test]
    fn keys_that_cover() {
        for (key, image) in [
            ("r.ex.io", "r.ex.io/a/b:1"),
            ("http://r.ex.io/", "r.ex.io/a"),
            ("https://r.ex.io/v1/", "r.ex.io/a"),
            ("https://r.ex.io/v2/", "r.ex.io/a"),
            ("r.ex.io/v2/team", "r.ex.io/team/a"),
            ("u:p@r.ex.io", "r.ex.io/a"),
            ("r.ex.io/team", "r.ex.io/teamz/a"),
            ("r.ex.io/%74eam?x=%#y", "r.ex.io/team/a"),
            ("r.ex.io/%2574eam", "r.ex.io/team/a"),
            ("r.ex.io:", "r.ex.io/a"),
            ("r.ex.io:5000", "r.ex.io:5000/a"),
            ("*.ex.io", "r.ex.io/a"),
            ("*.ex.io:5000", "r.ex.io:5000/a"),
            ("r.*.io", "r.ex.io/a"),
            ("*ex.io", "ex.io/a"),
            ("r*g*y.ex.io", "registry.ex.io/a"),
            ("*.io", "nginx"),
            ("[::1]:5000", "[::1]:5000/a"),
            ("https://index.docker.io/v1/", "nginx"),
            ("https://index.docker.io/v1/", "localhost/a"),
            ("index.docker.io", "docker.io/acme/a"),
            ("docker.io", "index.docker.io/acme/a"),
            ("docker.io/acme", "acme/a"),
        ] {
            assert!(pick(&[(key, true)], image).covers(), "{key} for {image}");
        }
    }

    #[test]
    fn keys_that_do_not_cover() {
        for (key, image) in [
            ("https://r.ex.io/v2", "r.ex.io/a"),
            ("r.ex.io/v2/team", "r.ex.io/v2/team/a"),
            ("HTTPS://r.ex.io", "r.ex.io/a"),
            ("oci://r.ex.io", "r.ex.io/a"),
            ("R.ex.io", "r.ex.io/a"),
            ("r.ex.io ", "r.ex.io/a"),
            ("r.ex.io#%", "r.ex.io/a"),
            ("r.ex.io?\n", "r.ex.io/a"),
            ("u p@r.ex.io", "r.ex.io/a"),
            ("r.ex.io//", "r.ex.io/a"),
            ("r.ex.io/team/", "r.ex.io/team"),
            ("r.ex.io/*", "r.ex.io/a"),
            ("r.ex.io/a:1", "r.ex.io/a:1"),
            ("r.ex.io", "r.ex.io:5000/a"),
            ("r.ex.io:443", "r.ex.io/a"),
            ("r.ex.io:*", "r.ex.io:5000/a"),
            ("*.ex.io", "ex.io/a"),
            ("*.ex.io", "q.r.ex.io/a"),
            ("*ex.io", "r.ex.io/a"),
            ("r*r.ex.io", "r.ex.io/a"),
            ("r*y*g.ex.io", "registry.ex.io/a"),
            ("r?.ex.io", "r1.ex.io/a"),
            ("r[0-9].ex.io", "r1.ex.io/a"),
            ("[::1]", "[::1]/a"),
            ("*", "nginx"),
            ("https://index.docker.io/v1", "nginx"),
            ("index.docker.io/acme", "acme/a"),
            ("docker.io/nginx", "nginx"),
            ("registry-1.docker.io", "nginx"),
            ("*.docker.io", "nginx"),
            ("https://index.docker.io/v1/", "registry-1.docker.io/acme/a"),
            ("https://index.docker.io/v1/", "localhost:5000/a"),
        ] {
            assert_eq!(pick(&[(key, true)], image), Pick::Nothing, "{key} for {image}");
        }
    }

    #[test]
    fn keys_are_tried_in_reverse_order_and_the_fallback_only_alone() {
        let configs = [
            config(&[("docker.io", true), ("index.docker.io", true)]),
            config(&[("*.io", true), ("https://docker.io", false), ("docker.io/acme", true)]),
        ];
        let tried = |image: &str| -> Vec<(usize, String)> {
            let entries = tried_for(&ImageName::parse(image).unwrap(), &[&configs[0], &configs[1]]);
            let key = |entry: &Entry| entry.key.as_ref().unwrap().normalised();
            entries.into_iter().map(|(config, entry)| (config, key(entry))).collect()
        };
        let expected = [(1, "docker.io/acme"), (0, "docker.io"), (1, "docker.io"), (1, "*.io")];
        assert_eq!(tried("acme/app"), expected.map(|(config, key)| (config, key.to_owned())));
        assert_eq!(tried("localhost/app"), [(0, "index.docker.io".to_owned())]);
        assert_eq!(tried("example.com/app"), []);
    }

    #[test]
    fn an_entry_without_credentials_turns_the_fallback_off() {
        assert_eq!(
            pick(&[("index.docker.io", true), ("docker.io", false)], "nginx"),
            Pick::Anonymous
        );
        assert_eq!(pick(&[("*.io", true), ("docker.io", false)], "nginx"), Pick::Credentials);
    }
}
