//! The way of a request about a Secret. It must never wedge anything, so much is only warned about.

use std::{cell::LazyCell, rc::Rc};

use serde_json::value::RawValue;

use super::{
    enforcement,
    judgement::{About, Judgement},
    read_settings,
    request::{Envelope, Request},
    unreadable::Unreadable,
};
use crate::{
    advice::commands,
    assessment,
    ecosystem::helm,
    facts::secret_change::SecretChange,
    finding::{Finding, Outcome},
    json,
    kubernetes::{is_object_name, is_true, secret::Secret, stored::Stored},
    lookup::{Lookups, host::Host},
    settings::Phase,
};

/// On a Secret, it turns a rejection into a warning.
const OVERRIDE: &str = "pod-credentials/allow";
const OWN_CONTROLLERS: [&str; 3] = [
    "system:kube-controller-manager",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
];

pub fn judge(payload: &Envelope, host: &dyn Host) -> Result<Judgement, Unreadable> {
    let request = &payload.request;
    let Ok(mut settings) = read_settings(payload.settings()) else {
        return Ok(Judgement::default());
    };
    if settings.phase() != Phase::Secrets {
        return Ok(Judgement::default());
    }
    let (old, new) = match &*request.operation {
        "CREATE" => (None, Some(read(request.object)?)),
        "UPDATE" => (Some(read(request.old_object)?), Some(read(request.object)?)),
        "DELETE" => (Some(read(request.old_object)?), None),
        _ => (None, None),
    };
    let Some((stored, latest)) = new.as_ref().or(old.as_ref()) else {
        return Ok(Judgement::default());
    };
    let (namespace, metadata) = (&*request.namespace, &stored.metadata);
    let is_unchanged =
        old.as_ref().zip(new.as_ref()).is_some_and(|((_, old), (_, new))| old.has_the_data_of(new));
    // So a finalizer can always be removed, and the override added.
    if is_unchanged || latest.being_deleted {
        return Ok(Judgement::default());
    }
    if !is_object_name(namespace) {
        return Err(Unreadable::because("it has no valid namespace"));
    }
    settings.apply_overrides(&|selector| selector.matches_every_pod_in(namespace));
    // A pod's other pull Secrets may have been changed a moment ago.
    let lookups = Lookups::new(host, namespace, false);
    let change = SecretChange {
        name: if metadata.name.is_empty() { &metadata.generate_name } else { &metadata.name },
        old: old.as_ref().map(|(_, secret)| Rc::clone(secret)),
        new: new.as_ref().map(|(_, secret)| Rc::clone(secret)),
        settings: &settings,
        lookups: &lookups,
    };
    let mut findings = assessment::of_secret(&change);
    let is_audit = request.user_info.username.is_empty()
        && change.old.is_none()
        && !metadata.resource_version.is_empty();
    if is_audit {
        enforcement::fail_the_audit(&mut findings);
    } else {
        enforce(&mut findings, request, &change);
    }
    let about = About::new(namespace, "Secret", metadata, request.dry_run.is_true(), is_audit);
    Ok(Judgement { findings, repaired_pod: None, about })
}

/// serde's words could quote a value.
fn read(text: Option<&RawValue>) -> Result<(Stored<'_>, Rc<Secret>), Unreadable> {
    let stored: Option<Stored> = text.and_then(|text| json::read(text).ok());
    let stored = stored.ok_or_else(|| Unreadable::because("it holds no Secret"))?;
    let secret = Rc::new(Secret::of(&stored));
    Ok((stored, secret))
}

fn enforce(findings: &mut [Finding], request: &Request<&RawValue>, change: &SecretChange) {
    let must_go_through = LazyCell::new(|| must_go_through(request, change));
    for finding in findings.iter_mut().filter(|finding| finding.outcome == Outcome::Rejected) {
        if finding.check == "lookup-failed" || *must_go_through {
            finding.outcome = Outcome::Warned;
        } else if change.settings.warn_only() {
            finding.outcome = Outcome::WouldReject;
        } else {
            let annotation = [" ", OVERRIDE, "=true"].concat();
            let cure = finding.cure.to_mut();
            cure.push_str(
                &[" To go ahead anyway, annotate the Secret with", &annotation, "."].concat(),
            );
            if change.old.is_some() {
                let namespace = change.lookups.namespace;
                finding.command =
                    commands::kubectl(namespace, "annotate secret", change.name, &annotation);
            }
        }
    }
}

fn must_go_through(request: &Request<&RawValue>, change: &SecretChange) -> bool {
    let mut versions = change.old.iter().chain(&change.new);
    let is_overridden =
        versions.any(|secret| secret.annotations.get(OVERRIDE).is_some_and(|value| is_true(value)));
    let options = request.options.members();
    let cannot_wait = match (&change.old, &change.new) {
        // The garbage collector names the uid of what it deletes, whatever user it acts as.
        (Some(old), None) => {
            helm::manages(old)
                || (!old.owners.is_empty()
                    && options.lazy("preconditions").members().lazy("uid").is_set())
        }
        (Some(_), Some(_)) => {
            options.text("fieldManager").is_some_and(|name| helm::is_field_manager(&name))
        }
        (None, _) => false,
    };
    is_overridden
        || cannot_wait
        || OWN_CONTROLLERS.contains(&&*request.user_info.username)
        || (change.old.is_some() && change.lookups.namespace_is_being_deleted())
}
