use crate::{
    advice::variable_defect,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    kubernetes::value::Shape,
    settings::action::Action,
};

pub const CHECK: Check = Check {
    default: Action::Reject,
    topic: Topic::Secrets,
    summary: "A Secret's value with a NUL byte is used as an environment variable.",
    symptom: "`StartError` and then `CrashLoopBackOff`: the runtime reports an invalid \
        environment variable.",
    cause: "A keystore or raw key, often pulled in by `envFrom` with the rest of its Secret.",
    fix: "Mount it as a file, and read only the other keys as variables.",
    stops_replacements: true,
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretEnvBinary, Impact::BlocksStart)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let fix = "Mount it as a file, and read only the other keys as variables.";
    let variables = facts.variables_shaped(Shape::HoldsNul);
    variables.map(|variable| variable_defect(facts, variable, "holds a NUL byte", fix)).collect()
}
