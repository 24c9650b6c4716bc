//! What only the whole input shows. tests/inputs has a plain case of each, and these are the edges.

use serde_json::json;

use crate::{
    PRIVATE, REGCRED, Run, check, check_with, deployment, kustomize::DB, pod, pulling, run,
};

const NONE: [&str; 0] = [];

fn object(head: &str, name: &str, rest: &str) -> String {
    let (api_version, kind) = head.split_once(' ').unwrap();
    format!(
        "---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}\n"
    )
}

fn in_shop(input: &str, flags: &[&str]) -> Run {
    run(&[&["check", "-nshop", "-ojson", "-"], flags].concat(), input)
}

fn bound(account: &str, subject: &str, rules: &str) -> String {
    let group = "rbac.authorization.k8s.io/v1";
    let binding = format!(
        "roleRef: {{kind: Role, name: r}}, subjects: [{{kind: ServiceAccount, {subject}}}]"
    );
    object("v1 ServiceAccount", account, "")
        + &object(&format!("{group} Role"), "r", &format!("rules: [{rules}]"))
        + &object(&format!("{group} RoleBinding"), "r", &binding)
}

#[test]
fn a_secret_that_cannot_be_read_is_of_the_namespace_where_siblings_pull_with_it() {
    let checks = |siblings: &[&str], image: &str| {
        let containers: Vec<_> = siblings.iter().map(|image| json!({"image": image})).collect();
        let sibling = deployment(&format!(
            "imagePullSecrets: [{{name: sealed}}], containers: {}",
            json!(containers)
        ));
        in_shop(
            &(sibling + &pod(&format!("containers: [{{image: {image}}}]"))),
            &["--assume", "sealed"],
        )
        .checks()
    };
    for (siblings, image, fires) in [
        (&["r.example.com/a/a"][..], "r.example.com/b/b", true),
        (&["ghcr.io/acme/a", "busybox", "registry.k8s.io/pause"], "ghcr.io/acme/b", true),
        (&["ghcr.io/acme/a"], "ghcr.io/other/a", false),
        (&["r.example.com/a", "quay.io/other/proxy"], "quay.io/other/proxy", false),
        (&["busybox"], "busybox", false),
    ] {
        assert_eq!(
            checks(siblings, image) == ["pull-secret-unattached"],
            fires,
            "{siblings:?} {image}"
        );
    }
}

#[test]
fn credentials_of_the_namespace_is_only_a_hint_where_another_finding_says_why() {
    let run = check(REGCRED.to_owned() + &pod(&pulling(&["absent"])));
    assert_eq!(run.checks(), ["pull-secret-missing"]);
    assert!(run.findings()[0]["hint"].as_str().unwrap().contains("Secret \"regcred\" has them"));
    let plain = REGCRED.to_owned() + &pod(PRIVATE);
    assert_eq!(check_with("images: {public: [registry.example.com/*]}", &plain).checks(), NONE);
    assert_eq!(
        check(plain.replace("name: regcred", "name: regcred, namespace: other")).checks(),
        NONE
    );
}

#[test]
fn a_binding_is_meant_for_an_account_only_if_it_misses_every_other() {
    let app = deployment(&format!("serviceAccountName: watcher, {PRIVATE}"));
    let input = |subject: &str| bound("watcher", subject, "{verbs: [get]}") + &app;
    for (subject, fires) in [
        ("name: watcher-sa", true),
        ("name: wacther", true),
        ("name: watcher, namespace: other", true),
        ("name: watcher-sa, namespace: other", false),
        ("name: deployer", false),
    ] {
        assert_eq!(
            in_shop(&input(subject), &[]).checks() == ["service-account-unbound"],
            fires,
            "{subject}"
        );
    }
    assert_eq!(
        in_shop(&(input("name: watcher-sa") + &object("v1 ServiceAccount", "watcher-sa", "")), &[])
            .checks(),
        NONE
    );
    // With no namespace given, the workload may be applied where the binding says.
    assert_eq!(check(input("name: watcher, namespace: other")).checks(), NONE);
}

#[test]
fn rights_show_a_need_for_a_token_unless_something_else_explains_them() {
    let without = deployment(&format!(
        "serviceAccountName: a, automountServiceAccountToken: false, {PRIVATE}"
    ));
    let input = bound("a", "name: a", "{verbs: [get]}") + &without;
    assert_eq!(check(&input).checks(), ["token-likely-needed"]);
    assert_eq!(check_with("tokens: {forbidden: [{serviceAccounts: [a]}]}", &input).checks(), NONE);
    for other in [
        pod(&format!("serviceAccountName: a, {PRIVATE}")),
        object("monitoring.coreos.com/v1 Prometheus", "p", "spec: {serviceAccountName: a}"),
    ] {
        assert_eq!(check(input.clone() + &other).checks(), NONE, "{other}");
    }
    for rules in ["", "{verbs: [use]}"] {
        assert_eq!(check(bound("a", "name: a", rules) + &without).checks(), NONE);
    }
}

