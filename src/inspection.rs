//! What a pod needs, for tools that ask their own questions of it.

use std::collections::BTreeMap;

use crate::{
    admission::{pods::settings_for, unreadable::Unreadable},
    checks,
    facts::{
        Facts,
        api_token::ApiToken,
        pod::{Images, Pod, Stage},
        pulls::{PullList, PulledImage, State},
        secrets::named_by,
        tokens::Who,
    },
    kubernetes::{
        keyring,
        pod::Object,
        secret_use::{SecretUse, Via},
    },
    lookup::{Lookups, host::Host},
    settings::action::Action,
    subject::Subject,
};

/// What a pod needs. It cannot be printed, since it holds passwords.
#[non_exhaustive]
pub struct Inspection {
    pub account: String,
    /// The distinct names of the list that the kubelet will see.
    pub pull_secrets: Vec<String>,
    /// That list is the account's.
    pub inherits_pull_secrets: bool,
    /// No Secret of the list is unknown, expected or late, so no image has other logins to come.
    pub knows_all_logins: bool,
    /// A Secret of the list cannot be parsed, so the kubelet pulls nothing.
    pub fails_every_pull: bool,
    /// The distinct valid ones.
    pub images: Vec<InspectedImage>,
    /// In mounted volumes and in variables.
    pub references: Vec<Reference>,
    /// Automount gives it a token, or has done so.
    pub has_automounted_token: bool,
    /// Some container will find a token where client libraries look for one.
    pub finds_a_token: bool,
    /// A setting, or something in the pod, says that it needs the API.
    pub shows_a_need_for_the_api: bool,
    /// With the overrides that choose this pod, as is `actions`.
    pub warn_only: bool,
    /// By the check's id.
    pub actions: BTreeMap<&'static str, Action>,
}

#[non_exhaustive]
pub struct InspectedImage {
    /// As the pod names it.
    pub name: String,
    /// With its port, and `docker.io` for Docker Hub.
    pub host: String,
    pub path: String,
    /// Its digest, or else its tag, or else `latest`.
    pub version: String,
    /// Some pull policy lets the kubelet ask the registry.
    pub is_pulled: bool,
    /// By the settings, or the host.
    pub is_public: bool,
    pub is_private: bool,
    /// What the kubelet tries, in its order. With none, it pulls anonymously.
    pub logins: Vec<Login>,
}

/// An empty user is an anonymous try.
#[non_exhaustive]
pub struct Login {
    /// The name of the pull Secret.
    pub secret: String,
    pub user: Vec<u8>,
    pub password: Vec<u8>,
}

/// A place where a pod names a Secret.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reference {
    pub secret: String,
    pub usage: Usage,
    /// The container or volume.
    pub named_by: Subject,
    /// Empty if it takes the Secret whole.
    pub keys: Vec<String>,
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Usage {
    Files,
    /// A volume's plugin logs in with it.
    Plugin,
    Env,
    EnvFrom,
}

/// Reads a Pod or a template, which like the settings is JSON. It looks up the pull Secrets, however
/// many, and otherwise only what decides whether the pod has a token.
pub fn inspect(
    pod: &str,
    namespace: &str,
    stage: Stage,
    settings: &str,
    host: &dyn Host,
) -> Result<Inspection, Unreadable> {
    let object: Object = serde_json::from_str(pod).map_err(|error| Unreadable::at(pod, &error))?;
    let images = Images::of(&object.spec, stage);
    let judged = Pod::new(namespace, &object, &images, stage);
    let settings = settings_for(judged, settings)?;
    let lookups = Lookups::new(host, namespace, true).of_any_number();
    let facts = Facts::new(judged, &settings, &lookups);
    let list = facts.pull_list();
    let uses = facts.used_secrets().iter().flat_map(|secret| &secret.uses);
    Ok(Inspection {
        account: object.spec.account_name().to_owned(),
        pull_secrets: list.secrets.iter().map(|secret| secret.name.clone()).collect(),
        inherits_pull_secrets: facts.inherits_pull_secrets(),
        knows_all_logins: !list.is_partly_unknown
            && !list.secrets.iter().any(|secret| secret.is_late),
        fails_every_pull: list
            .secrets
            .iter()
            .any(|secret| matches!(secret.state, State::Unparsable(_))),
        images: facts.pulls.images.iter().map(|image| inspect_image(image, list)).collect(),
        references: uses.map(reference).collect(),
        has_automounted_token: matches!(facts.automounted_token(), Some(ApiToken::Automounted)),
        finds_a_token: facts.token_gap(Who::AnyContainer).is_none(),
        shows_a_need_for_the_api: !facts.token_needs().is_empty()
            || !facts.likely_token_needs().is_empty(),
        warn_only: settings.warn_only(),
        actions: checks::ALL.iter().map(|check| (check.id, check.action(&settings))).collect(),
    })
}

fn inspect_image(image: &PulledImage, list: &PullList) -> InspectedImage {
    let (mut names, mut configs) = (Vec::new(), Vec::new());
    for secret in &list.secrets {
        if let State::Usable(config) | State::NoLogin(config) = &secret.state {
            names.push(&secret.name);
            configs.push(&**config);
        }
    }
    let logins =
        keyring::tried_for(image.name, &configs).into_iter().map(|(position, entry)| Login {
            secret: names[position].clone(),
            user: entry.user.clone(),
            password: entry.password.clone(),
        });
    InspectedImage {
        name: image.text.to_owned(),
        host: image.name.host().to_owned(),
        path: image.name.path().to_owned(),
        version: image.name.digest.or(image.name.tag).unwrap_or("latest").to_owned(),
        is_pulled: image.is_pulled,
        is_public: image.is_public,
        is_private: image.is_private,
        logins: logins.collect(),
    }
}

fn reference(usage: &SecretUse) -> Reference {
    Reference {
        secret: usage.reference.name.to_owned(),
        usage: match usage.via {
            Via::Files(_) => Usage::Files,
            Via::Plugin(_) => Usage::Plugin,
            Via::Env(_) => Usage::Env,
            Via::EnvFrom(_) => Usage::EnvFrom,
        },
        named_by: named_by(usage),
        keys: usage.keys().map(str::to_owned).collect(),
        optional: usage.reference.optional,
    }
}
