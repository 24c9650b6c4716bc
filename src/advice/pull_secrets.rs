//! Words for what is wrong with a pull Secret.

use std::borrow::Cow;

use super::{IMPOSSIBLE, absence, commands, registries::WithoutCredentials};
use crate::{
    basis::Basis,
    defect::{Defect, Standing},
    facts::{
        Facts,
        pulls::{PullSecret, State},
    },
    impact::Impact,
    kubernetes::{
        docker_config::{CONFIG_JSON_TYPE, DockerConfig},
        registry_key::RegistryKey,
    },
    subject::Subject,
    words::Quoted,
};

/// A faulty entry of the pod's list.
pub struct Fault<'a> {
    pub secret: &'a PullSecret,
    /// `None` if every image has credentials, or needs none.
    pub images: Option<&'a WithoutCredentials<'a>>,
    /// Empty, or ` of ServiceAccount "NAME"`.
    pub of_account: &'a str,
    namespace: &'a str,
}

/// One finding for each entry of the list whose state `is_wanted`.
pub fn defects(
    facts: &Facts,
    is_wanted: fn(&State) -> bool,
    describe: fn(&Fault) -> Defect,
) -> Vec<Defect> {
    let list = facts.pull_list();
    let faulty: Vec<_> = list.secrets.iter().filter(|secret| is_wanted(&secret.state)).collect();
    if faulty.is_empty() {
        return Vec::new();
    }
    let unsecured = (0..list.picks.len()).filter(|image| !facts.pulls.secures(list, *image));
    let images = WithoutCredentials::among(unsecured.map(|image| &facts.pulls.images[image]));
    let images = images.as_ref();
    let of_account = format!(" of ServiceAccount {}", Quoted(facts.spec().account_name()));
    let mut defects = Vec::with_capacity(faulty.len());
    for secret in faulty {
        let is_listed = facts.account().is_some_and(|account| account.lists(&secret.name));
        let of_account = if is_listed { &of_account } else { "" };
        let mut defect =
            describe(&Fault { secret, images, of_account, namespace: facts.pod.namespace });
        defect.standing = standing(facts, secret, is_listed);
        defect.impact = Some(impact(facts, secret));
        defect.basis = match secret.state {
            State::Unnamed | State::Impossible if !is_listed => Basis::Manifest,
            _ => facts.basis_of_content(&secret.name),
        };
        defects.push(defect);
    }
    defects
}

fn impact(facts: &Facts, secret: &PullSecret) -> Impact {
    match secret.state {
        _ if facts.pulls_nothing() => Impact::None,
        State::Unparsable(_) => Impact::BlocksStart,
        // An entry without a name can only hide the account's list.
        State::Unnamed if facts.account().is_some_and(|one| one.pull_secrets.is_empty()) => {
            Impact::None
        }
        _ if facts.pull_list().is_partly_unknown => Impact::Unknown,
        _ if facts.lacks_a_private_credential() => Impact::BlocksStart,
        _ if facts.may_lack_credentials() => Impact::MayBlockPull,
        _ => Impact::None,
    }
}

fn standing(facts: &Facts, secret: &PullSecret, is_the_accounts: bool) -> Standing {
    let pod_still_runs = match secret.state {
        _ if secret.is_late => return Standing::Late,
        _ if facts.pulls_nothing() => true,
        State::Unparsable(_) => false,
        // All that it does is to hide the account's list.
        State::Unnamed => facts.account_pull_list().is_partly_unknown,
        // The kubelet skips these. One stale name on an account must not stop all of its pods.
        _ => {
            is_the_accounts
                || facts.account().is_none()
                || facts.pull_list().is_partly_unknown
                || !facts.may_lack_credentials()
        }
    };
    if pod_still_runs { Standing::PodStillRuns } else { Standing::Firm }
}

impl Fault<'_> {
    pub fn defect(&self, fix: impl Into<Cow<'static, str>>) -> Defect {
        let (name, fault) = (&self.secret.name, fault(self.secret, self.namespace));
        let problem = format!("Secret {}{} {fault}.", Quoted(name), self.of_account);
        Defect::new(Subject::secret(name), problem, fix)
    }

    pub fn create_credential(&self, name: &str) -> Option<String> {
        match self.images {
            Some(images) => images.create_secret(self.namespace, name),
            None => commands::create_credential(self.namespace, name, None),
        }
    }
}

/// The end of a sentence on why a Secret gives no credentials.
pub fn fault(secret: &PullSecret, namespace: &str) -> Cow<'static, str> {
    match &secret.state {
        State::Unnamed | State::Impossible => IMPOSSIBLE.into(),
        State::Absent => absence(&secret.name, namespace),
        State::Unknown => "could not be read".into(),
        State::WrongType(r#type) => wrong_type(r#type).into(),
        State::Unparsable(reason) => unparsable(reason).into(),
        State::NoCredentials(config) => no_credential(config).into(),
        State::Usable(_) => "has none either".into(),
    }
}

pub fn wrong_type(r#type: &str) -> String {
    format!("has type {}, not {CONFIG_JSON_TYPE}, so the kubelet ignores it", Quoted(r#type))
}

pub fn unparsable(reason: &str) -> String {
    format!("cannot be parsed, which fails every pull: {reason}")
}

pub fn no_credential(config: &DockerConfig) -> &'static str {
    if config.entries.iter().any(|entry| entry.has_identity_token) {
        "has no credentials: the kubelet ignores identitytoken and registrytoken"
    } else if config.names_a_helper {
        "has no credentials: the kubelet ignores its credsStore or credHelpers"
    } else if config.lacks_auths {
        "has no credentials: its JSON has no \"auths\""
    } else {
        "has no credentials with a user name and a password"
    }
}

/// The start of a sentence about credentials.
fn password(secret: &str, key: &RegistryKey) -> (Subject, String) {
    let registry = key.authority();
    let words = format!("The password for {} in Secret {}", Quoted(&registry), Quoted(secret));
    (Subject::secret(secret).with_key(&registry), words)
}

pub fn expired(secret: &str, key: &RegistryKey) -> Defect {
    let (subject, password) = password(secret, key);
    let fix = "Put a new token in the Secret, and check whatever should renew it.";
    Defect::new(subject, password + " is a token that has expired.", fix)
}

pub fn stray_newline(secret: &str, key: &RegistryKey) -> Defect {
    let (subject, password) = password(secret, key);
    Defect::new(
        subject,
        password + " ends in a newline.",
        "Encode it again with printf or echo -n.",
    )
}
