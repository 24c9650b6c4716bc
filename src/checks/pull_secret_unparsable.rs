use crate::{
    advice::{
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
    summary: "The kubelet cannot parse a pull Secret.",
    symptom: "`ImagePullBackOff` for every image of the pod, public ones too, with an error from \
        a JSON or base64 decoder.",
    cause: "An `auth` that is not the base64 of `USER:PASSWORD`, a config that was encoded twice, \
        or a field of the wrong type, such as a password written as a number. An entry for an \
        unrelated registry is enough.",
    fix: "Correct the Secret, or name a new one made with `kubectl create secret \
        docker-registry`.",
    repair_summary: "Drops the entry if every image is public or has credentials without it.",
    repair: Some(Repair::DropUnparsable),
    find: Find::InPod(find),
    ..Check::new(CheckId::PullSecretUnparsable, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    pull_secrets::defects(facts, |state| matches!(state, State::Unparsable(_)), describe)
}

fn describe(fault: &Fault) -> Defect {
    let defect = match fault.images {
        Some(images) => {
            fault.defect(format!("Correct it, or name a new Secret with credentials for {images}."))
        }
        None => fault.defect("Remove it from imagePullSecrets, correct it, or name a new Secret."),
    };
    Defect { command: fault.create_credential(NEW_NAME), ..defect }
}
