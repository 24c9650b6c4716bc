//! What a workload's update shows beyond its new template: the names and credentials that it had.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Facts,
    pod::{Images, OldTemplate, Pod, Stage},
};
use crate::{
    ecosystem::marks,
    kubernetes::{pod::Spec, secret_use::used_secrets},
    subject::{Subject, SubjectKind},
    words::is_a_likely_typo,
};

/// What the old template named, and the new one does not.
#[derive(Default)]
pub struct DroppedNames {
    secrets: Vec<String>,
    account: Option<String>,
}

/// An image that has no credentials, though its repository had them in the old template.
pub struct LostCredential {
    pub image: usize,
    pub secret: String,
}

impl Facts<'_> {
    /// The key or name that was meant, if the absent one is a likely typo in an update.
    pub fn meant_by(&self, absent: &Subject) -> Option<String> {
        self.pod.old_template?;
        let name = &absent.name;
        match (absent.kind, &absent.key) {
            (SubjectKind::Secret, Some(key)) => self.key_meant_by(name, key),
            (SubjectKind::Secret, None) => {
                let mut dropped = self.dropped_names().secrets.iter();
                dropped.find(|old| is_a_likely_typo(name, old) && self.is_unmanaged(old)).cloned()
            }
            _ => {
                let dropped = self.dropped_names().account.clone();
                dropped.filter(|old| {
                    is_a_likely_typo(name, old) && self.lookups.account(old).is_found()
                })
            }
        }
    }

    pub fn lost_credentials(&self) -> &[LostCredential] {
        self.lost_credentials.get_or_init(|| {
            let doubtful =
                self.pod.old_template.map(|_| self.doubtful_images()).unwrap_or_default();
            let old = if doubtful.is_empty() { None } else { self.old_credentials() };
            let lost = doubtful.into_iter().filter_map(|image| {
                let secret = old.as_ref()?.get(&*self.pulls.images[image].name.repository)?;
                Some(LostCredential { image, secret: secret.clone() })
            });
            lost.collect()
        })
    }

    /// A managed Secret's source may be renamed or edited in the same commit as the workload.
    fn is_unmanaged(&self, name: &str) -> bool {
        self.secret(name).found().is_some_and(|secret| !marks::is_managed(&secret))
    }

    fn key_meant_by(&self, name: &str, key: &str) -> Option<String> {
        let secret = self.secret(name).found()?;
        let near: Vec<&str> = secret.keys().filter(|other| is_a_likely_typo(key, other)).collect();
        if near.is_empty() || marks::is_managed(&secret) {
            return None;
        }
        let used = self.used_secrets().iter().find(|used| used.name == name)?;
        let read = used.named_keys(self.spec());
        near.into_iter().find(|other| !read.contains(*other)).map(str::to_owned)
    }

    fn dropped_names(&self) -> &DroppedNames {
        self.dropped_names.get_or_init(|| {
            let Some(OldTemplate { object: old, .. }) = self.pod.old_template else {
                return DroppedNames::default();
            };
            let kept: FxHashSet<&str> = secret_names(self.spec()).collect();
            let dropped = secret_names(&old.spec).filter(|name| !kept.contains(name));
            let account = old.spec.account_name();
            DroppedNames {
                secrets: dropped.map(str::to_owned).collect(),
                account: (account != self.spec().account_name()).then(|| account.to_owned()),
            }
        })
    }

    /// For each repository that had credentials, the first Secret that gave them.
    fn old_credentials(&self) -> Option<FxHashMap<String, String>> {
        let template = self.pod.old_template?.object;
        let images = Images::of(&template.spec, Stage::Template);
        let pod = Pod::new(self.pod.namespace, template, &images, Stage::Template);
        let old = Facts::new(pod, self.settings, self.lookups);
        let (list, mut credentials) = (old.pull_list(), FxHashMap::default());
        for secret in &list.secrets {
            for (image, pick) in secret.picks.all() {
                if pick.covers() && list.covers(image) {
                    let repository = old.pulls.images[image].name.repository.to_string();
                    credentials.entry(repository).or_insert_with(|| secret.name.clone());
                }
            }
        }
        Some(credentials)
    }
}

fn secret_names<'a>(spec: &'a Spec<'a>) -> impl Iterator<Item = &'a str> {
    let pull_secrets = spec.image_pull_secrets.iter().map(|entry| &*entry.name);
    used_secrets(spec).into_iter().map(|used| used.name).chain(pull_secrets)
}
