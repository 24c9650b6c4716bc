//! Secrets that the input will make: by a controller, or by one of its own workloads.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Run, run, run::text};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    input: Value,
    #[serde(default)]
    makes: Vec<String>,
    #[serde(default)]
    finds: BTreeMap<String, String>,
    /// The Secret is only excused by an object of an unknown kind.
    #[serde(default)]
    is_guessed: bool,
}

/// A Pod named after its use of a Secret: `NAME/KEY` as a variable, or `NAME` to pull with.
fn user(usage: &str) -> Value {
    let mut spec = json!({"containers": [{"name": "app", "image": "registry.example.com/app"}]});
    match usage.split_once('/') {
        Some((name, key)) => {
            spec["containers"][0]["env"] =
                json!([{"name": "A", "valueFrom": {"secretKeyRef": {"name": name, "key": key}}}]);
            spec["containers"][0]["image"] = "registry.k8s.io/pause".into();
        }
        None => spec["imagePullSecrets"] = json!([{"name": usage}]),
    }
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": usage}, "spec": spec})
}

fn check(objects: impl IntoIterator<Item = Value>) -> Run {
    let list = json!({"kind": "List", "items": Value::from_iter(objects)});
    run(&["check", "-n", "shop", "-ojson", "-"], list.to_string())
}

/// The check that fires for each object.
fn findings(run: &Run) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for object in run.json()["objects"].as_array().unwrap() {
        for finding in object["findings"].as_array().unwrap() {
            let [name, check] = [&object["name"], &finding["check"]].map(|text| text.as_str());
            found.insert(name.unwrap().to_owned(), check.unwrap().to_owned());
        }
    }
    found
}

impl Case {
    fn objects(&self) -> Vec<Value> {
        self.input.as_array().cloned().unwrap_or(vec![self.input.clone()])
    }

    /// An object of an unknown kind excuses the Secret of its name, which must not pass for a row.
    fn holds_for(&self, objects: Vec<Value>) -> Result<(), String> {
        let run = check(
            self.makes.iter().chain(self.finds.keys()).map(|usage| user(usage)).chain(objects),
        );
        let is_guessed = run.out.contains("a kind that podcreds does not know");
        if run.err.is_empty() && findings(&run) == self.finds && is_guessed == self.is_guessed {
            return Ok(());
        }
        Err(format!("{}\n{:?} {:?}\n{}", self.input, findings(&run), run.notes(), run.err))
    }
}

fn cases(yaml: &str) -> Vec<Case> {
    serde_saphyr::from_str(yaml).unwrap()
}

/// A case of several objects must hold in either order.
fn assert_cases(yaml: &str) {
    for case in cases(yaml) {
        let mut orders = vec![case.objects(), case.objects().into_iter().rev().collect()];
        orders.dedup();
        orders.into_iter().for_each(|objects| case.holds_for(objects).unwrap());
    }
}

/// Under a group that no row names, an object is read as it would be without its row.
#[test]
fn each_named_row_has_a_case_that_fails_without_it() {
    let files = [
        include_str!("controllers.yaml"),
        include_str!("controllers/copies.yaml"),
        include_str!("controllers/kyverno.yaml"),
        include_str!("controllers/operators.yaml"),
    ];
    let all: Vec<Case> = files.into_iter().flat_map(cases).collect();
    let table = include_str!("../../src/knowledge/controllers/table.rs");
    let rows: Vec<&str> =
        table.lines().filter_map(|line| line.trim().strip_prefix("row(\"")).collect();
    assert!(rows.len() > 50);

    let is_held = |row: &&str| {
        let (group, kinds) = row.split_once(']').unwrap().0.split_once('"').unwrap();
        let is_of_the_row = |object: &Value| {
            text(&object["apiVersion"]).rsplit_once('/').unwrap_or_default().0 == group
                && kinds.contains(&object["kind"].to_string())
        };
        let disguised = |mut object: Value| {
            if is_of_the_row(&object) {
                object["apiVersion"] = json!("unknown.example.com/v1");
            }
            object
        };
        let mut own = all.iter().filter(|case| case.objects().iter().any(is_of_the_row));
        own.any(|case| case.holds_for(case.objects().into_iter().map(disguised).collect()).is_err())
    };
    assert_eq!(Vec::from_iter(rows.into_iter().filter(|row| !is_held(row))), [""; 0]);
}

