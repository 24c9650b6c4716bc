use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::{
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    facts::Facts,
    impact::Impact,
    kubernetes::pod::{Container, Variable},
    subject::Subject,
    words::Quoted,
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "An empty `env` entry hides a value that the container takes from a Secret.",
    symptom: "The program gets an empty password, though the Secret has it. This often ends in \
        `CrashLoopBackOff`.",
    cause: "An entry of `env` wins over `envFrom`, and over earlier entries, even if it has no \
        value. A chart often renders one for a value that was left unset.",
    fix: "Remove the empty entry.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretEnvShadowed, Impact::BreaksProgram)
};

/// The names of a Secret and of its key.
type Origin<'a> = (&'a str, &'a str);

fn find(facts: &Facts) -> Vec<Defect> {
    let mut defects = Vec::new();
    let has_an_empty_one = |container: &Container| container.env.iter().any(Variable::is_empty);
    if !facts.takes_variables_from_secrets() || !facts.spec().all_containers().any(has_an_empty_one)
    {
        return defects;
    }
    for group in facts.importers() {
        let imports = LazyCell::new(|| facts.imports(group));
        for container in group.containers.iter().filter(|container| has_an_empty_one(container)) {
            defects.extend(in_container(facts, container, |name| imports.as_ref()?.origin(name)));
        }
    }
    defects
}

fn in_container<'a: 'b, 'b>(
    facts: &Facts<'a>,
    container: &'a Container<'a>,
    imported: impl Fn(&'a str) -> Option<Origin<'b>>,
) -> Vec<Defect> {
    let winners = facts.winning_variables(container);
    let from_secrets: FxHashMap<&str, Origin> = container
        .env
        .iter()
        .filter_map(|one| one.secret().map(|secret| (&*one.name, (&*secret.name, &*secret.key))))
        .collect();
    let empty = container.env.iter().enumerate().filter(|(position, variable)| {
        variable.is_empty() && winners.get(&*variable.name) == Some(position)
    });
    let hiding = empty.filter_map(|(_, Variable { name, .. })| {
        let (secret, key) = from_secrets.get(&**name).copied().or_else(|| imported(name))?;
        let has_a_value = facts.secret(secret).found()?.has_value(key);
        has_a_value.then(|| describe(container, name, secret))
    });
    hiding.collect()
}

fn describe(container: &Container, variable: &str, secret: &str) -> Defect {
    let subject = Subject::container(&container.name).with_key(variable);
    let (variable, secret) = (Quoted(variable), Quoted(secret));
    let problem =
        format!("{subject} sets {variable} to nothing, which hides its value in Secret {secret}.");
    Defect::new(subject, problem, "Remove that entry from env.")
}
