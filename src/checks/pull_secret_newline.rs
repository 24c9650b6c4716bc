use crate::{
    advice::pull_secrets,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, coverage::UsedCredential, pulls::ends_in_a_stray_newline},
    impact::Impact,
};

pub const CHECK: Check = Check {
    topic: Topic::PullSecrets,
    summary: "The password for an image ends in a newline.",
    symptom: "`ImagePullBackOff` with 401, though the password works in `docker login`.",
    cause: "`echo user:password | base64`. A password of several lines, such as Google's JSON \
        key, is not reported.",
    fix: "Use `printf` or `echo -n`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretNewline, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let credentials = facts.used_credentials().into_iter();
    let spoilt = credentials.filter(|credential| ends_in_a_stray_newline(credential.entry));
    let describe = |credential: UsedCredential| Defect {
        basis: facts.basis_of_content(credential.secret),
        ..pull_secrets::stray_newline(credential.secret, credential.key)
    };
    spoilt.map(describe).collect()
}
