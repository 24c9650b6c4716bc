use crate::{
    advice::variable_defect,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::{Defect, Standing},
    facts::Facts,
    impact::Impact,
    kubernetes::value::Shape,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "A Secret's value that is used as a variable is not UTF-8, or is over Linux's 128 \
        KiB.",
    symptom: "`CreateContainerError` with \"string field contains invalid UTF-8\", \
        `CrashLoopBackOff` with \"argument list too long\", or a garbled value. Which one depends \
        on the kubelet's version.",
    cause: "Often plain text under `data`, which is decoded as if it were base64.",
    fix: "Put plain text under `stringData`. Mount a large or binary value as a file.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretEnvInvalid, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let garbled = facts.variables_shaped(Shape::NotUtf8).map(|variable| {
        let fix =
            "If it is plain text under data, move it to stringData. Otherwise mount it as a file.";
        // Some kubelets start the container all the same.
        Defect {
            standing: Standing::PodStillRuns,
            ..variable_defect(facts, variable, "is not UTF-8", fix)
        }
    });
    let too_long = facts.variables_shaped(Shape::TooLongForAVariable).map(|variable| {
        variable_defect(facts, variable, "is over Linux's limit of 128 KiB", "Mount it as a file.")
    });
    garbled.chain(too_long).collect()
}
