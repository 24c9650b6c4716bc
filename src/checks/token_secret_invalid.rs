use rustc_hash::FxHashSet;

use crate::{
    advice::{absence, commands::kubectl},
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{
        Facts,
        secrets::{absent_secret, named_by},
    },
    impact::Impact,
    kubernetes::{secret::INVALIDATED, token::TokenFile},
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
    cure: "Use a projected token, or create a Secret of type \
        `kubernetes.io/service-account-token`.",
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
        let defect = |fault: &str, cure: &'static str| {
            let container = Subject::container(&view.container.name);
            let problem =
                format!("{container} takes its token from Secret {}, which {fault}.", Quoted(name));
            Defect::new(Subject::secret(name).with_key(key), problem, cure)
        };
        match facts.secret(name) {
            Lookup::Missing => defects.push(Defect {
                standing: facts.standing_of_absent_secret(name),
                absent: absent_secret(name),
                basis: facts.basis_of_absence(&Subject::secret(name)),
                ..defect(
                    &absence(name, facts.pod.namespace),
                    "Create it with type kubernetes.io/service-account-token. Kubernetes 1.24 \
                     stopped making such Secrets itself.",
                )
            }),
            Lookup::Found(secret) if !secret.has_value(key) => defects.push(Defect {
                // The kubelet insists only on the keys that the volume lists.
                impact: (reference.items.is_empty() || secret.has_key(key))
                    .then_some(Impact::BreaksProgram),
                standing: facts.standing_of_absent_key(name, &secret, key),
                basis: facts.basis_of_absence(&Subject::secret(name).with_key(key)),
                ..defect(
                    &format!("has no key {}", Quoted(key)),
                    "Project a token, or mount a Secret of type kubernetes.io/service-account-token.",
                )
            }),
            Lookup::Found(_) | Lookup::Unknown => {}
        }
    }
    defects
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
        Some(Defect {
            impact: Some(Impact::BreaksProgram),
            basis: facts.basis_of_content(name),
            command: kubectl(
                facts.pod.namespace,
                "label secret",
                name,
                &format!(" {INVALIDATED}-"),
            ),
            ..Defect::new(Subject::secret(name), problem, "Project a token, or remove the label.")
        })
    })
}
