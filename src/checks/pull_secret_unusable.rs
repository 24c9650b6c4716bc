use crate::{
    advice::{
        absences,
        commands::NEW_NAME,
        pull_secrets::{self, Fault},
    },
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::{Facts, pulls::State},
    impact::Impact,
    repair::Repair,
    settings::action::Action,
};

pub const CHECK: Check = Check {
    default: Action::FixOrReject,
    topic: Topic::PullSecrets,
    summary: "A pull Secret has the wrong type, or holds no credentials.",
    symptom: "`ImagePullBackOff` with \"no basic auth credentials\", and no word about the \
        Secret.",
    cause: "The kubelet reads only the types `kubernetes.io/dockerconfigjson` and \
        `kubernetes.io/dockercfg`. It ignores `credsStore`, `credHelpers` and `identitytoken`, \
        which may be all that a laptop's `~/.docker/config.json` holds, or all that `az acr \
        login` wrote.",
    fix: "Make a new Secret with `kubectl create secret docker-registry`, and name that one. \
        Other pods may rely on the old one as it is.",
    repair_summary: "Drops the entry if every image is public, or if the pod is then left to \
        inherit the credentials that it needs from its ServiceAccount.",
    repair: Some(Repair::DropUnusable),
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretUnusable, Impact::MayBlockPull)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let is_unusable =
        |state: &State| matches!(state, State::WrongType(_) | State::NoCredentials(_));
    absences::with_lost_credentials(facts, pull_secrets::defects(facts, is_unusable, describe))
}

fn describe(fault: &Fault) -> Defect {
    let defect = match fault.images {
        Some(images) => fault.defect(format!("Name a new Secret with credentials for {images}.")),
        None => fault.defect("Remove it from imagePullSecrets, or name a new Secret."),
    };
    Defect { command: fault.create_credential(NEW_NAME), ..defect }
}
