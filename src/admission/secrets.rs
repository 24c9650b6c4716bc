//! The way of a request about a Secret. It must never wedge anything, so much is only warned about.

use std::rc::Rc;

use serde_json::value::RawValue;

use super::{
    excuses::ALLOW,
    judgement::{Judgement, Trace},
    request::AdmissionRequest,
    review::circumstances,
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
    settings::Settings,
    verdict::Request,
};

const OWN_CONTROLLERS: [&str; 3] = [
    "system:kube-controller-manager",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:serviceaccount:kube-system:namespace-controller",
];

pub fn judge(
    request: &AdmissionRequest<&RawValue>,
    all_settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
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
    let settings = all_settings.for_namespace(namespace);
    // A pod's other pull Secrets may have been changed a moment ago.
    let lookups = Lookups::new(host, namespace, false);
    let change = SecretChange {
        name: if metadata.name.is_empty() { &metadata.generate_name } else { &metadata.name },
        old: old.as_ref().map(|(_, secret)| Rc::clone(secret)),
        new: new.as_ref().map(|(_, secret)| Rc::clone(secret)),
        settings: &settings,
        server_user: all_settings.server_user(),
        lookups: &lookups,
    };
    let cases = assessment::of_secret(&change);
    let is_audit = change.old.is_none() && request.is_an_audit_of(metadata);
    let asked = if is_audit { Request::Audit } else { Request::Secret { must_go_through: false } };
    let mut circumstances = circumstances(asked, &settings, &lookups);
    // That may take a look-up, so it is asked only if it can change the verdict.
    if !is_audit && cases.iter().any(|case| circumstances.refuse(case)) {
        circumstances.request =
            Request::Secret { must_go_through: must_go_through(request, &change) };
    }
    let mut findings = circumstances.findings(cases);
    for finding in findings.iter_mut().filter(|one| one.outcome == Outcome::Rejected && !is_audit) {
        offer_the_override(finding, &change);
    }
    let trace = Trace::new(namespace, "Secret", metadata, request.dry_run.is_true(), is_audit);
    Ok(Judgement { findings, repaired_pod: None, trace })
}

/// serde's words could quote a value.
fn read(text: Option<&RawValue>) -> Result<(Stored<'_>, Rc<Secret>), Unreadable> {
    let stored: Option<Stored> = text.and_then(|text| json::read(text).ok());
    let stored = stored.ok_or_else(|| Unreadable::because("it holds no Secret"))?;
    let secret = Rc::new(Secret::of(&stored));
    Ok((stored, secret))
}

fn offer_the_override(finding: &mut Finding, change: &SecretChange) {
    let annotation = format!(" {ALLOW}=true");
    *finding.cure.to_mut() +=
        &format!(" To go ahead anyway, annotate the Secret with{annotation}.");
    if change.old.is_some() {
        let namespace = change.lookups.namespace;
        finding.command = commands::kubectl(namespace, "annotate secret", change.name, &annotation);
    }
}

fn must_go_through(request: &AdmissionRequest<&RawValue>, change: &SecretChange) -> bool {
    let mut versions = change.old.iter().chain(&change.new);
    let is_overridden =
        versions.any(|secret| secret.annotations.get(ALLOW).is_some_and(|value| is_true(value)));
    let options = request.options.members();
    let cannot_wait = match (&change.old, &change.new) {
        // The garbage collector names the uid of what it deletes, whatever user it acts as.
        (Some(old), None) => {
            helm::manages(old)
                || (!old.owners.is_empty()
                    && options.lazy("preconditions").members().lazy("uid").is_set())
        }
        (Some(_), Some(_)) => helm::is_field_manager(&request.field_manager()),
        (None, _) => false,
    };
    is_overridden
        || cannot_wait
        || OWN_CONTROLLERS.contains(&&*request.user_info.username)
        || (change.old.is_some() && change.lookups.namespace_is_being_deleted())
}