#[test]
fn each_creator_makes_its_secrets_and_no_others() {
    assert_cases(include_str!("controllers.yaml"));
}

#[test]
fn a_creator_that_merges_keeps_the_keys_that_are_there() {
    assert_cases(include_str!("controllers/merging.yaml"));
}

#[test]
fn a_copy_has_the_keys_of_its_source_and_reaches_only_its_namespaces() {
    assert_cases(include_str!("controllers/copies.yaml"));
}

#[test]
fn kyverno_is_trusted_only_for_what_the_input_does_not_show() {
    assert_cases(include_str!("controllers/kyverno.yaml"));
}

#[test]
fn an_operator_makes_the_secrets_that_its_settings_ask_for() {
    assert_cases(include_str!("controllers/operators.yaml"));
}

#[test]
fn many_creators_of_one_name_are_told_apart_unless_they_share_a_namespace() {
    let checks = |namespace: fn(usize) -> String| {
        let creator = |number| {
            json!({"apiVersion": "external-secrets.io/v1", "kind": "ClusterExternalSecret",
                "metadata": {"name": "a"},
                "spec": {"namespaces": [namespace(number)],
                    "externalSecretSpec": {"data": [{"secretKey": format!("k{number}")}]}}})
        };
        check((0..300).map(creator).chain([user("a/k299")])).checks()
    };
    assert_eq!(checks(|number| format!("team-{number}")), ["secret-missing"]);
    assert_eq!(checks(|_| "shop".to_owned()), [""; 0]);
}

/// A Job whose account has a Role, beside a Pod that reads the Secret `made`.
struct Creator {
    hook: Option<&'static str>,
    container: Value,
    rule: Value,
    script: &'static str,
    role_namespace: &'static str,
}

#[derive(Debug, PartialEq)]
enum Made {
    Surely,
    WithANote,
    No,
}

impl Creator {
    fn running(container: Value) -> Self {
        let rule = json!({"verbs": ["create"]});
        Creator { hook: None, container, rule, script: "", role_namespace: "shop" }
    }

    fn hook(hook: &'static str, container: Value) -> Self {
        Creator { hook: Some(hook), ..Creator::running(container) }
    }

    fn objects(mut self) -> [Value; 4] {
        self.container["image"] = "registry.k8s.io/job".into();
        (self.rule["apiGroups"], self.rule["resources"]) = (json!([""]), json!(["secrets"]));
        let (rbac, metadata) = (
            "rbac.authorization.k8s.io/v1",
            json!({"name": "r", "namespace": self.role_namespace}),
        );
        [
            json!({"apiVersion": "batch/v1", "kind": "Job",
                "metadata": {"name": "job", "annotations": {"helm.sh/hook": self.hook}},
                "spec": {"template": {"spec": {"containers": [self.container],
                    "volumes": [{"name": "v", "configMap": {"name": "script"}}]}}}}),
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "script"},
                "data": {"run.sh": self.script}}),
            json!({"apiVersion": rbac, "kind": "Role", "metadata": metadata, "rules": [self.rule]}),
            json!({"apiVersion": rbac, "kind": "RoleBinding", "metadata": metadata,
                "roleRef": {"kind": "Role", "name": "r"},
                "subjects": [{"kind": "ServiceAccount", "name": "default", "namespace": "shop"}]}),
        ]
    }

    fn made(self) -> Made {
        let run = check(self.objects().into_iter().chain([user("made/key")]));
        match (run.checks().is_empty(), run.json()["notes"].to_string().contains("shop/made")) {
            (true, false) => Made::Surely,
            (true, true) => Made::WithANote,
            (false, _) => Made::No,
        }
    }
}

