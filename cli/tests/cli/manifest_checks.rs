//! The checks that only `podcreds` has.

use serde_json::{Value, json};

use crate::{PRIVATE, REGCRED, check, check_with, deployment, pod, pulling, run};

/// The path of each misplaced field, and its message.
fn misplaced(input: &str) -> Vec<(String, String)> {
    let findings =
        check(input).findings().into_iter().filter(|one| one["check"] == "field-misplaced");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    findings.map(|one| (text(&one["subject"]["name"]), text(&one["message"]))).collect()
}

#[track_caller]
fn assert_misplaced(input: &str, wrong: &str, right: &str) {
    let [(path, message)] = &misplaced(input)[..] else {
        panic!("{input}: {:?}", misplaced(input))
    };
    assert!(path == wrong && message.contains(right), "{path}: {message}");
}

#[test]
fn a_misplaced_field_of_a_pod_gets_its_right_path() {
    for (spec, wrong, right) in [
        ("imagePullSecret: a", "imagePullSecret", "imagePullSecrets"),
        ("serviceaccountname: a", "serviceaccountname", "serviceAccountName"),
        (
            "securityContext: {automountServiceAccountToken: false}",
            "securityContext.automountServiceAccountToken",
            "automountServiceAccountToken",
        ),
        (
            "imagePullSecrets: [{secretName: a}]",
            "imagePullSecrets[0].secretName",
            "imagePullSecrets[0].name",
        ),
        (
            "volumes: [{name: v, secret: {name: a}}]",
            "volumes[0].secret.name",
            "volumes[0].secret.secretName",
        ),
        (
            "volumes: [{name: v, secret: , secretName: a}]",
            "volumes[0].secretName",
            "volumes[0].secret.secretName",
        ),
        (
            "volumes: [{name: v, secret: {secretName: a}, defaultMode: 256}]",
            "volumes[0].defaultMode",
            "volumes[0].secret.defaultMode",
        ),
        (
            "volumes: [{name: v, projected: {sources: [{secret: {secretName: a}}]}}]",
            "volumes[0].projected.sources[0].secret.secretName",
            "volumes[0].projected.sources[0].secret.name",
        ),
        ("envFrom: [{secretRef: {name: a}}]", "envFrom", "containers[].envFrom"),
        (
            "initContainers: [{image: a, serviceAccountName: a}]",
            "initContainers[0].serviceAccountName",
            "serviceAccountName",
        ),
        (
            "initContainers: [{image: a, env: [{name: A, secretKeyRef: {name: a}}]}]",
            "initContainers[0].env[0].secretKeyRef",
            "initContainers[0].env[0].valueFrom.secretKeyRef",
        ),
        (
            "initContainers: [{image: a, env: [{valueFrom: {secretKeyRef: {name: a}, optional: true}}]}]",
            "initContainers[0].env[0].valueFrom.optional",
            "initContainers[0].env[0].valueFrom.secretKeyRef.optional",
        ),
        (
            "initContainers: [{image: a, envFrom: [{secretKeyRef: {name: a}}]}]",
            "initContainers[0].envFrom[0].secretKeyRef",
            "initContainers[0].env[].valueFrom.secretKeyRef",
        ),
    ] {
        let spec = format!("{spec}, {PRIVATE}");
        assert_misplaced(&pod(&spec), &format!("spec.{wrong}"), &format!(" spec.{right}."));
        let [wrong, right] = [wrong, right].map(|path| format!("spec.template.spec.{path}"));
        assert_misplaced(&deployment(&spec), &wrong, &format!(" {right}."));
    }
}

