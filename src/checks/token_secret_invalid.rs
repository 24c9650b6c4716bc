use std::collections::BTreeSet;

use crate::{
    advice::{absence, commands::kubectl},
    check::{Check, Find, Topic},
    facts::{
        Facts,
        secrets::{absent_secret, named_by},
    },
    finding::Finding,
    kubernetes::{secret::INVALIDATED, token::TokenFile},
    lookup::Lookup,
    settings::action::Action,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    id: "token-secret-invalid",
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
    ..Check::PLAIN
};

fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = if facts.mounts_a_secret() { without_a_token(facts) } else { Vec::new() };
    findings.extend(invalidated(facts));
    findings
}

fn without_a_token(facts: &Facts) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), BTreeSet::new());
    for view in facts.token_views() {
        let TokenFile::Key(reference, key) = view.file else { continue };
        let name = &*reference.name;
        if reference.optional || name.is_empty() || !seen.insert((name, key)) {
            continue;
        }
        let finding = |fault: &str, cure: &'static str| {
            let container = Subject::container(&view.container.name);
            let problem =
                format!("{container} takes its token from Secret {}, which {fault}.", Quoted(name));
            Finding::new(Subject::secret(name).with_key(key), problem, cure)
        };
        match facts.secret(name) {
            Lookup::Missing => findings.push(Finding {
                standing: facts.standing_of_absence(name, None),
                absent: absent_secret(name),
                ..finding(
                    &absence(name, facts.pod.namespace),
                    "Create it with type kubernetes.io/service-account-token. Kubernetes 1.24 \
                     stopped making such Secrets itself.",
                )
            }),
            Lookup::Found(secret) if !secret.has_value(key) => findings.push(Finding {
                standing: facts.standing_of_absence(name, Some(&secret)),
                ..finding(
                    &format!("has no key {}", Quoted(key)),
                    "Project a token, or mount a Secret of type kubernetes.io/service-account-token.",
                )
            }),
            Lookup::Found(_) | Lookup::Unknown => {}
        }
    }
    findings
}

fn invalidated(facts: &Facts) -> impl Iterator<Item = Finding> {
    facts.used_secrets().iter().filter_map(|used| {
        let (name, usage) = (used.name, used.exposure()?);
        facts.secret(name).found().filter(|secret| secret.is_invalidated_token())?;
        let problem = format!(
            "{} uses the token in Secret {}, which is labelled invalid.",
            named_by(usage),
            Quoted(name)
        );
        Some(Finding {
            command: kubectl(
                facts.pod.namespace,
                "label secret",
                name,
                &format!(" {INVALIDATED}-"),
            ),
            ..Finding::new(Subject::secret(name), problem, "Project a token, or remove the label.")
        })
    })
}