fn args(arguments: &str) -> Value {
    json!({"args": arguments.split(' ').collect::<Vec<_>>()})
}

#[test]
fn a_workload_that_may_create_secrets_makes_those_that_it_names() {
    let variable = |name: &str| json!({"env": [{"name": name, "value": "made"}]});
    let with_rule = |rule: Value| Creator { rule, ..Creator::running(args("--secret=made")) };
    let with_script = |script| Creator { script, ..Creator::running(json!({})) };
    let needs_it = json!({"args": ["made"], "envFrom": [{"secretRef": {"name": "made"}}]});
    let may_use_it =
        json!({"args": ["made"], "envFrom": [{"secretRef": {"name": "made", "optional": true}}]});
    let cases = [
        (Creator::running(args("--secret-name=made")), Made::Surely),
        (Creator::running(args("--out made")), Made::Surely),
        (Creator::running(variable("TLS_SECRET")), Made::Surely),
        (Creator::running(may_use_it), Made::Surely),
        (with_script("kubectl create secret generic \"made\" --from-file=key"), Made::Surely),
        (with_script("curl https://kubernetes/api/v1/namespaces/shop/secrets/made"), Made::Surely),
        (with_rule(json!({"verbs": ["*"]})), Made::Surely),
        (
            Creator {
                rule: json!({"verbs": ["create"], "resourceNames": ["made"]}),
                ..with_script("")
            },
            Made::Surely,
        ),
        (Creator::running(json!({})), Made::No),
        (Creator::running(args("--secret-name=made-too")), Made::No),
        (Creator::running(args("--host=made,made.shop.svc")), Made::No),
        (Creator::running(args("--secret-namespace=made")), Made::No),
        (Creator::running(variable("APP")), Made::No),
        (Creator::running(needs_it), Made::No),
        (with_script("curl http://made:9000/"), Made::No),
        (with_rule(json!({"verbs": ["get", "update"]})), Made::No),
        (Creator { role_namespace: "other", ..Creator::running(args("made")) }, Made::No),
        (Creator::hook("pre-delete", args("made")), Made::No),
    ];
    for (number, (creator, made)) in cases.into_iter().enumerate() {
        assert_eq!(creator.made(), made, "case {number}");
    }
}

#[test]
fn an_install_hook_that_names_no_secret_may_make_any_that_it_does_not_need() {
    let hook = |container| Creator::hook("pre-install,pre-upgrade", container);
    assert_eq!(hook(args("certgen --secrets-format=compact")).made(), Made::WithANote);
    assert_eq!(hook(args("create secret tls $NAME")).made(), Made::WithANote);
    assert_eq!(hook(args("--secret-name other")).made(), Made::No);
    assert_eq!(hook(args("kubectl create secret tls other")).made(), Made::No);
    assert_eq!(hook(json!({"envFrom": [{"secretRef": {"name": "made"}}]})).made(), Made::No);
    assert_eq!(Creator::hook("test", json!({})).made(), Made::No);

    let beside = |creator: Creator, usages: &[&str]| {
        check(creator.objects().into_iter().chain(usages.iter().map(|usage| user(usage)))).checks()
    };
    assert_eq!(beside(hook(args("other")), &["made/key", "other/key"]), ["secret-missing"]);
    assert_eq!(beside(hook(json!({})), &["regcred"]), ["pull-secret-missing"]);
}

#[test]
fn a_blank_secret_is_filled_by_a_workload_that_may_change_it_and_names_it() {
    let checks = |verb: &str, data: Value| {
        let creator = Creator { rule: json!({"verbs": [verb]}), ..Creator::running(args("made")) };
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "made"}, "stringData": data});
        check(creator.objects().into_iter().chain([secret, user("made/key")])).checks()
    };
    assert_eq!(checks("patch", json!({})), [""; 0]);
    assert_eq!(checks("get", json!({})), ["secret-key-missing"]);
    assert_eq!(checks("patch", json!({"other": "x"})), ["secret-key-missing"]);
}
