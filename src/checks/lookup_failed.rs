//! `lookup-failed`. It runs last, when all other checks and the plan have asked their questions.

use super::Context;
use crate::{
    check::Check,
    finding::{Finding, Standing},
    host::{
        Kind,
        failure::Cause,
        lookups::{DEADLINE, Failure, MOST_OBJECTS},
    },
    words::Quoted,
};

pub fn check(context: &Context, findings: &mut Vec<Finding>) {
    let failures = context.lookups.failures();
    if failures.is_empty() {
        // All that is unknown was promised by the host.
        findings.retain(|finding| finding.standing != Standing::Unconfirmed);
    }
    for failure in failures.iter() {
        // Padding a pod with references must not hide a token behind the limits.
        let may_hide_a_token = matches!(failure.cause, Cause::TooMany | Cause::TooSlow)
            && failure.subject.is_some()
            && context.settings.action(Check::TokenForbidden).can_reject()
            && context.forbids_tokens();
        let (reason, cure) = explain(failure, context.pod.namespace);
        let subject = failure.subject.map_or("Image", Kind::name);
        let more = if failure.names.len() > 1 {
            format!(" and {} more", failure.names.len() - 1)
        } else {
            String::new()
        };
        let problem = format!(
            "{subject} {}{more} could not be checked: {reason}.",
            Quoted(&failure.names[0])
        );
        if may_hide_a_token {
            let cure = format!("A pod under tokens.forbidden must be checked in full. {cure}");
            findings
                .push(Finding::new(Check::LookupFailed, problem, cure).standing(Standing::Binding));
        } else if context.wants(Check::LookupFailed) {
            findings.push(Finding::new(Check::LookupFailed, problem, cure));
        }
    }
}

fn explain(failure: &Failure, namespace: &str) -> (String, String) {
    let kind = failure.subject.map_or("", Kind::name);
    let (reason, cure): (&str, &str) = match failure.cause {
        Cause::Rbac => (
            &format!("RBAC forbids it in namespace {}", Quoted(namespace)),
            &format!(
                "Give the policy server's account a rule with verbs: [get] and resources: [{}s].",
                kind.to_ascii_lowercase()
            ),
        ),
        Cause::KindNotGranted => (
            "the policy may not read this kind",
            &format!(
                "Add {{apiVersion: v1, kind: {kind}}} to the ClusterAdmissionPolicy's \
                 contextAwareResources."
            ),
        ),
        Cause::CapabilityNotGranted if failure.subject.is_some() => {
            ("the policy lacks a host capability", "Grant it kubernetes/get_resource.")
        }
        Cause::CapabilityNotGranted => {
            ("the policy lacks a host capability", "Grant it oci/v1/manifest_digest.")
        }
        Cause::RegistryLogin => (
            "the registry refuses the policy server",
            "Set the PolicyServer's imagePullSecret, or take the image out of images.verify.",
        ),
        Cause::TooMany => (
            &format!("at most {MOST_OBJECTS} objects are looked up for a pod"),
            "Name fewer Secrets.",
        ),
        Cause::TooSlow => (
            &format!("look-ups stop after {} ms", DEADLINE.as_millis()),
            "Try again, and see why the API server or registry is slow.",
        ),
        Cause::TooManyWildcards => (
            "it has too many wildcard logins for this many images",
            "Remove the logins that are not needed.",
        ),
        Cause::Other if failure.subject.is_some() => {
            ("the API server gave no usable answer", "See the policy server's log.")
        }
        Cause::Other => ("the registry gave no usable answer", "See the policy server's log."),
    };
    (reason.to_owned(), cure.to_owned())
}
