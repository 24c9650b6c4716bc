//! What the settings come to for one pod, once the overrides that choose it are applied.

use std::collections::BTreeMap;

use super::{
    EnforceOn, Layer, PrivateRule, Settings, Workloads,
    action::Action,
    pattern::{ImagePattern, NameGlob},
    selector::Selector,
};
use crate::{check_id::CheckId, kubernetes::image::ImageName};

const USUAL_AUDIENCES: [&str; 2] =
    ["https://kubernetes.default.svc", "https://kubernetes.default.svc.cluster.local"];

#[derive(Default)]
pub struct PodSettings<'a> {
    pub enforcement: Enforcement,
    pub annotate: bool,
    pub public_images: &'a [ImagePattern],
    private_images: &'a [PrivateRule],
    pub verified_images: &'a [ImagePattern],
    pub token_required: &'a [Selector],
    pub token_forbidden: &'a [Selector],
    pub forbids_default_account: bool,
    pub max_token_seconds: Option<u64>,
    api_audiences: Option<&'a [String]>,
    pub late_secrets: &'a [NameGlob],
}

/// The settings that a verdict rests on.
#[derive(Clone)]
pub struct Enforcement {
    pub warn_only: bool,
    pub workloads: Workloads,
    pub enforce_on: EnforceOn,
    /// A check that is not here has its default.
    pub actions: BTreeMap<CheckId, Action>,
}

impl Default for Enforcement {
    fn default() -> Self {
        Enforcement {
            warn_only: false,
            workloads: Workloads::Enforce,
            enforce_on: EnforceOn::Changes,
            actions: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// `chooses_it` says whether a selector chooses the pod.
    pub(crate) fn for_pod(&self, chooses_it: impl Fn(&Selector) -> bool) -> PodSettings<'_> {
        let mut settings = PodSettings { annotate: true, ..PodSettings::default() };
        settings.apply(self.layer());
        for chosen in self.overrides.iter().flatten().filter(|one| chooses_it(&one.r#match)) {
            settings.apply(chosen.layer());
        }
        // Otherwise the rule would still keep a token from being mounted.
        if settings.enforcement.actions.get(&CheckId::TokenForbidden) == Some(&Action::Ignore) {
            (settings.token_forbidden, settings.forbids_default_account) = (&[], false);
        }
        settings
    }

    /// For a pod of which only the ServiceAccount is known.
    pub(crate) fn for_account(&self, namespace: &str, account: &str) -> PodSettings<'_> {
        self.for_pod(|selector| selector.matches_every_pod_of(namespace, account))
    }

    /// For a pod of which nothing else is known.
    pub(crate) fn for_namespace(&self, namespace: &str) -> PodSettings<'_> {
        self.for_pod(|selector| selector.matches_every_pod_in(namespace))
    }
}

impl<'a> PodSettings<'a> {
    pub fn private_rules(&self, image: &ImageName) -> impl Iterator<Item = &'a PrivateRule> {
        self.private_images.iter().filter(|rule| rule.r#match.matches(image))
    }

    pub fn is_api_audience(&self, audience: &str) -> bool {
        match self.api_audiences {
            _ if audience.is_empty() => true,
            Some(audiences) => audiences.iter().any(|listed| listed == audience),
            None => USUAL_AUDIENCES.contains(&audience),
        }
    }

    fn apply(&mut self, layer: Layer<'a>) {
        set(&mut self.enforcement.warn_only, layer.warn_only);
        set(&mut self.enforcement.workloads, layer.workloads);
        set(&mut self.enforcement.enforce_on, layer.enforce_on);
        set(&mut self.annotate, layer.annotate);
        set(&mut self.late_secrets, layer.late_secrets);
        if let Some(checks) = layer.checks {
            self.enforcement.actions.extend(&checks.0);
        }
        if let Some(images) = layer.images {
            set(&mut self.public_images, images.public.as_deref());
            set(&mut self.private_images, images.private.as_deref());
            set(&mut self.verified_images, images.verify.as_deref());
        }
        if let Some(tokens) = layer.tokens {
            set(&mut self.token_required, tokens.required.as_deref());
            set(&mut self.token_forbidden, tokens.forbidden.as_deref());
            set(&mut self.forbids_default_account, tokens.forbid_default_account);
            self.max_token_seconds =
                tokens.max_expiration_seconds.map(u64::from).or(self.max_token_seconds);
            self.api_audiences = tokens.api_audiences.as_deref().or(self.api_audiences);
        }
    }
}

fn set<T>(setting: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *setting = value;
    }
}
