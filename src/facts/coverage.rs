//! Which of a pod's images lack credentials, and where they could get them.

use std::{cell::LazyCell, rc::Rc};

use super::{
    Facts,
    pulls::{PullList, PullSecret, State},
};
use crate::{
    defect::Standing,
    kubernetes::{docker_config::Entry, registry_key::RegistryKey},
    subject::Subject,
};

/// A private image that the pod's list does not cover.
pub struct MissingCredentials {
    pub image: usize,
    /// The Secrets that the image's rules name.
    pub of_rules: Vec<Rc<PullSecret>>,
    /// A Secret that would cover it, and that the pod may name.
    pub offer: Option<Rc<PullSecret>>,
    pub standing: Standing,
    /// What might bring the credentials, once it exists.
    pub absent: Option<Subject>,
}

/// Credentials that the kubelet would send for one of the pod's images.
pub struct UsedCredential<'a> {
    pub secret: &'a str,
    pub key: &'a RegistryKey,
    pub entry: &'a Entry,
}

impl MissingCredentials {
    /// No repair rests on what is unknown.
    pub fn safe_offer(&self) -> Option<&Rc<PullSecret>> {
        let is_doubtful =
            matches!(self.standing, Standing::Unconfirmed | Standing::PerhapsRepairable);
        self.offer.as_ref().filter(|_| !is_doubtful)
    }
}

impl Facts<'_> {
    pub fn inherits_pull_secrets(&self) -> bool {
        self.pod.inherits && !self.names_pull_secrets()
    }

    pub fn names_pull_secrets(&self) -> bool {
        match self.own_pull_list.get() {
            Some(list) => !list.secrets.is_empty(),
            None => !self.spec().image_pull_secrets.is_empty(),
        }
    }

    /// The list that the kubelet will see.
    pub fn pull_list(&self) -> &PullList {
        if self.inherits_pull_secrets() {
            return self.account_pull_list();
        }
        self.own_pull_list.get_or_init(|| {
            let entries = self.spec().image_pull_secrets.iter();
            self.pulls.list_named(entries.map(|entry| &*entry.name))
        })
    }

    pub fn account_pull_list(&self) -> &PullList {
        self.account_pull_list.get_or_init(|| {
            let account = self.account();
            let names = account.iter().flat_map(|account| &account.pull_secrets);
            let mut list = self.pulls.list_named(names.map(String::as_str));
            list.is_partly_unknown |= account.is_none();
            list
        })
    }

    pub fn missing_credentials(&self) -> &[MissingCredentials] {
        self.missing_credentials.get_or_init(|| {
            let images = &self.pulls.images;
            let lacks_one =
                |image: &usize| images[*image].is_private && !self.pull_list().covers(*image);
            let uncovered: Vec<usize> = (0..images.len()).filter(lacks_one).collect();
            if uncovered.is_empty() { Vec::new() } else { self.find_offers(&uncovered) }
        })
    }

    /// The images that no credentials serve, and of which the settings do not say whether they need any.
    pub fn doubtful_images(&self) -> Vec<usize> {
        let list = self.pull_list();
        let is_doubtful = |image: &usize| {
            !self.pulls.images[*image].is_private && !self.pulls.secures(list, *image)
        };
        (0..self.pulls.images.len()).filter(is_doubtful).collect()
    }

    /// Whether an image may be left without the credentials that it needs, whatever is appended.
    pub fn may_lack_credentials(&self) -> bool {
        *self.may_lack_credentials.get_or_init(|| {
            !self.pod.images.are_known()
                || self
                    .doubtful_images()
                    .iter()
                    .any(|image| !self.pulls.images[*image].is_official())
                || self.lacks_a_private_credential()
        })
    }

    /// Whether a private image is left without credentials, whatever is appended.
    pub fn lacks_a_private_credential(&self) -> bool {
        let has_no_offer = |missing: &MissingCredentials| {
            self.pulls.images[missing.image].is_pulled && missing.offer.is_none()
        };
        self.missing_credentials().iter().any(has_no_offer)
    }

    pub fn pulls_nothing(&self) -> bool {
        *self.pulls_nothing.get_or_init(|| self.pod.images.are_never_pulled())
    }

    pub fn used_credentials(&self) -> Vec<UsedCredential<'_>> {
        let list = self.pull_list();
        let falls_back = list.picks.iter().any(|pick| pick.is_fallback());
        let mut credentials = Vec::new();
        for secret in &list.secrets {
            let entries = secret.config().map_or(&[][..], |config| &config.entries);
            for (entry, is_matched) in entries.iter().zip(&secret.picks.matched_entries) {
                if let Some(key) = &entry.key
                    && entry.is_credential()
                    && (*is_matched || (falls_back && key.is_hub_fallback))
                {
                    credentials.push(UsedCredential { secret: &secret.name, key, entry });
                }
            }
        }
        credentials
    }

    fn find_offers(&self, images: &[usize]) -> Vec<MissingCredentials> {
        let (list, account) = (self.pull_list(), self.account());
        let is_waiting = list.secrets.iter().any(|secret| secret.is_late);
        let absent_from_the_list = first_absent(&list.secrets);
        let usable_of_account = LazyCell::new(|| -> Vec<Rc<PullSecret>> {
            self.account_pull_list().secrets.iter().filter(|one| one.is_usable()).cloned().collect()
        });
        let mut missing = Vec::new();
        for &image in images {
            let pulled = &self.pulls.images[image];
            let rules = self.settings.private_rules(pulled.name);
            let of_rules: Vec<Rc<PullSecret>> = rules
                .filter_map(|rule| Some(self.pulls.secret(rule.pull_secret.as_ref()?)))
                .collect();
            let serves = |secret: &&Rc<PullSecret>| {
                list.would_cover(image, secret)
                    && account.as_ref().is_none_or(|account| account.allows(&secret.name))
            };
            let offer =
                of_rules.iter().find(serves).or_else(|| usable_of_account.iter().find(serves));
            let an_offer_may_be_unknown = || {
                self.account_pull_list().is_partly_unknown
                    || of_rules.iter().any(|secret| matches!(secret.state, State::Unknown))
            };
            let standing = if list.is_partly_unknown {
                Standing::Unconfirmed
            } else if account.is_none() || (offer.is_none() && an_offer_may_be_unknown()) {
                Standing::PerhapsRepairable
            } else if is_waiting {
                Standing::Late
            } else if !pulled.is_pulled {
                Standing::PodStillRuns
            } else {
                Standing::Firm
            };
            let absent = absent_from_the_list
                .or_else(|| first_absent(&of_rules))
                .map(Subject::secret)
                .or_else(|| self.absent_account());
            missing.push(MissingCredentials {
                image,
                offer: offer.cloned(),
                standing,
                absent,
                of_rules,
            });
        }
        missing
    }
}

fn first_absent(secrets: &[Rc<PullSecret>]) -> Option<&str> {
    secrets.iter().find(|secret| matches!(secret.state, State::Absent)).map(|secret| &*secret.name)
}
