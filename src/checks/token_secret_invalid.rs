use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::{
    advice::{absence, commands::kubectl, fix_for_the_name, tokens::fix_for_a_stale_secret},
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::argo,
    facts::{
        Facts,
        secrets::{absent_secret, named_by},
    },
    impact::Impact,
    kubernetes::{is_object_name, secret::INVALIDATED, token::TokenFile},
    lookup::Lookup,
    settings::action::Action,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    default: Action::Reject,
    topic: Topic::Tokens,
    summary: "A Secret that should supply the token cannot.",
    symptom: "`FailedMount`, a missing token file, or 401 from the API server.",
    cause: "The Secret mounted as the token folder is missing or has no `token`: since 1.24, \
        Kubernetes makes no such Secrets itself. Or a token Secret is labelled \
        `kubernetes.io/legacy-token-invalid-since`.",
    fix: "Remove a `default-token-xxxxx` volume that was copied from an old pod. Otherwise use a \
        projected token, or create a Secret of type `kubernetes.io/service-account-token` with \
        the annotation `kubernetes.io/service-account.name`.",
    stops_replacements: true,
    find: Find::InPod(find),
    ..Check::new(CheckId::TokenSecretInvalid, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = if facts.mounts_a_secret() { without_a_token(facts) } else { Vec::new() };
    defects.extend(invalidated(facts));
    defects
}

fn without_a_token(facts: &Facts) -> Vec<Defect> {
    let (mut defects, mut seen) = (Vec::new(), FxHashSet::default());
    for view in facts.token_views() {
        let TokenFile::Key(reference, key) = view.file else { continue };
        let name = &*reference.name;
        if reference.optional || name.is_empty() || !seen.insert((name, key)) {
            continue;
        }
        let subject = Subject::secret(name).with_key(key);
        match facts.secret(name) {
            Lookup::Missing => defects.push(Defect {
                standing: facts.standing_of_absent_secret(name),
                absent: absent_secret(name),
                basis: facts.basis_of_absence(&Subject::secret(name)),
                // It leaves out the container, so that a warning has room for the long fix.
                ..Defect::new(
                    subject,
                    format!("Token Secret {} {}.", Quoted(name), absence(name, facts.pod.namespace)),
                    fix_for_its_absence(facts, name),
                )
            }),
            Lookup::Found(secret) if !secret.has_value(key) => defects.push(Defect {
                // The kubelet insists only on the keys that the volume lists.
                impact: (reference.items.is_empty() || secret.has_key(key))
                    .then_some(Impact::BreaksProgram),
                standing: facts.standing_of_absent_key(name, &secret, key),
                basis: facts.basis_of_absence(&subject),
                ..Defect::new(
                    subject,
                    format!(
                        "{} needs token Secret {}, which has no key {}.",
                        Subject::container(&view.container.name),
                        Quoted(name),
                        Quoted(key)
                    ),
                    "Project a token, or mount a Secret of type kubernetes.io/service-account-token.",
                )
            }),
            Lookup::Found(_) | Lookup::Unknown => {}
        }
    }
    defects
}

fn fix_for_its_absence(facts: &Facts, name: &str) -> Cow<'static, str> {
    if !is_object_name(name) {
        return fix_for_the_name(name).into();
    }
    if let Some(fix) = fix_for_a_stale_secret(facts, name) {
        return fix.into();
    }
    let account =
        name.strip_suffix(argo::TOKEN_SECRET_ENDING).unwrap_or(facts.spec().account_name());
    format!(
        "Create it with type kubernetes.io/service-account-token and annotation \
         kubernetes.io/service-account.name: {}.",
        Quoted(account)
    )
    .into()
}

fn invalidated(facts: &Facts) -> impl Iterator<Item = Defect> {
    facts.used_secrets().iter().filter_map(|used| {
        let (name, usage) = (used.name, used.exposure()?);
        facts.secret(name).found().filter(|secret| secret.is_invalidated_token())?;
        let problem = format!(
            "{} uses the token in Secret {}, which is labelled invalid.",
            named_by(usage),
            Quoted(name)
        );
        let stale =
            fix_for_a_stale_secret(facts, name).filter(|_| facts.is_token_source(name, None));
        let unlabel =
            kubectl(facts.pod.namespace, "label secret", name, &format!(" {INVALIDATED}-"));
        let fix = stale.unwrap_or("Project a token, or remove the label.");
        Some(Defect {
            impact: Some(Impact::BreaksProgram),
            basis: facts.basis_of_content(name),
            command: if stale.is_some() { None } else { unlabel },
            ..Defect::new(Subject::secret(name), problem, fix)
        })
    })
}