#[test]
fn a_field_may_be_misplaced_outside_the_pod() {
    let above = deployment(PRIVATE) + "  imagePullSecrets: [{name: a}]\n";
    assert_misplaced(&above, "spec.imagePullSecrets", "spec.template.spec.imagePullSecrets");
    let rollout = above.replace("apps/v1", "argoproj.io/v1alpha1").replace("Deployment", "Rollout");
    let rollout = rollout + "  strategy: {serviceAccountName: a}\n";
    assert_misplaced(&rollout, "spec.imagePullSecrets", "spec.template.spec.imagePullSecrets");
    let account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, imagePullSecrets: [{name: b}]}}";
    assert_misplaced(account, "metadata.imagePullSecrets", "at the top");
    assert_eq!(check(account).verdicts(), ["ServiceAccount default/a: warned field-misplaced"]);
    assert_misplaced(
        &REGCRED.replace("type:", "  type:").replace(" {name: regcred}", "\n  name: a"),
        "metadata.type",
        "at the top",
    );
    assert_misplaced(&REGCRED.replace("stringData", "stringdata"), "stringdata", "stringData");
}

#[test]
fn fields_that_are_right_or_empty_are_left_alone() {
    for spec in [
        "serviceAccount: a, serviceAccountName: a, automountServiceAccountToken: true",
        "nodeSelector: {serviceAccount: a}",
        "env: [{name: A, value: b}]",
        "securityContext: {imagePullSecrets: []}",
        "volumes: [{name: v, azureFile: {secretName: a}}, {name: w, rbd: {secretRef: {name: a}}}]",
        "volumes: [{name: v, csi: {driver: d, volumeAttributes: {serviceAccountName: a}}}]",
    ] {
        assert_eq!(misplaced(&deployment(&format!("{spec}, {PRIVATE}"))), [], "{spec}");
    }
}

#[test]
fn the_settings_give_these_checks_their_actions() {
    let input = pod(&format!("imagePullSecret: a, {PRIVATE}"));
    let verdict = |settings: &str| check_with(settings, &input).verdicts().remove(0);
    assert_eq!(
        verdict("checks: {field-misplaced: reject}"),
        "Pod default/web: rejected field-misplaced"
    );
    assert_eq!(
        verdict("{checks: {field-misplaced: reject}, warnOnly: true}"),
        "Pod default/web: warned field-misplaced"
    );
    assert_eq!(
        verdict("overrides: [{match: {namespaces: [default]}, checks: {field-misplaced: ignore}}]"),
        "Pod default/web: accepted"
    );
}

fn annotated(api_version: &str, kind: &str, name: &str, hook: (&str, i32), spec: Value) -> String {
    let (key, weight) = match hook.0 {
        "" => ("none", "none-either"),
        "PreSync" => ("argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"),
        _ => ("helm.sh/hook", "helm.sh/hook-weight"),
    };
    let metadata = json!({"name": name, "annotations": {key: hook.0, weight: hook.1.to_string()}});
    let mut object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
    if !spec.is_null() {
        object["spec"] = spec;
    }
    format!("---\n{object}\n")
}

/// A Job named `job` that needs the Secret.
fn job(hook: (&str, i32), secret: &str) -> String {
    let container =
        json!({"name": "c", "image": "nginx", "envFrom": [{"secretRef": {"name": secret}}]});
    annotated(
        "batch/v1",
        "Job",
        "job",
        hook,
        json!({"template": {"spec": {"containers": [container]}}}),
    )
}

#[test]
fn a_hook_must_come_after_what_it_needs() {
    const PRE: &str = "pre-install,pre-upgrade";
    for (user, name, secret, is_late) in [
        ((PRE, 0), "a", ("", 0), true),
        ((PRE, 0), "a", ("pre-upgrade", -1), true),
        ((PRE, 0), "a", (PRE, 1), true),
        ((PRE, 0), "z", (PRE, 0), true),
        ((PRE, 0), "a", (PRE, 0), false),
        ((PRE, 0), "job", (PRE, 0), false),
        ((PRE, 0), "z", ("post-delete, pre-install", -1), false),
        (("post-install", 0), "a", ("", 0), false),
        (("pre-upgrade", 0), "a", ("", 0), false),
        (("PreSync", 0), "a", ("", 0), true),
        (("PreSync", 0), "z", ("PreSync", 0), false),
    ] {
        let input = job(user, name) + &annotated("v1", "Secret", name, secret, Value::Null);
        let expected: &[&str] = if is_late { &["hook-order"] } else { &[] };
        assert_eq!(check(&input).checks(), expected, "{input}");
    }
}