#[test]
fn another_kind_is_reported_only_with_evidence() {
    let ingress =
        object("networking.k8s.io/v1 Ingress", "web", "spec: {tls: [{secretName: db-tls}]}");
    let alone = in_shop(&ingress, &[]);
    assert_eq!(
        (alone.code, alone.checks().len(), &alone.json()["summary"]["checkedInPart"]),
        (0, 0, &json!({"Ingress": 1}))
    );
    let (like, elsewhere) = (
        format!("{DB}\n{ingress}"),
        DB.replace("db}", "db-tls, namespace: other}") + "\n" + &ingress,
    );
    for input in [&like, &elsewhere] {
        assert_eq!(in_shop(input, &[]).verdicts(), ["Ingress shop/web: warned secret-missing"]);
        assert_eq!(in_shop(input, &["--assume", "db-tls"]).checks(), NONE);
    }
    assert_eq!(in_shop(&(like.clone() + &pod(crate::kustomize::NEEDS_DB)), &[]).checks(), NONE);
    assert_eq!(check(&elsewhere).checks(), NONE);
    let verdict =
        |more| check_with(&format!("{{checks: {{secret-missing: reject}}, {more}}}"), &like).code;
    assert_eq!((verdict(""), verdict("lateSecrets: [db-tls]")), (1, 0));
}

#[test]
fn an_unknown_kind_is_judged_by_each_whole_template_and_no_other() {
    let template =
        |image: &str| format!("{{spec: {{containers: [{{name: a, image: '{image}'}}]}}}}");
    let ray = |rest: String| {
        check(object("ray.io/v1 RayCluster", "web", &format!("spec: {{{rest}}}")) + &pod(PRIVATE))
    };
    let both = ray(format!(
        "head: {{template: {}}}, workers: [{{template: {}}}]",
        template("nginx"),
        template("BAD")
    ));
    assert_eq!(
        both.verdicts()[..2],
        ["RayCluster default/web: accepted", "RayCluster default/web: rejected image-invalid"]
    );
    for other in [
        template("{{ image }}"),
        template("$(params.image)"),
        template("BAD").replace("{spec", "{apiVersion: v1, kind: Pod, spec"),
        template("nginx").replace("name: a", "name: a, env: 1"),
    ] {
        let run = ray(format!("template: {other}"));
        assert_eq!(
            (run.code, &run.json()["summary"]["notChecked"]),
            (0, &json!({"RayCluster": 1})),
            "{other}"
        );
    }
}

#[test]
fn a_kind_that_only_bears_its_applications_name_is_not_trusted() {
    let needs = pod(crate::kustomize::NEEDS_DB);
    assert_eq!(check(object("example.com/v1 Grant", "db", "") + &needs).checks(), NONE);
    for head in
        ["v1 Service", "monitoring.coreos.com/v1 PrometheusRule", "postgresql.cnpg.io/v1 Cluster"]
    {
        assert_eq!(check(object(head, "db", "") + &needs).checks(), ["secret-missing"], "{head}");
    }
}

#[test]
fn assume_silences_whatever_is_said_of_a_secret() {
    let input = DB.replace("stringData", "stringdata") + "\n" + &pod(&pulling(&["db"]));
    assert_eq!(in_shop(&input, &[]).checks(), ["pull-secret-unusable", "field-misplaced"]);
    assert_eq!(in_shop(&input, &["--assume", "db"]).checks(), NONE);
}

#[test]
fn a_null_value_is_a_key_only_in_helms_output() {
    let reads = pod(
        "containers: [{image: nginx, env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: c}}}]}]",
    );
    let secret = DB.replace("a: b", "a: b, c: null") + "\n";
    assert_eq!(check(secret.clone() + &reads).checks(), ["secret-key-missing"]);
    assert_eq!(
        check(format!("---\n# Source: shop/templates/db.yaml\n{secret}{reads}")).checks(),
        NONE
    );
}

#[test]
fn any_object_of_openshift_shows_that_pods_get_a_group() {
    let input = DB.to_owned()
        + "\n"
        + &deployment(
            "securityContext: {runAsUser: 1000}, volumes: [{name: v, secret: {secretName: db, defaultMode: 256}}], \
         containers: [{name: a, image: nginx, volumeMounts: [{name: v, mountPath: /db}]}]",
        );
    assert_eq!(check(&input).checks(), ["secret-file-unreadable"]);
    assert_eq!(check(input + &object("route.openshift.io/v1 Route", "web", "")).checks(), NONE);
}

#[test]
fn in_text_one_absent_secret_is_one_entry() {
    let users: String =
        (1..=8).map(|n| pod(&pulling(&["regcred"])).replace("web", &format!("web-{n}"))).collect();
    let (short, long) = (run(&["check", "-"], &users), run(&["check", "-v", "-"], &users));
    let lines: Vec<&str> = short.out.lines().collect();
    assert_eq!(
        lines[..2],
        [
            "Secret default/regcred: absent, and has 8 users",
            "  warn    [pull-secret-missing] stdin:2: Pod default/web-1"
        ]
    );
    assert_eq!(lines[6].trim(), "and 3 more, which -v lists");
    assert_eq!(
        short.out.matches("kubectl -n default create secret docker-registry regcred").count(),
        1
    );
    assert!(short.code == 0 && long.out.contains("Pod default/web-8"), "{}", long.out);
}
