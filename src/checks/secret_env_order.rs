use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    kubernetes::{environment::references, pod::Container},
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "A variable refers to `$(X)`, and X comes from a Secret further down.",
    symptom: "The program gets the text `$(X)` in place of a password, and cannot log in. This \
        often ends in `CrashLoopBackOff`.",
    cause: "The kubelet expands only the variables that are defined earlier in `env`, or by \
        `envFrom`. `command` and `args` see all of them.",
    fix: "Move X above the variable that uses it. If the text is meant, write `$$(X)`.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretEnvOrder, Impact::BreaksProgram)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    let may_refer =
        |container: &Container| container.env.iter().any(|one| one.value.contains("$("));
    if !facts.takes_variables_from_secrets() || !facts.spec().all_containers().any(may_refer) {
        return defects;
    }
    for group in facts.importers() {
        let imports = LazyCell::new(|| facts.imports(group));
        let may_be_imported = |name: &str| imports.as_ref().is_none_or(|all| all.may_define(name));
        for container in &group.containers {
            defects.extend(in_container(facts, container, may_be_imported));
        }
    }
    defects
}

fn in_container<'a>(
    facts: &Facts<'a>,
    container: &'a Container<'a>,
    may_be_imported: impl Fn(&str) -> bool,
) -> Vec<Defect> {
    // They are collected from the end, so that the first definition of a name stays.
    let first_definitions: FxHashMap<&str, usize> = container
        .env
        .iter()
        .enumerate()
        .rev()
        .map(|(position, one)| (&*one.name, position))
        .collect();
    let winners = facts.winning_variables(container);
    let mut is_imported = FxHashMap::default();
    let too_early = container.env.iter().enumerate().filter_map(|(position, variable)| {
        let name = references(&variable.value).into_iter().find(|name| {
            let comes_later = first_definitions
                .get(name)
                .is_some_and(|first| *first > position && container.env[*first].secret().is_some());
            comes_later && !*is_imported.entry(*name).or_insert_with(|| may_be_imported(name))
        })?;
        (winners.get(&*variable.name) == Some(&position))
            .then(|| describe(container, &variable.name, name))
    });
    too_early.collect()
}

fn describe(container: &Container, variable: &str, used: &str) -> Defect {
    let subject = Subject::container(&container.name).with_key(variable);
    let (variable, used) = (Quoted(variable), Quoted(used));
    let problem = format!(
        "{subject} uses {used} in variable {variable} before it is defined, so it is not filled in."
    );
    Defect::new(subject, problem, format!("Move {used} above {variable} in env."))
}
