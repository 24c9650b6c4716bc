//! Kustomizations: which are built, where their findings point, and whose Secrets count for which build.

use std::{env, fs, os::unix::fs::symlink};

use serde_json::json;

use crate::{
    PRIVATE, REGCRED, deployment, finish,
    folders::{check_in, folder},
    pod, podcreds, pulling,
};

pub const NEEDS_DB: &str =
    "containers: [{name: app, image: nginx, envFrom: [{secretRef: {name: db}}]}]";
pub const DB: &str = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {a: b}}";

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn each_overlay_is_judged_as_it_is_built_and_findings_point_at_sources() {
    let app =
        deployment("imagePullSecrets: [{name: regcred}], containers: [{name: app, image: APP}]");
    let overlay = |host: &str| {
        format!(
            "{{namespace: shop, namePrefix: my-, resources: [../base, regcred.yaml], images: [{{name: APP, newName: {host}/app}}]}}"
        )
    };
    let repository = folder(&[
        ("base/kustomization.yaml", "resources: [app.yaml]"),
        ("base/app.yaml", &format!("{DB}\n{app}")),
        ("dev/kustomization.yaml", &overlay("registry.example.com")),
        ("dev/regcred.yaml", REGCRED),
        ("my prod/kustomization.yml", &overlay("prod.example.com")),
        ("my prod/regcred.yaml", REGCRED),
    ]);
    let run = check_in(&repository, &["."]);
    let warned = "Deployment shop/my-web: warned pull-secret-unmatched";
    assert_eq!(run.verdicts(), ["Deployment shop/my-web: accepted", warned]);
    let object = &run.json()["objects"][1];
    assert_eq!(
        json!([object["file"], object["line"], object["build"]]),
        json!(["base/app.yaml", 3, "my prod"])
    );
    let text = finish(podcreds().current_dir(&repository).args(["check", "."]), "").out;
    assert!(text.starts_with("base/app.yaml:3 (in my prod): Deployment"), "{text}");

    for named in ["my prod", "my prod/kustomization.yml"] {
        assert_eq!(check_in(&repository, &[named]).verdicts(), [warned]);
    }
    assert_eq!(check_in(&repository, &[".", "base"]).verdicts().len(), 3);
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn builds_share_their_secrets_unless_they_hold_the_same_workload() {
    let generator =
        "secretGenerator: [{name: db, literals: [a=b], options: {disableNameSuffixHash: true}}]";
    let repository = folder(&[
        ("base/kustomization.yaml", "resources: [app.yaml]"),
        ("base/app.yaml", &deployment(NEEDS_DB)),
        ("dev/kustomization.yaml", &format!("{{resources: [../base], {generator}}}")),
        ("prod/kustomization.yaml", "resources: [../base]"),
        ("secrets/kustomization.yaml", generator),
    ]);
    let accepted = "Deployment default/web: accepted";
    assert_eq!(check_in(&repository, &["."]).verdicts(), [accepted, accepted]);
    let run = check_in(&repository, &[".", "--exclude", "secrets"]);
    assert_eq!(run.verdicts(), [accepted, "Deployment default/web: warned secret-missing"]);
    assert!(run.findings()[0]["hint"].as_str().unwrap().starts_with("dev has it, but"));
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn neighbours_that_differ_leave_a_secrets_keys_open() {
    let reads_b = "containers: [{name: app, image: nginx, env: [{name: B, valueFrom: {secretKeyRef: {name: db, key: b}}}]}]";
    let repository = folder(&[
        ("app.yaml", &deployment(reads_b)),
        ("one/kustomization.yaml", "resources: [db.yaml]"),
        ("one/db.yaml", &DB.replace("a: b", "b: b")),
        ("two/kustomization.yaml", "resources: [db.yaml]"),
        ("two/db.yaml", DB),
    ]);
    assert_eq!(check_in(&repository, &["."]).checks(), [""; 0]);
    assert_eq!(check_in(&repository, &["app.yaml", "two"]).checks(), ["secret-key-missing"]);
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_component_is_never_built_and_an_unlisted_file_is_not_applied() {
    let component =
        "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [pod.yaml]}";
    let repository = folder(&[
        ("app/kustomization.yaml", "resources: [app.yaml]"),
        ("app/app.yaml", &deployment(NEEDS_DB)),
        ("app/db.yaml", DB),
        ("app/old/patch.yaml", &deployment("containers: [{name: app, image: BAD}]")),
        ("extra/kustomization.yaml", component),
        ("extra/pod.yaml", &pod(&pulling(&["absent"]))),
    ]);
    let run = check_in(&repository, &["."]);
    assert_eq!(run.verdicts(), ["Deployment default/web: rejected secret-missing"]);
    assert_eq!(
        run.findings()[0]["hint"],
        "Secret \"db\" at ./app/db.yaml:1 is not applied: no kustomization lists that file."
    );
    assert_eq!(run.notes().len(), 2);
    assert_eq!(check_in(&repository, &["extra"]).code, 2);
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_variable_in_a_builds_output_is_unknown() {
    let checks = |spec: &str, other: &str| {
        let repository = folder(&[
            ("kustomization.yaml", "resources: [a.yaml]"),
            ("a.yaml", &format!("{other}\n{}", pod(spec))),
        ]);
        let run = check_in(&repository, &["."]);
        assert_eq!(run.err, "", "{spec}");
        run.checks()
    };
    let reads = |name: &str, key: &str| {
        format!(
            "containers: [{{name: a, image: nginx, env: [{{name: A, valueFrom: {{secretKeyRef: {{name: '{name}', key: '{key}'}}}}}}]}}]"
        )
    };
    let with_image = |image: &str| {
        format!(
            "imagePullSecrets: [{{name: regcred}}], containers: [{{name: a, image: '{image}'}}]"
        )
    };
    for (spec, other) in [
        (with_image("${REGISTRY}/app:1"), REGCRED),
        (with_image("registry.example.com:${PORT}/app:1"), REGCRED),
        (with_image("registry.example.com/app:${TAG:=1}"), REGCRED),
        (
            with_image("registry.example.com/app"),
            &REGCRED.replace("cHVsbGVyOnMzY3JldA==", "${AUTH}"),
        ),
        (pulling(&["'${LOGIN}'"]), ""),
        (format!("serviceAccountName: '${{APP}}', {PRIVATE}"), ""),
        (reads("${APP}-db", "a"), ""),
        (reads("db", "${KEY}"), DB),
        (reads("db", "a"), &DB.replace("stringData: {a: b}", "data: {a: '${A}'}")),
        (reads("shop-db", "a"), &DB.replace("name: db", "name: '${APP}-db'")),
        (reads("db", "a"), &DB.replace("name: db", "name: db, namespace: '${NS}'")),
        (format!("automountServiceAccountToken: '${{MOUNT}}', {PRIVATE}"), &deployment(PRIVATE)),
    ] {
        assert_eq!(checks(&spec, other), [""; 0], "{spec}");
    }
    let in_any = |secret: &str| {
        deployment(&reads(secret, "a")).replace("name: web", "name: web, namespace: '${NS}'")
    };
    assert_eq!(checks(PRIVATE, &format!("{DB}\n{}", in_any("db"))), [""; 0]);
    assert_eq!(checks(PRIVATE, &in_any("absent")), ["secret-missing"]);
    assert_eq!(
        checks(&with_image("other.example.com/app:${TAG}"), REGCRED),
        ["pull-secret-unmatched"]
    );
    assert_eq!(checks(&reads("db", "b"), &DB.replace("a: b", "a: '${A}'")), ["secret-key-missing"]);
    assert_eq!(
        checks(&reads("shop-tls", "a"), &DB.replace("name: db", "name: '${APP}-db'")),
        ["secret-missing"]
    );
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_build_that_fails_is_an_error_that_quotes_no_value() {
    let bomb: String = (1..12)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10)))
        .collect();
    for (kustomization, file, words) in [
        ("secretGenerator: [{name: a, literals: [a=hunter2, hunter2]}]", "", "is not KEY=VALUE"),
        ("secretGenerator: [{name: a, literals: [a=hunter2, a=hunter2]}]", "", "a key twice"),
        (
            "secretGenerator: [{name: a, files: [a=hunter2]}]",
            "",
            "the file that it names for \"a\"",
        ),
        (
            "secretGenerator: [{name: a, behavior: merge, literals: [a=hunter2]}]",
            "",
            "is not shown",
        ),
        ("resources: [absent.yaml]", "", "it names \"absent.yaml\", which does not exist"),
        ("resources: [a.yaml]", "a: [hunter2\n", "app/a.yaml:1: not valid YAML"),
        ("resources: [a.yaml]", &format!("a0: &a0 {}\n{bomb}", "x".repeat(100)), "aliases expand"),
        ("resources: [.]", "", "it includes itself"),
        ("resourses: [a.yaml]", "", "an unknown field"),
    ] {
        let repository = folder(&[
            ("app/kustomization.yaml", kustomization),
            ("app/a.yaml", file),
            ("pod.yaml", &pod(PRIVATE)),
        ]);
        let run = check_in(&repository, &["."]);
        assert!(run.code == 2 && run.err.contains(words), "{kustomization}: {}", run.err);
        assert!(!format!("{}{}", run.out, run.err).contains("hunter2"), "{}", run.err);
        assert_eq!(run.verdicts(), ["Pod default/web: accepted"]);
    }
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_build_may_load_any_file_of_the_repository_and_no_other() {
    let home = folder(&[
        ("repository/.git/HEAD", ""),
        ("repository/common/pod.yaml", &pod(PRIVATE)),
        ("repository/app/kustomization.yaml", ""),
        ("outside.yaml", &pod(PRIVATE)),
    ]);
    symlink("../../outside.yaml", home.path().join("repository/app/link.yaml")).unwrap();
    for (path, code) in [("../common/pod.yaml", 0), ("../../outside.yaml", 2), ("link.yaml", 2)] {
        fs::write(
            home.path().join("repository/app/kustomization.yaml"),
            format!("resources: [{path}]"),
        )
        .unwrap();
        let run = check_in(&home, &["repository/app/kustomization.yaml"]);
        assert_eq!(
            (run.code, run.err.contains("outside the repository")),
            (code, code == 2),
            "{}",
            run.err
        );
    }
}

#[test]
#[ignore = "needs kubectl: make tool-tests"]
fn kubectl_builds_where_there_is_no_kustomize() {
    let repository = folder(&[
        ("kustomization.yaml", "{namespace: shop, resources: [a.yaml]}"),
        ("a.yaml", &pod(PRIVATE)),
    ]);
    let path = env::var_os("PATH").unwrap();
    let kubectl = env::split_paths(&path).map(|one| one.join("kubectl")).find(|one| one.exists());
    let tools = tempfile::tempdir().unwrap();
    symlink(kubectl.unwrap(), tools.path().join("kubectl")).unwrap();
    let run = finish(
        podcreds()
            .current_dir(&repository)
            .env("PATH", tools.path())
            .args(["check", "-ojson", "."]),
        "",
    );
    assert_eq!(run.verdicts(), ["Pod shop/web: accepted"]);
}

#[test]
fn without_either_program_a_kustomization_is_not_checked_but_its_secrets_count() {
    let repository = folder(&[
        ("-db/kustomization.yaml", "{namespace: shop, resources: [db.yaml]}"),
        ("-db/db.yaml", DB),
        ("app.yaml", &deployment(NEEDS_DB)),
    ]);
    let check = |path| {
        finish(
            podcreds()
                .current_dir(&repository)
                .env("PATH", "")
                .args(["check", "-ojson", "-nshop", path]),
            "",
        )
    };
    let run = check(".");
    assert_eq!((run.code, run.verdicts()), (0, vec!["Deployment shop/web: accepted".to_owned()]));
    assert_eq!(run.json()["summary"]["notChecked"], json!({"kustomization": 1}));
    let note = &run.notes()[0];
    assert!(
        note.contains("neither kustomize nor kubectl")
            && note.ends_with("build ./-db | podcreds check -"),
        "{note}"
    );
    assert_eq!(check("./-db").code, 2);
}
