//! What the whole input takes from the policy's findings, and adds to their cures.

use pod_credentials_policy::{
    CheckId, Inspection, Kind, Level, Subject, SubjectKind, is_object_name,
};

use super::{
    judge::Judgement,
    whole::{CheckContext, hints},
};
use crate::{
    inventory::{Key, Workload},
    placeholder::Placeholder,
    report::Finding,
};

pub fn add_hints(
    judgement: &mut Judgement,
    context: &CheckContext,
    workload: &Workload,
    pod: &Inspection,
) {
    let Judgement { findings, changes, .. } = judgement;
    findings.retain(|finding| !is_excused(finding, context, workload));
    if findings.iter().all(|finding| finding.level != Level::Repair) {
        changes.clear();
    }
    let namespace = &workload.origin.identity.namespace;
    for finding in findings {
        let hint = on_its_absence(finding, context, namespace)
            .or_else(|| on_its_login(finding, context, namespace, pod));
        finding.hint = hint.or(finding.hint.take());
    }
}

fn is_excused(finding: &Finding, context: &CheckContext, workload: &Workload) -> bool {
    let has_a_variable = |Subject { name, key, .. }: &Subject| {
        [name].into_iter().chain(key).any(|text| Placeholder::has_variable(text))
    };
    match finding.check {
        // OpenShift gives every pod an `fsGroup`.
        CheckId::SecretFileUnreadable if workload.form.pod_to_apply().is_some() => {
            context.judge.cluster.inventories().any(|build| build.shows_openshift)
        }
        // Its tag may have been a variable.
        CheckId::ImageNotFound => workload.is_unfilled,
        _ => workload.is_unfilled && finding.subject.as_ref().is_some_and(has_a_variable),
    }
}

fn on_its_absence(finding: &Finding, context: &CheckContext, namespace: &str) -> Option<String> {
    let Subject { kind, name, .. } =
        finding.absent.as_ref().filter(|one| is_object_name(&one.name))?;
    let kind = if *kind == SubjectKind::Secret { Kind::Secret } else { Kind::ServiceAccount };
    hints::on_an_absence(context, Key { kind, namespace, name })
}

fn on_its_login(
    finding: &Finding,
    context: &CheckContext,
    namespace: &str,
    pod: &Inspection,
) -> Option<String> {
    if !finding.is_about_pull_credentials() || finding.level == Level::Repair {
        return None;
    }
    let subject = finding.subject.as_ref()?;
    let is_meant = |name: &str| subject.kind != SubjectKind::Image || subject.name == name;
    let mut lacking =
        pod.images.iter().filter(|image| image.logins.is_empty() && is_meant(&image.name));
    let (image, login) =
        lacking.find_map(|image| Some((image, context.secret_for(image, namespace)?)))?;
    let is_told = finding.message.contains(&format!("{:?}", login.name));
    (!is_told).then(|| {
        format!(
            "{:?} lacks a login, and {}: name that in imagePullSecrets.",
            image.name,
            login.in_words()
        )
    })
}
