use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::{
    advice::absences,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, secrets::named_by},
    impact::Impact,
    settings::action::Action,
    subject::Subject,
    words::{MOST_OFFERS, Quoted, is_a_likely_typo},
};

pub const CHECK: Check = Check {
    default: Action::RejectUpdates,
    topic: Topic::Secrets,
    summary: "A Secret lacks a key that the pod reads.",
    symptom: "`CreateContainerConfigError` with \"couldn't find key\", or `FailedMount` with \
        \"references non-existent secret key\".",
    cause: "A misspelling, or other case. The message offers a key of which it is a likely typo, \
        unless the pod reads that one too.",
    fix: "Correct or add the key, or mark the reference `optional`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretKeyMissing, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (used, _, secret) in facts.required_secrets() {
        let unread = LazyCell::new(|| -> Vec<&str> {
            let read = used.named_keys(facts.spec());
            secret.keys().filter(|key| !read.contains(*key)).collect()
        });
        let mut reported = FxHashSet::default();
        for usage in used.required() {
            for key in usage.keys().filter(|key| !secret.has_key(key) && reported.insert(*key)) {
                let problem = format!(
                    "{} reads key {} of Secret {}, which has no such key.",
                    named_by(usage),
                    Quoted(key),
                    Quoted(used.name)
                );
                let near = (defects.len() < MOST_OFFERS)
                    .then(|| unread.iter().copied().find(|own| is_a_likely_typo(key, own)));
                let subject = Subject::secret(used.name).with_key(key);
                defects.push(Defect {
                    standing: facts.standing_of_absent_key(used.name, &secret, key),
                    yields_to: facts
                        .is_token_source(used.name, Some(key))
                        .then_some(CheckId::TokenSecretInvalid),
                    ..Defect::new(subject, problem, fix(near.flatten()))
                });
            }
        }
    }
    absences::with_likely_typos(facts, defects)
}

fn fix(near: Option<&str>) -> String {
    match near {
        Some(near) => format!("Did you mean {}?", Quoted(near)),
        None => "Add the key, or mark the reference optional.".to_owned(),
    }
}
