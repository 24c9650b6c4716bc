//! The way of a request about a Pod or a workload.

use serde_json::value::RawValue;

use super::{
    enforcement::{self, Circumstances},
    judgement::{About, Judgement},
    kinds::PodKind,
    read_settings,
    request::{self, Payload},
    unreadable::Unreadable,
};
use crate::{
    assessment::{self, Assessment, Source, Task},
    facts::pod::{Images, Pod, Stage},
    finding::{Finding, Outcome},
    json,
    kubernetes::{is_object_name, pod::Object},
    lookup::{Lookups, host::Host},
    settings::{Phase, Settings, Workloads, action::Action},
};

/// A request that has to be judged.
struct Review<'a> {
    pod: Pod<'a>,
    source: Source<'a>,
    circumstances: Circumstances,
    is_audit: bool,
    old_template: Option<&'a RawValue>,
    settings: Settings,
    settings_text: &'a str,
}

pub fn judge(
    text: &str,
    payload: &Payload<Object>,
    kind: &'static PodKind,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    let request = &payload.request;
    let object = request.object.as_ref().ok_or_else(|| Unreadable::because("it has no object"))?;
    let is_audit =
        request.user_info.username.is_empty() && !object.metadata.resource_version.is_empty();
    let path: Vec<&str> = ["request", "object"].into_iter().chain(kind.steps()).collect();
    let old_object = request.old_object.filter(|_| request.is_update());
    let old_template = old_object.and_then(|old| json::value_at(old.get(), &path[2..]));
    let is_kept =
        |old| json::value_at(text, &path).is_some_and(|new| request::is_the_same(new, old));
    if request::is_judged_elsewhere(object, kind)
        || (is_audit && object.is_over())
        || old_template.is_some_and(is_kept)
    {
        return Ok(Judgement::default());
    }
    let namespace =
        if request.namespace.is_empty() { &object.metadata.namespace } else { &request.namespace };
    if !is_object_name(namespace) {
        return Err(Unreadable::because("it has no valid namespace"));
    }
    let template = request::pod_of(object, kind)
        .filter(|pod| !pod.spec.containers.is_empty())
        .ok_or_else(|| Unreadable::because("its pod has no containers"))?;
    let stage = match (kind.is_pod(), is_audit) {
        (true, true) => Stage::Stored,
        (true, false) => Stage::Creating,
        (false, _) => Stage::Template,
    };
    let images = Images::of(&template.spec, stage);
    let pod = Pod::new(namespace, template, &images, stage);
    let dry_run = request.dry_run.is_true();
    let review = Review {
        pod,
        source: Source { document: text, path: &path },
        circumstances: Circumstances {
            is_workload: !kind.is_pod(),
            has_controller: object.metadata.controller().is_some(),
            may_precede_its_secrets: !request.is_update() || dry_run,
        },
        is_audit,
        old_template,
        settings: settings_for(pod, payload.settings())?,
        settings_text: payload.settings(),
    };
    let Assessment { findings, repaired } = review.decide(host)?;
    if findings.is_empty() {
        return Ok(Judgement::default());
    }
    let about = About::new(namespace, kind.name, &object.metadata, dry_run, is_audit);
    Ok(Judgement { findings, repaired_pod: repaired, about })
}

/// With the overrides that choose the pod.
pub fn settings_for(pod: Pod, text: &str) -> Result<Settings, Unreadable> {
    let mut settings = read_settings(text)?;
    settings.apply_overrides(&|selector| pod.is_chosen_by(selector));
    // Otherwise the rule would still keep a token from being mounted.
    if settings.chosen_action("token-forbidden") == Some(Action::Ignore) {
        settings.forbid_no_tokens();
    }
    Ok(settings)
}

/// `None` if the pod is accepted unread.
fn task(settings: &Settings, stage: Stage, is_audit: bool) -> Option<Task> {
    let is_workload = stage == Stage::Template;
    match settings.phase() {
        Phase::Secrets => None,
        _ if is_workload && settings.workloads() == Workloads::Ignore => None,
        Phase::Mutate if is_workload || is_audit => None,
        Phase::Mutate => Some(Task::Repair),
        _ if is_audit => Some(Task::Judge),
        // The validating policy sees a pod after its repair, unless that repair is only foretold.
        Phase::Validate if !is_workload && !settings.warn_only() => Some(Task::Judge),
        Phase::Validate | Phase::Both => Some(Task::RepairAndJudge),
    }
}

impl Review<'_> {
    fn decide(&self, host: &dyn Host) -> Result<Assessment, Unreadable> {
        let Some(task) = task(&self.settings, self.pod.stage, self.is_audit) else {
            return Ok(Assessment::default());
        };
        let mut lookups = Lookups::new(host, self.pod.namespace, self.settings.cache());
        let assessment = self.assess(task, &lookups)?;
        let is_rejected =
            assessment.findings.iter().any(|finding| finding.outcome == Outcome::Rejected);
        let interferes = !self.is_audit && (is_rejected || assessment.repaired.is_some());
        // Whoever has just mended a Secret must not be refused for what the cache remembers.
        if interferes && lookups.refresh() { self.assess(task, &lookups) } else { Ok(assessment) }
    }

    fn assess(&self, task: Task, lookups: &Lookups) -> Result<Assessment, Unreadable> {
        // serde's words could quote the pod.
        let Assessment { mut findings, repaired } =
            assessment::of_pod(self.pod, self.source, task, &self.settings, lookups)
                .map_err(|_| Unreadable::because("its pod has a list in the place of a map"))?;
        if self.is_audit {
            enforcement::fail_the_audit(&mut findings);
        } else if !findings.is_empty() {
            let old_findings = || self.old_findings(lookups).unwrap_or_default();
            enforcement::enforce(&mut findings, self.circumstances, &self.settings, &old_findings);
        }
        let is_patched = findings.iter().any(|finding| finding.outcome == Outcome::Repaired);
        Ok(Assessment { findings, repaired: repaired.filter(|_| is_patched) })
    }

    fn old_findings(&self, lookups: &Lookups) -> Option<Vec<Finding>> {
        let text = self.old_template?;
        let object: Object = json::read(text).ok()?;
        let images = Images::of(&object.spec, Stage::Template);
        let pod = Pod::new(self.pod.namespace, &object, &images, Stage::Template);
        let settings = settings_for(pod, self.settings_text).ok()?;
        let source = Source { document: text.get(), path: &[] };
        let assessment = assessment::of_pod(pod, source, Task::RepairAndJudge, &settings, lookups);
        Some(assessment.ok()?.findings)
    }
}
