use crate::{
    basis::Basis,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::telegraf,
    facts::{Facts, pod::Stage, secrets::named_by},
    impact::Impact,
    kubernetes::secret::Secret,
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "A Secret that the pod needs is about to be deleted.",
    symptom: "A StatefulSet's pod hangs in `FailedMount` after a restart, now and then.",
    cause: "The Secret is being deleted, or it is left from an earlier pod of the same name: \
        owned by that pod alone, or made for it by the Telegraf operator over a minute ago.",
    fix: "Once it is gone, create it again, or delete the pod so that both are made anew.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretTerminating, Impact::Unknown)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (used, usage, secret) in facts.required_secrets() {
        let why = if secret.being_deleted {
            "is being deleted"
        } else if is_left_from_an_earlier_pod(facts, &secret) {
            "is left from an earlier pod of this name and is about to be deleted"
        } else {
            continue;
        };
        let defect = Defect::new(
            Subject::secret(used.name),
            format!("{} needs Secret {}, which {why}.", named_by(usage), Quoted(used.name)),
            "Once it is gone, create it again, or delete the pod so that both are made anew.",
        );
        defects.push(Defect { basis: Basis::MissingSecret, ..defect });
    }
    defects
}

fn is_left_from_an_earlier_pod(facts: &Facts, secret: &Secret) -> bool {
    let pod = &*facts.metadata().name;
    let is_owned = matches!(&secret.owners[..], [(kind, name)] if kind == "Pod" && name == pod);
    facts.pod.stage == Stage::Creating
        && (is_owned || telegraf::is_for_an_earlier(pod, secret, &|| facts.lookups.host.now()))
}
