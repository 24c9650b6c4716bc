use crate::{
    advice::variable_defect,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    kubernetes::value::Shape,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "A one-line value that is used as a variable ends in a line break.",
    symptom: "A password or token is refused though it looks right, or a client reports an \
        invalid header. This often ends in `CrashLoopBackOff`.",
    cause: "`echo value | base64`, `--from-file` with an editor's file, or a YAML block with `|`. \
        A value of several lines and a JSON object are not reported, nor one that is only mounted \
        as a file.",
    fix: "Store it with `printf`, `echo -n` or `|-`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretEnvNewline, Impact::BreaksProgram)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let fix = "Unless the line break is meant, store the value with printf or echo -n.";
    let variables = facts.variables_shaped(Shape::EndsInLineBreak);
    variables
        .map(|variable| variable_defect(facts, variable, "ends in a line break", fix))
        .collect()
}
