use crate::{
    advice::pull_secrets,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, coverage::UsedLogin, pulls::ends_in_a_stray_newline},
    impact::Impact,
};

pub const CHECK: Check = Check {
    topic: Topic::PullSecrets,
    summary: "The password for an image ends in a newline.",
    symptom: "401, with a password that works in `docker login`.",
    cause: "`echo user:password | base64`. A password of several lines, such as Google's JSON \
        key, is not reported.",
    cure: "Use `printf` or `echo -n`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretNewline, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let logins = facts.used_logins().into_iter();
    let spoilt = logins.filter(|login| ends_in_a_stray_newline(login.entry));
    let describe = |login: UsedLogin| Defect {
        basis: facts.basis_of_content(login.secret),
        ..pull_secrets::stray_newline(login.secret, login.key)
    };
    spoilt.map(describe).collect()
}
