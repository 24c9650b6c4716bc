use crate::{
    advice::{absence, absences, commands::create_secret, fix_for_the_name},
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{
        Facts,
        secrets::{absent_secret, named_by},
    },
    impact::Impact,
    kubernetes::secret_use::SecretUse,
    settings::action::Action,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    default: Action::RejectUpdates,
    topic: Topic::Secrets,
    summary: "A Secret of a volume, `env` or `envFrom` does not exist.",
    symptom: "`FailedMount` for a volume, `CreateContainerConfigError` for a variable.",
    cause: "It was never created in this namespace, it was deleted, or the reference has no name. \
        A name that is marked `optional` is not reported, nor a volume that no container \
        mounts.",
    fix: "Create it. A pod that was admitted then starts by itself.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretMissing, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let namespace = facts.pod.namespace;
    let mut defects = Vec::new();
    for used in facts.used_secrets() {
        let name = used.name;
        if name.is_empty() {
            // `field-misplaced` has better words for the others.
            let nameless = used.uses.iter().find(|usage| !usage.reference.has_a_misplaced_name());
            defects.extend(nameless.map(without_a_name));
        } else if let Some(usage) = used.required().next()
            && facts.secret(name).is_missing()
        {
            let (user, absence) = (named_by(usage), absence(name, namespace));
            let problem = format!("{user} needs Secret {}, which {absence}.", Quoted(name));
            let absent = absent_secret(name);
            let fix = match absent {
                Some(_) => "Create it, or correct the name.",
                None => fix_for_the_name(name),
            };
            defects.push(Defect {
                command: create_secret(namespace, name, used.required().flat_map(SecretUse::keys)),
                absent,
                standing: facts.standing_of_absent_secret(name),
                yields_to: facts.is_token_source(name, None).then_some(CheckId::TokenSecretInvalid),
                ..Defect::new(Subject::secret(name), problem, fix)
            });
        }
    }
    absences::with_likely_typos(facts, defects)
}

/// The API server refuses that, even if it is optional, but a manifest may still have it.
fn without_a_name(usage: &SecretUse) -> Defect {
    let problem = format!("{} refers to a Secret, but gives no name.", named_by(usage));
    Defect::new(Subject::secret(""), problem, "Name the Secret, or remove the reference.")
}
