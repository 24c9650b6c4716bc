use std::{cell::LazyCell, collections::BTreeMap};

use crate::{
    check::{Check, Find, Topic},
    facts::Facts,
    finding::Finding,
    kubernetes::{environment::references, pod::Container},
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    id: "secret-env-order",
    topic: Topic::Secrets,
    summary: "A variable refers to `$(X)`, and X comes from a Secret further down.",
    symptom: "The program gets the text `$(X)` in place of a password, and cannot log in.",
    cause: "The kubelet expands only the variables that are defined earlier in `env`, or by \
        `envFrom`. `command` and `args` see all of them.",
    cure: "Move X above the variable that uses it. If the text is meant, write `$$(X)`.",
    find: Find::InPod(find),
    ..Check::PLAIN
};

fn find(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    let may_refer =
        |container: &Container| container.env.iter().any(|one| one.value.contains("$("));
    if !facts.takes_variables_from_secrets() || !facts.spec().all_containers().any(may_refer) {
        return findings;
    }
    for group in facts.importers() {
        let imports = LazyCell::new(|| facts.imports(group));
        let may_be_imported = |name: &str| imports.as_ref().is_none_or(|all| all.may_define(name));
        for container in &group.containers {
            findings.extend(in_container(facts, container, may_be_imported));
        }
    }
    findings
}

fn in_container<'a>(
    facts: &Facts<'a>,
    container: &'a Container<'a>,
    may_be_imported: impl Fn(&str) -> bool,
) -> Vec<Finding> {
    // They are collected from the end, so that the first definition of a name stays.
    let first_definitions: BTreeMap<&str, usize> = container
        .env
        .iter()
        .enumerate()
        .rev()
        .map(|(position, one)| (&*one.name, position))
        .collect();
    let winners = facts.winning_variables(container);
    let mut is_imported = BTreeMap::new();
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

fn describe(container: &Container, variable: &str, used: &str) -> Finding {
    let subject = Subject::container(&container.name).with_key(variable);
    let (variable, used) = (Quoted(variable), Quoted(used));
    let problem = format!(
        "{subject} uses {used} in variable {variable} before it is defined, so it is not filled in."
    );
    Finding::new(subject, problem, format!("Move {used} above {variable} in env."))
}
