use crate::{
    advice::pull_secrets,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{
        lateness::is_late_for_every_pod,
        pulls::{ends_in_a_stray_newline, has_expired},
        secret_change::SecretChange,
    },
    impact::Impact,
    kubernetes::{
        docker_config::{CONFIG_KEYS, DockerConfig},
        secret::Config,
    },
    subject::Subject,
};

pub const CHECK: Check = Check {
    topic: Topic::SecretRequests,
    summary: "A pull Secret that is being created or updated will not work.",
    symptom: "`ImagePullBackOff` in the pods that name it, at their next pull.",
    cause: "It cannot be parsed, has no credentials (unless it is to be filled later), or has a \
        password that ends in a newline or has expired. Or a docker config is stored under a type \
        that the kubelet ignores.",
    fix: "Make it with `kubectl create secret docker-registry`.",
    find: Find::InSecretChange(find),
    ..Check::new(CheckId::PullSecretFaulty, Impact::MayBlockPull)
};

fn find(change: &SecretChange) -> Vec<Defect> {
    let Some(secret) = change.new.as_deref() else { return Vec::new() };
    let fault = match secret.config() {
        Config::Parsed(config) if config.credentials().next().is_some() => {
            return in_credentials(change, config);
        }
        Config::Parsed(_) if is_late_for_every_pod(change.name, Some(secret), change.settings) => {
            return Vec::new();
        }
        Config::Parsed(config) => pull_secrets::no_credential(config).to_owned(),
        Config::Unparsable(reason) => pull_secrets::unparsable(reason),
        Config::Ignored(r#type) if CONFIG_KEYS.iter().any(|(_, key)| secret.has_value(key)) => {
            format!("holds a docker config, but {}", pull_secrets::wrong_type(r#type))
        }
        Config::Ignored(_) | Config::Unknown => return Vec::new(),
    };
    let subject = Subject::secret(change.name);
    let problem = format!("{subject} {fault}.");
    vec![Defect::new(subject, problem, "Make it with kubectl create secret docker-registry.")]
}

fn in_credentials(change: &SecretChange, config: &DockerConfig) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (credential, key) in
        config.credentials().filter_map(|credential| Some((credential, credential.key.as_ref()?)))
    {
        if has_expired(credential, change.lookups) {
            defects.push(pull_secrets::expired(change.name, key));
        } else if ends_in_a_stray_newline(credential) {
            defects.push(pull_secrets::stray_newline(change.name, key));
        }
    }
    defects
}
