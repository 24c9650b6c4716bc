use crate::{
    advice::pull_secrets,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, pulls::has_expired},
};

pub const CHECK: Check = Check {
    id: CheckId::PullSecretExpired,
    topic: Topic::PullSecrets,
    summary: "The password for an image is a token that has expired.",
    symptom: "Pulls that used to work fail with 401 or 403.",
    cause: "An Amazon ECR token or a JWT is past the time written in it.",
    cure: "Renew the Secret, and check the job that should have done so.",
    find: Find::InPod(find),
    ..Check::PLAIN
};

fn find(facts: &Facts) -> Vec<Defect> {
    let logins = facts.used_logins().into_iter();
    let expired = logins.filter(|login| has_expired(login.entry, facts.lookups));
    expired.map(|login| pull_secrets::expired(login.secret, login.key)).collect()
}
