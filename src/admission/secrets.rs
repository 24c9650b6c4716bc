//! The way of a request about a Secret. It must never wedge anything, so much is only warned about.

use std::rc::Rc;

use serde_json::value::RawValue;

use super::{
    allow::{self, ALLOW},
    judgement::{Judgement, Trace},
    request::AdmissionRequest,
    review::circumstances,
    unreadable::Unreadable,
};
use crate::{
    advice::commands,
    assessment,
    check_id::CheckId,
    ecosystem::{clients, marks},
    facts::secret_change::SecretChange,
    finding::{Finding, Outcome},
    json::{self, List, Members, Text},
    kubernetes::{is_object_name, secret::Secret, stored::Stored},
    lookup::{Lookups, host::Host},
    reason::Reason,
    settings::Settings,
    verdict::{Excuses, Request},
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
    let versions = change.old.iter().chain(&change.new);
    let values = versions.filter_map(|secret| secret.annotations.get(ALLOW));
    let allowed: Vec<CheckId> = values.flat_map(|value| allow::checks_in(value)).collect();
    let mut circumstances = circumstances(asked, &settings, &lookups);
    circumstances.excuses = Excuses { allowed: &allowed, ..Excuses::default() };
    // That may take a look-up, so it is asked only if it can change the verdict.
    if !is_audit && cases.iter().any(|case| circumstances.refuse(case)) {
        circumstances.request =
            Request::Secret { must_go_through: must_go_through(request, &change) };
    }
    let mut findings = circumstances.findings(cases);
    if !is_audit {
        offer_the_annotation(&mut findings, &change);
    }
    let mut trace = Trace::new(namespace, "Secret", metadata, request.dry_run.is_true(), is_audit);
    // A deletion names no field manager, so it may come from whichever tool applied the Secret.
    trace.goes_to_a_log = match &change.new {
        Some(_) => clients::only_logs_warnings(&request.field_manager()),
        None => old_field_managers(request).any(|name| clients::only_logs_warnings(&name)),
    };
    Ok(Judgement { findings, repaired_pod: None, trace })
}

/// serde's words could quote a value.
fn read(text: Option<&RawValue>) -> Result<(Stored<'_>, Rc<Secret>), Unreadable> {
    let stored: Option<Stored> = text.and_then(|text| json::read(text).ok());
    let stored = stored.ok_or_else(|| Unreadable::because("it holds no Secret"))?;
    let secret = Rc::new(Secret::of(&stored));
    Ok((stored, secret))
}

/// The clients that wrote the Secret. `Metadata` leaves them out, which saves every pod a tenth of its cost.
fn old_field_managers<'a>(
    request: &AdmissionRequest<'a, &RawValue>,
) -> impl Iterator<Item = Text<'a>> {
    let path = ["metadata", "managedFields"];
    let text = request.old_object.and_then(|old| json::value_at(old.get(), &path));
    let entries: List<Members> = text.and_then(|text| json::read(text).ok()).unwrap_or_default();
    entries.into_vec().into_iter().filter_map(|entry| entry.text("manager"))
}

fn offer_the_annotation(findings: &mut [Finding], change: &SecretChange) {
    let is_to_lift = |finding: &&Finding| {
        finding.outcome == Outcome::Rejected || finding.reason == Some(Reason::Annotated)
    };
    let annotation = allow::annotation_for(findings.iter().filter(is_to_lift).map(|one| one.check));
    for finding in findings.iter_mut().filter(|finding| finding.outcome == Outcome::Rejected) {
        *finding.fix.to_mut() +=
            &format!(" To go ahead anyway, annotate the Secret with {annotation}.");
        if change.old.is_some() {
            let (namespace, rest) =
                (change.lookups.namespace, format!(" --overwrite {annotation}"));
            finding.command = commands::kubectl(namespace, "annotate secret", change.name, &rest);
        }
    }
}

/// Deploy tools and controllers change a Secret while the old pods still run, and stop if refused.
fn must_go_through(request: &AdmissionRequest<&RawValue>, change: &SecretChange) -> bool {
    let mut versions = change.old.iter().chain(&change.new);
    let is_from_a_deploy_tool = match (&change.old, &change.new) {
        // A deletion names no field manager.
        (Some(old), None) => {
            marks::is_applied_by_a_deploy_tool(old)
                || old_field_managers(request).any(|name| clients::is_a_deploy_tool(&name))
        }
        (Some(old), Some(_)) => {
            let field_manager = request.field_manager();
            clients::is_a_deploy_tool(&field_manager)
                || (marks::is_applied_by_a_deploy_tool(old)
                    && !field_manager.starts_with("kubectl"))
        }
        (None, _) => false,
    };
    is_from_a_deploy_tool
        || versions.any(|secret| marks::has_a_controller(secret))
        || OWN_CONTROLLERS.contains(&&*request.user_info.username)
        || (change.old.is_some() && change.lookups.namespace_is_being_deleted())
}
