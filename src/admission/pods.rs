//! The way of a request about a Pod or a workload.

use super::{
    excuses,
    judgement::{Judgement, Trace},
    kinds::PodKind,
    request::{self, AdmissionRequest},
    review::{Review, ready_to_judge},
    unreadable::Unreadable,
};
use crate::{
    assessment::{Source, Task},
    ecosystem::clients,
    facts::pod::{Images, OldTemplate, Pod, Stage},
    json,
    kubernetes::pod::Object,
    lookup::{Lookups, host::Host},
    settings::{Phase, Settings, Workloads, for_pod::Enforcement},
    verdict::Request,
};

pub fn judge(
    text: &str,
    request: &AdmissionRequest<Object>,
    kind: &'static PodKind,
    all_settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    let object = request.object.as_ref().ok_or_else(|| Unreadable::because("it has no object"))?;
    let is_audit = request.is_an_audit_of(&object.metadata);
    let path: Vec<&str> = ["request", "object"].into_iter().chain(kind.steps()).collect();
    let old_object = request.old_object.filter(|_| request.is_update());
    let old_text = old_object.and_then(|old| json::value_at(old.get(), &path[2..]));
    let is_kept =
        |old| json::value_at(text, &path).is_some_and(|new| request::is_the_same(new, old));
    if request::is_judged_elsewhere(object, kind)
        || (is_audit && object.is_over())
        || old_text.is_some_and(is_kept)
    {
        return Ok(Judgement::default());
    }

    let namespace =
        if request.namespace.is_empty() { &object.metadata.namespace } else { &request.namespace };
    let template = ready_to_judge(namespace, request::pod_of(object, kind))?;
    let stage = match (kind.is_pod(), is_audit) {
        (true, true) => Stage::Stored,
        (true, false) => Stage::Creating,
        (false, _) => Stage::Template,
    };
    let images = Images::of(&template.spec, stage);
    let old: Option<Object> = old_object.and_then(|old| json::read(old).ok());
    let old_template = old.as_ref().zip(old_text).and_then(|(old, text)| {
        Some(OldTemplate { object: request::pod_of(old, kind)?, text, workload: &old.metadata })
    });
    let workload = (!kind.is_pod()).then_some(&object.metadata);
    let pod = Pod { workload, old_template, ..Pod::new(namespace, template, &images, stage) };
    let settings = pod.settings(all_settings);
    let Some(task) = task(all_settings.phase(), &settings.enforcement, stage, is_audit) else {
        return Ok(Judgement::default());
    };
    let allowed = excuses::allowed_checks(object, old.as_ref());
    let excuses = excuses::of(request, kind, object, old.as_ref(), &allowed);
    let asked = if is_audit {
        Request::Audit
    } else if kind.is_pod() {
        Request::Pod
    } else if request.is_update() {
        Request::Update
    } else {
        Request::NewWorkload
    };
    let source = Source { document: text, path: &path };
    let kind_name = Some(kind.name);
    let review =
        Review { pod, source, task, request: asked, excuses, kind_name, all_settings, settings };

    let mut lookups = Lookups::new(host, namespace, all_settings.cache());
    let mut judgement = review.decide(&lookups)?;
    let interferes = !is_audit && (!judgement.is_accepted() || judgement.repaired_pod.is_some());
    // Whoever has just fixed a Secret must not be refused for what the cache remembers.
    if interferes && lookups.refresh() {
        judgement = review.decide(&lookups)?;
    }
    if !judgement.findings.is_empty() {
        let dry_run = excuses.is_a_dry_run;
        judgement.trace = Trace::new(namespace, kind.name, &object.metadata, dry_run, is_audit);
        judgement.trace.goes_to_a_log = clients::only_logs_warnings(&request.field_manager());
    }
    Ok(judgement)
}

/// `None` if the pod is accepted unread.
fn task(phase: Phase, enforcement: &Enforcement, stage: Stage, is_audit: bool) -> Option<Task> {
    let is_workload = stage == Stage::Template;
    match phase {
        Phase::Secrets => None,
        _ if is_workload && enforcement.workloads == Workloads::Ignore => None,
        Phase::Mutate if is_workload || is_audit => None,
        Phase::Mutate => Some(Task::Repair),
        _ if is_audit => Some(Task::Judge),
        // The validating policy sees a pod after its repair, unless that repair is only foretold.
        Phase::Validate if !is_workload && !enforcement.warn_only => Some(Task::Judge),
        Phase::Validate | Phase::ValidateAsRepaired | Phase::Both => Some(Task::RepairAndJudge),
    }
}
