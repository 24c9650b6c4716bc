//! From a pod to its findings, whether a request brought it or a program hands it over.

use super::{judgement::Judgement, old_faults, remarks, unreadable::Unreadable};
use crate::{
    assessment::{self, Assessment, Source, Task},
    facts::pod::{Images, OldTemplate, Pod, Stage},
    finding::Outcome,
    json,
    kubernetes::{is_object_name, pod::Object},
    lookup::{Lookups, host::Host},
    settings::{Phase, Settings, for_pod::PodSettings},
    verdict::{Case, Circumstances, Excuses, Request},
};

pub struct Review<'a> {
    pub pod: Pod<'a>,
    pub source: Source<'a>,
    pub task: Task,
    pub request: Request,
    pub excuses: Excuses<'a>,
    /// Of the object that a request brought.
    pub kind_name: Option<&'static str>,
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
        excuses: Excuses::default(),
        kind_name: None,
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
        let circumstances = Circumstances {
            excuses: self.excuses,
            // A pod that no request has brought is not admitted in phases.
            may_patch: self.kind_name.is_none()
                || self.all_settings.phase() != Phase::ValidateAsRepaired,
            ..circumstances(self.request, &self.settings, lookups)
        };
        // The old template is judged only if that can change the verdict.
        let may_be_spared =
            |case: &Case| circumstances.is_on_changes(case.check) && circumstances.refuse(case);
        if let Some(old) = self.pod.old_template
            && cases.iter().any(may_be_spared)
        {
            let old_cases = self.old_cases(old, lookups);
            old_faults::mark(&mut cases, &self.pod.object.spec, &old_cases, &old.object.spec);
            for case in cases.iter_mut().filter(|case| !case.is_old && may_be_spared(case)) {
                remarks::mention_the_rest_of_the_deploy(case, self.excuses.client);
            }
        }
        if let Some(kind) = self.kind_name {
            remarks::offer_the_annotation(&mut cases, circumstances, kind);
        }
        let findings = circumstances.findings(cases);
        let is_patched = findings.iter().any(|finding| finding.outcome == Outcome::Repaired);
        Ok(Judgement {
            findings,
            repaired_pod: repaired.filter(|_| is_patched),
            ..Judgement::default()
        })
    }

    /// What counted against the old template.
    fn old_cases(&self, old: OldTemplate, lookups: &Lookups) -> Vec<Case<'static>> {
        let images = Images::of(&old.object.spec, Stage::Template);
        let pod = Pod::new(self.pod.namespace, old.object, &images, Stage::Template);
        let pod = Pod { workload: Some(old.workload), ..pod };
        let settings = pod.settings(self.all_settings);
        let source = Source { document: old.text.get(), path: &[] };
        let assessment = assessment::of_pod(pod, source, Task::RepairAndJudge, &settings, lookups);
        let mut cases = assessment.map(|assessment| assessment.cases).unwrap_or_default();
        let circumstances = circumstances(Request::Pod, &settings, lookups);
        cases.retain(|case| circumstances.counts(case));
        cases
    }
}

pub fn circumstances<'a>(
    request: Request,
    settings: &'a PodSettings,
    lookups: &Lookups,
) -> Circumstances<'a> {
    let has_failed_lookups = !lookups.failures().is_empty();
    let (excuses, enforcement) = (Excuses::default(), &settings.enforcement);
    Circumstances { request, excuses, enforcement, has_failed_lookups, may_patch: true }
}
