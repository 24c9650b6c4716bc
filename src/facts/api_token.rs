//! Whether a pod gets an API token, and whether that can be taken away.

use super::{Facts, tokens::Automount};
use crate::{
    ecosystem,
    kubernetes::{
        pod::Variable,
        token::{is_injected, reused_by_automount, takes_automount},
        volume::Volume,
    },
    settings::selector::Selector,
    subject::Subject,
};

pub enum ApiToken<'a> {
    /// By the volume of this name.
    Projected(&'a str),
    InSecret {
        name: &'a str,
        named_by: Subject,
    },
    Automounted,
    /// The account, which decides it, is unknown.
    PerhapsAutomounted,
}

impl<'a> Facts<'a> {
    pub fn forbids_tokens(&self) -> bool {
        let is_chosen = |selector| self.pod.is_chosen_by(selector);
        let by_account =
            self.settings.forbids_default_account && self.spec().account_name() == "default";
        (by_account || self.settings.token_forbidden.iter().any(is_chosen))
            && !self.settings.token_required.iter().any(is_chosen)
    }

    /// Whether only `tokens.forbidDefaultAccount` forbids it a token, so that another account would help.
    pub fn is_only_forbidden_the_default_account(&self) -> bool {
        let is_chosen = |selector: &Selector| self.pod.is_chosen_by(selector);
        self.forbids_tokens() && !self.settings.token_forbidden.iter().any(is_chosen)
    }

    /// The first way in which it gets one. Those that no repair takes away come first.
    pub fn api_token(&self) -> Option<ApiToken<'a>> {
        self.own_api_token().or_else(|| self.automounted_token())
    }

    pub fn automounted_token(&self) -> Option<ApiToken<'a>> {
        let spec = self.spec();
        if self.injected_volume().is_some() {
            return Some(ApiToken::Automounted);
        }
        if reused_by_automount(spec).is_some() || !spec.own_containers().any(takes_automount) {
            return None;
        }
        match self.automount() {
            Automount::On => Some(ApiToken::Automounted),
            Automount::Unknown => Some(ApiToken::PerhapsAutomounted),
            Automount::OffByThePod | Automount::OffByTheAccount | Automount::Past => None,
        }
    }

    pub fn injected_volume(&self) -> Option<&'a Volume<'a>> {
        self.spec().volumes.iter().find(|volume| is_injected(volume))
    }

    /// The injected volume of a pod that turns automount off.
    pub fn ignored_automount(&self) -> Option<&'a Volume<'a>> {
        let is_off = self.spec().automount_service_account_token == Some(false);
        if is_off { self.injected_volume() } else { None }
    }

    /// Why taking the automounted token away would break the pod, as the end of a clause.
    pub fn why_it_wants_a_token(&self) -> Option<String> {
        if self.spec().automount_service_account_token == Some(true) {
            return Some("as it asks".to_owned());
        }
        let need = self.token_needs().first().map(|need| need.reason);
        need.or_else(|| ecosystem::token_user(self.pod.object)).map(|user| format!("for {user}"))
    }

    /// Unmounted volumes count, since a debug container could mount them later.
    fn own_api_token(&self) -> Option<ApiToken<'a>> {
        let volumes = &self.spec().volumes;
        let projects_one = |volume: &&Volume| {
            volume.tokens().any(|token| self.settings.is_api_audience(&token.audience))
                && !is_injected(volume)
        };
        if let Some(volume) = volumes.iter().find(projects_one) {
            return Some(ApiToken::Projected(&volume.name));
        }
        let is_token =
            |name: &str| self.secret(name).found().is_some_and(|secret| secret.is_token());
        for volume in volumes.iter() {
            if let Some(secret) = volume.secrets().find(|secret| is_token(&secret.name)) {
                let named_by = Subject::volume(&volume.name);
                return Some(ApiToken::InSecret { name: &secret.name, named_by });
            }
        }
        self.spec().all_containers().find_map(|container| {
            let whole = container.env_from.iter().filter_map(|source| source.secret_ref.as_ref());
            let mut references = whole.chain(container.env.iter().filter_map(Variable::secret));
            let name = &references.find(|reference| is_token(&reference.name))?.name;
            Some(ApiToken::InSecret { name, named_by: Subject::container(&container.name) })
        })
    }
}
