use crate::{
    advice::{
        OR_LIST_IT_AS_PUBLIC, absences, fix_for_the_name,
        pull_secrets::{self, Fault},
    },
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, pulls::State},
    impact::Impact,
    repair::Repair,
    settings::action::Action,
    subject::Subject,
};

pub const CHECK: Check = Check {
    default: Action::FixOrReject,
    topic: Topic::PullSecrets,
    summary: "A pull Secret does not exist.",
    symptom: "The event `FailedToRetrieveImagePullSecret`, and `ImagePullBackOff` if the image is \
        private.",
    cause: "A chart's default name that nobody created, a Secret in another namespace, or a name \
        that no Secret could have, such as `infra/regcred` or `map[name:regcred]`.",
    fix: "Create the Secret in the pod's namespace with `kubectl create secret docker-registry`. \
        If the image needs no credentials, remove the entry, or list the image under \
        `images.public`. If the Secret comes after the pod, list it under `lateSecrets`.",
    repair_summary: "Drops the entry if every image is public, or if the pod is then left to \
        inherit the credentials that it needs from its ServiceAccount. A name that no Secret \
        could have also goes if the other entries have the credentials.",
    repair: Some(Repair::DropMissing),
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretMissing, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let is_missing = |state: &State| matches!(state, State::Absent | State::Impossible);
    let defects = pull_secrets::defects(facts, is_missing, describe);
    absences::with_lost_credentials(facts, absences::with_likely_typos(facts, defects))
}

fn describe(fault: &Fault) -> Defect {
    let name = &fault.secret.name;
    if matches!(fault.secret.state, State::Impossible) {
        return fault.defect(fix_for_the_name(name));
    }
    let defect = match fault.images {
        _ if !fault.of_account.is_empty() => fault.defect("Create it."),
        Some(images) if !images.are_on_one_registry() => fault.defect(format!(
            "Create it, with credentials for {images}. If none is, remove the entry. \
             An administrator can list public images under images.public."
        )),
        Some(images) if images.first.is_private => fault.defect(format!("Create it for {images}.")),
        Some(images) => fault.defect(format!(
            "Create it. If {images} needs no credentials, remove the entry. {OR_LIST_IT_AS_PUBLIC}"
        )),
        None => fault.defect("Create it, or remove it from imagePullSecrets."),
    };
    Defect { command: fault.create_credential(name), absent: Some(Subject::secret(name)), ..defect }
}
