//! From a pod to its findings, whether a request brought it or a program hands it over.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;

use super::{judgement::Judgement, unreadable::Unreadable};
use crate::{
    assessment::{self, Assessment, Source, Task},
    check_id::CheckId,
    facts::pod::{Images, Pod, Stage},
    finding::Outcome,
    json,
    kubernetes::{is_object_name, pod::Object},
    lookup::{Lookups, host::Host},
    settings::{EnforceOn, Settings, for_pod::PodSettings},
    subject::Subject,
    verdict::{Circumstances, Request},
};

const LATER_IN_THE_BATCH: &str =
    " If it comes later in this batch, apply it first, or list it under lateSecrets.";

pub struct Review<'a> {
    pub pod: Pod<'a>,
    pub source: Source<'a>,
    pub task: Task,
    pub request: Request,
    pub old_template: Option<&'a RawValue>,
    pub all_settings: &'a Settings,
    pub settings: PodSettings<'a>,
}

/// Judges the text of a Pod or a template, which no request has brought.
pub fn of_text(
    text: &str,
    namespace: &str,
    stage: Stage,
    request: Request,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Judgement, Unreadable> {
    let object: Object = json::read_or_locate(text)?;
    if object.is_a_mirror() {
        return Ok(Judgement::default());
    }
    let object = ready_to_judge(namespace, Some(&object))?;
    let images = Images::of(&object.spec, stage);
    let pod = Pod::new(namespace, object, &images, stage);
    let review = Review {
        pod,
        source: Source { document: text, path: &[] },
        task: if request == Request::Audit { Task::Judge } else { Task::RepairAndJudge },
        request,
        old_template: None,
        all_settings: settings,
        settings: pod.settings(settings),
    };
    review.decide(&Lookups::new(host, namespace, false))
}

pub fn ready_to_judge<'object, 'a>(
    namespace: &str,
    pod: Option<&'object Object<'a>>,
) -> Result<&'object Object<'a>, Unreadable> {
    if !is_object_name(namespace) {
        return Err(Unreadable::because("it has no valid namespace"));
    }
    pod.filter(|pod| !pod.spec.containers.is_empty())
        .ok_or_else(|| Unreadable::because("its pod has no containers"))
}

impl Review<'_> {
    pub fn decide(&self, lookups: &Lookups) -> Result<Judgement, Unreadable> {
        // serde's words could quote the pod.
        let Assessment { mut cases, repaired } =
            assessment::of_pod(self.pod, self.source, self.task, &self.settings, lookups)
                .map_err(|_| Unreadable::because("its pod has a list in the place of a map"))?;
        let enforcement = &self.settings.enforcement;
        let circumstances = circumstances(self.request, &self.settings, lookups);
        let on_changes = enforcement.enforce_on == EnforceOn::Changes;
        // The old template is judged only if that can change the verdict.
        if on_changes
            && self.old_template.is_some()
            && cases.iter().any(|case| circumstances.refuse(case))
        {
            let old = self.old_refusals(lookups).unwrap_or_default();
            for case in &mut cases {
                case.is_old =
                    old.get(&case.check.id).is_some_and(|old| old.contains(&case.defect.subject));
                if self.request == Request::Update
                    && case.defect.absent.is_some()
                    && !case.is_old
                    && circumstances.refuse(case)
                {
                    case.defect.cure.to_mut().push_str(LATER_IN_THE_BATCH);
                }
            }
        }
        let findings = circumstances.findings(cases);
        let is_patched = findings.iter().any(|finding| finding.outcome == Outcome::Repaired);
        Ok(Judgement {
            findings,
            repaired_pod: repaired.filter(|_| is_patched),
            ..Judgement::default()
        })
    }

    /// What a Pod of the old template would be refused for.
    fn old_refusals(&self, lookups: &Lookups) -> Option<FxHashMap<CheckId, FxHashSet<Subject>>> {
        let text = self.old_template?;
        let object: Object = json::read(text).ok()?;
        let images = Images::of(&object.spec, Stage::Template);
        let pod = Pod::new(self.pod.namespace, &object, &images, Stage::Template);
        let settings = pod.settings(self.all_settings);
        let source = Source { document: text.get(), path: &[] };
        let old = assessment::of_pod(pod, source, Task::RepairAndJudge, &settings, lookups).ok()?;
        let circumstances = circumstances(Request::Pod, &settings, lookups);
        let mut refused: FxHashMap<CheckId, FxHashSet<Subject>> = FxHashMap::default();
        for case in old.cases.into_iter().filter(|case| circumstances.refuse(case)) {
            refused.entry(case.check.id).or_default().insert(case.defect.subject);
        }
        Some(refused)
    }
}

pub fn circumstances<'a>(
    request: Request,
    settings: &'a PodSettings,
    lookups: &Lookups,
) -> Circumstances<'a> {
    let has_failed_lookups = !lookups.failures().is_empty();
    Circumstances { request, enforcement: &settings.enforcement, has_failed_lookups }
}