#[test]
fn what_a_hook_needs_must_not_be_deleted_before_it_runs() {
    const KEPT: &str = "helm.sh/resource-policy: keep";
    const HELM: &str = "helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-weight: '-1', helm.sh/hook-delete-policy: hook-succeeded";
    const ARGO_CD: &str =
        "argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookSucceeded";
    for (user, secret, is_gone) in [
        ("post-delete", "", true),
        ("post-delete", KEPT, false),
        ("post-delete", "helm.sh/hook: pre-install", false),
        ("post-delete", "helm.sh/hook: post-delete, helm.sh/hook-weight: '1'", true),
        ("pre-delete", "helm.sh/hook: post-delete", true),
        ("pre-upgrade", HELM, false),
        ("post-install", HELM, true),
        ("", HELM, true),
        ("", ARGO_CD, false),
    ] {
        let secret = format!(
            "---\n{{apiVersion: v1, kind: Secret, metadata: {{name: db, annotations: {{{secret}}}}}}}"
        );
        let input = job((user, 0), "db") + &secret;
        assert_eq!(check(&input).checks() == ["hook-order"], is_gone, "{input}");
    }
}

#[test]
fn hook_order_knows_creators_accounts_pull_secrets_and_other_charts() {
    let (user, secret) =
        (job(("pre-install", 0), "db"), |hook| annotated("v1", "Secret", "db", hook, Value::Null));
    let creator = annotated("external-secrets.io/v1", "ExternalSecret", "db", ("", 0), Value::Null);
    assert!(check(user.clone() + &creator).out.contains("Make ExternalSecret"));
    assert_eq!(
        check(user.clone() + &secret(("pre-install", -1)) + &secret(("", 0))).checks(),
        [""; 0]
    );
    assert_eq!(
        run(&["check", "-ojson", "--assume", "db", "-"], user.clone() + &creator).checks(),
        [""; 0]
    );
    let from = |chart: &str, text: &str| {
        text.replace("---\n", &format!("---\n# Source: {chart}/a.yaml\n"))
    };
    assert_eq!(check(from("app", &user) + &creator).checks(), [""; 0]);
    assert_eq!(check(from("app", &user) + &from("db", &creator)).checks(), [""; 0]);
    assert_eq!(
        check(from("app", &user) + &from("app/charts/db", &creator)).checks(),
        ["hook-order"]
    );

    let hook =
        |spec: &str| pod(spec).replace("web}", "web, annotations: {helm.sh/hook: pre-install}}");
    let account = annotated("v1", "ServiceAccount", "robot", ("", 0), Value::Null);
    assert_eq!(
        check(hook(&format!("serviceAccountName: robot, {PRIVATE}")) + &account).checks(),
        ["hook-order"]
    );
    let puller = REGCRED.to_owned() + &hook(&pulling(&["regcred"]));
    assert_eq!(check(&puller).checks(), ["hook-order"]);
    assert_eq!(check_with("images: {public: ['*']}", &puller).checks(), [""; 0]);
}

#[test]
fn a_token_is_unused_if_no_binding_names_its_account() {
    let checks = |spec: &str, subject: &str| {
        let binding = format!(
            "---\n{{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, subjects: [{subject}]}}"
        );
        let settings =
            "{checks: {token-unused: warn}, tokens: {required: [{images: [docker.io/*]}]}}";
        check_with(settings, &(deployment(spec) + &binding)).checks()
    };
    assert_eq!(check(deployment(PRIVATE)).checks(), [""; 0]);
    assert_eq!(
        checks(PRIVATE, "{kind: ServiceAccount, name: default, namespace: other}"),
        ["token-unused"]
    );
    assert_eq!(checks(&format!("automountServiceAccountToken: false, {PRIVATE}"), ""), [""; 0]);
    assert_eq!(checks("containers: [{name: c, image: operator}]", ""), [""; 0]);
    for subject in [
        "{kind: ServiceAccount, name: default}",
        "{kind: User, name: 'system:serviceaccount:default:default'}",
        "{kind: Group, name: 'system:serviceaccounts:default'}",
    ] {
        assert_eq!(checks(PRIVATE, subject), [""; 0], "{subject}");
    }
}
