//! What a pod needs, for tools that ask their own questions of it.

use std::time::SystemTime;

use crate::{
    actions::Actions,
    admission::unreadable::Unreadable,
    defect::Standing,
    ecosystem::registries,
    facts::{
        Facts,
        api_token::ApiToken,
        pod::{Images, Pod, Stage},
        pulls::{PullList, PulledImage, State},
        secrets::named_by,
        tokens::Who,
    },
    json,
    kubernetes::{
        docker_config::Entry,
        keyring,
        pod::Object,
        secret_use::{SecretUse, Via},
    },
    lookup::{Lookups, host::Host},
    settings::Settings,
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
    /// No Secret of the list is unknown, expected or late, so no image has other credentials to come.
    pub knows_all_credentials: bool,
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
    /// The settings forbid it a token.
    pub may_not_have_a_token: bool,
    #[doc(hidden)]
    pub actions: Actions,
}

/// One of a pod's images, and how the kubelet would pull it.
#[non_exhaustive]
pub struct InspectedImage {
    /// As the pod names it.
    pub name: String,
    /// With its port, and `docker.io` for Docker Hub.
    pub host: String,
    pub path: String,
    /// The image's digest, or else its tag, or else `latest`.
    pub version: String,
    /// Some pull policy lets the kubelet ask the registry.
    pub is_pulled: bool,
    /// By the settings, or the host.
    pub is_public: bool,
    pub is_private: bool,
    /// What the kubelet tries, in its order.
    pub credentials: Vec<RegistryCredential>,
    /// No key matches, or one that holds no credentials does. Otherwise there is no try without credentials.
    pub is_tried_anonymously: bool,
}

/// A user and a password, of which neither is empty.
#[non_exhaustive]
pub struct RegistryCredential {
    /// The name of the pull Secret.
    pub secret: String,
    pub user: Vec<u8>,
    pub password: Vec<u8>,
    /// When the password ends, if it is a token that says so.
    pub expires: Option<SystemTime>,
}

impl RegistryCredential {
    pub(crate) fn of(secret: &str, Entry { user, password, .. }: &Entry) -> Self {
        let (secret, expires) = (secret.to_owned(), registries::expiry(password));
        RegistryCredential { secret, user: user.clone(), password: password.clone(), expires }
    }

    pub fn has_expired(&self) -> bool {
        self.expires.is_some_and(|end| end <= SystemTime::now())
    }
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
    /// If it is absent, it is expected after the pod.
    pub is_late: bool,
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

/// Reads a Pod or a template, which is JSON, and tells what it needs. It looks up the pull Secrets,
/// however many, and otherwise only what decides whether the pod has a token.
///
/// ```
/// use pod_credentials_policy::{Answer, Host, Query, Settings, Stage, inspect};
///
/// struct Empty;
///
/// impl Host for Empty {
///     fn look_up(&self, _query: Query) -> Answer {
///         Answer::Missing
///     }
/// }
///
/// let pod = r#"{"spec": {"containers": [{"image": "nginx", "envFrom": [{"secretRef": {"name": "db"}}]}]}}"#;
/// let needs = inspect(pod, "shop", Stage::Template, &Settings::default(), &Empty)?;
/// assert_eq!(needs.images[0].host, "docker.io");
/// assert_eq!(needs.references[0].secret, "db");
/// # Ok::<(), pod_credentials_policy::Unreadable>(())
/// ```
pub fn inspect(
    pod: &str,
    namespace: &str,
    stage: Stage,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Inspection, Unreadable> {
    let object: Object = json::read_or_locate(pod)?;
    let images = Images::of(&object.spec, stage);
    let judged = Pod::new(namespace, &object, &images, stage);
    let settings = judged.settings(settings);
    let lookups = Lookups::new(host, namespace, true).of_any_number();
    let facts = Facts::new(judged, &settings, &lookups);
    let list = facts.pull_list();
    let named = facts.used_secrets().iter().filter(|secret| !secret.name.is_empty());
    let uses = named.flat_map(|secret| &secret.uses);
    Ok(Inspection {
        account: object.spec.account_name().to_owned(),
        pull_secrets: list.secrets.iter().map(|secret| secret.name.clone()).collect(),
        inherits_pull_secrets: facts.inherits_pull_secrets(),
        knows_all_credentials: !list.is_partly_unknown
            && !list.secrets.iter().any(|secret| secret.is_late),
        fails_every_pull: list
            .secrets
            .iter()
            .any(|secret| matches!(secret.state, State::Unparsable(_))),
        images: facts.pulls.images.iter().map(|image| inspect_image(image, list)).collect(),
        references: uses.map(|usage| reference(usage, &facts)).collect(),
        has_automounted_token: matches!(facts.automounted_token(), Some(ApiToken::Automounted)),
        finds_a_token: facts.token_gap(Who::AnyContainer).is_none(),
        shows_a_need_for_the_api: !facts.token_needs().is_empty()
            || !facts.likely_token_needs().is_empty(),
        may_not_have_a_token: facts.forbids_tokens(),
        actions: Actions(settings.enforcement.clone()),
    })
}

fn inspect_image(image: &PulledImage, list: &PullList) -> InspectedImage {
    let (mut names, mut configs) = (Vec::new(), Vec::new());
    for secret in &list.secrets {
        if let State::Usable(config) | State::NoCredentials(config) = &secret.state {
            names.push(&secret.name);
            configs.push(&**config);
        }
    }
    let tried = keyring::tried_for(image.name, &configs);
    let credentials = tried
        .iter()
        .filter(|(_, entry)| entry.is_credential())
        .map(|&(position, entry)| RegistryCredential::of(names[position], entry));
    InspectedImage {
        name: image.text.to_owned(),
        host: image.name.host().to_owned(),
        path: image.name.path().to_owned(),
        version: image.name.digest.or(image.name.tag).unwrap_or("latest").to_owned(),
        is_pulled: image.is_pulled,
        is_public: image.is_public,
        is_private: image.is_private,
        credentials: credentials.collect(),
        is_tried_anonymously: tried.is_empty()
            || tried.iter().any(|(_, entry)| !entry.is_credential()),
    }
}

fn reference(usage: &SecretUse, facts: &Facts) -> Reference {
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
        is_late: facts.standing_of_absent_secret(&usage.reference.name) == Standing::Late,
    }
}
