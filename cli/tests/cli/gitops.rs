//! Flux and Argo CD objects that point at the repository's folders.

use serde_json::{Value, json};

use crate::{
    PRIVATE, REGCRED, deployment,
    folders::{check_in, folder},
    kustomize::{DB, NEEDS_DB},
    pod, pulling,
};

pub fn flux(path: &str, more: &str) -> String {
    let name = path.replace(['.', '/'], "");
    format!(
        "---\n{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {{name: '{name}'}}, \
         spec: {{path: '{path}', {more}}}}}\n"
    )
}

pub fn application(path: &str, destination: &str) -> String {
    format!(
        "---\n{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: a}}, \
         spec: {{source: {{path: '{path}'}}, destination: {{{destination}}}}}}}\n"
    )
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_flux_kustomization_gives_its_namespace_components_and_images() {
    let component = "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, resources: [regcred.yaml]}";
    let more = "targetNamespace: shop, components: [../credentials], images: [{name: app, newName: registry.example.com/app}]";
    let repository = folder(&[
        (
            "clusters/home/apps.yaml",
            &(flux("./web", more) + &flux("plain", "targetNamespace: shop")),
        ),
        ("web/kustomization.yaml", "resources: [web.yaml]"),
        (
            "web/web.yaml",
            &deployment("imagePullSecrets: [{name: regcred}], containers: [{name: a, image: app}]"),
        ),
        ("credentials/kustomization.yaml", component),
        ("credentials/regcred.yaml", REGCRED),
        (
            "plain/deep/pod.yaml",
            &pod(&pulling(&["regcred"])).replace("web}", "web, namespace: other}"),
        ),
        ("plain/values.yaml", "a: 1"),
    ]);
    let run = check_in(&repository, &["."]);
    assert_eq!(run.verdicts(), ["Deployment shop/web: accepted", "Pod shop/web: accepted"]);
    assert_eq!((run.code, &run.json()["summary"]["notChecked"]), (0, &Value::Null), "{}", run.err);
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn a_pointer_is_read_as_its_overlay_patches_it() {
    let patch = "patches: [{target: {kind: Kustomization}, patch: '- {op: add, path: /spec/targetNamespace, value: shop}'}]";
    let repository = folder(&[
        ("sync/base/kustomization.yaml", "resources: [web.yaml]"),
        ("sync/base/web.yaml", &flux("./web/base", "")),
        ("sync/home/kustomization.yaml", &format!("{{resources: [../base], {patch}}}")),
        ("web/base/kustomization.yaml", "resources: [web.yaml]"),
        ("web/base/web.yaml", &deployment(PRIVATE)),
        ("web/test/kustomization.yaml", "{resources: [../base], namespace: test}"),
    ]);
    assert_eq!(
        check_in(&repository, &["."]).verdicts(),
        ["Deployment shop/web: accepted", "Deployment test/web: accepted"]
    );
}

/// `app` needs the Secret that `secrets` has.
fn counts_as_existing(pointers: &[(&str, String)]) -> bool {
    let app = deployment(NEEDS_DB);
    let mut files = vec![("app/web.yaml", app.as_str()), ("secrets/db.yaml", DB)];
    files.extend(pointers.iter().map(|(name, text)| (*name, text.as_str())));
    let run = check_in(&folder(&files), &["."]);
    assert_eq!((run.code, run.verdicts().len()), (0, 1), "{}", run.err);
    run.checks().is_empty()
}

#[test]
fn folders_share_their_secrets_unless_only_different_roots_lead_to_them() {
    let [app, secrets] = ["./app", "./secrets"].map(|path| flux(path, ""));
    assert!(counts_as_existing(&[("clusters/prod/a.yaml", app.clone())]));
    assert!(counts_as_existing(&[
        ("clusters/prod/a/a.yaml", app.clone()),
        ("clusters/prod/b.yaml", secrets.clone())
    ]));
    assert!(!counts_as_existing(&[
        ("clusters/prod/a.yaml", app.clone()),
        ("clusters/test/a.yaml", secrets.clone())
    ]));
    let through = |root| {
        [("prod/a.yaml", app.clone()), ("infra/a.yaml", secrets.clone()), (root, flux("infra", ""))]
    };
    assert!(
        counts_as_existing(&through("prod/b.yaml")) && !counts_as_existing(&through("test/b.yaml"))
    );

    let to = |cluster| {
        [
            ("argo/a.yaml", application("app", "name: in-cluster")),
            ("argo/b.yaml", application("secrets", cluster)),
        ]
    };
    assert!(
        counts_as_existing(&to("server: 'https://kubernetes.default.svc'"))
            && !counts_as_existing(&to("name: test"))
    );
}

#[test]
fn an_application_gives_its_namespace_to_objects_that_name_none() {
    let set = |generator: Value, path: &str, namespace: &str| {
        let spec = json!({"source": {"path": path}, "destination": {"namespace": namespace}});
        let spec = json!({"generators": [generator], "template": {"spec": spec}});
        json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "spec": spec})
            .to_string()
    };
    let directories =
        json!({"git": {"directories": [{"path": "apps/*"}, {"path": "apps/t*", "exclude": true}]}});
    for (pointer, namespaces) in [
        (application("apps/shop", "namespace: shop"), ["shop", "default"]),
        (application(".", "namespace: shop"), ["default", "default"]),
        (application("../..", "namespace: shop"), ["default", "default"]),
        (set(directories.clone(), "{{path}}", "{{path.basename}}"), ["shop", "default"]),
        (set(directories, "{{ .path.path }}", "{{ index .path.segments 0 }}"), ["apps", "default"]),
        (
            set(
                json!({"list": {"elements": [{"app": "shop"}, {"app": "till"}]}}),
                "apps/{{.app}}",
                "{{.app}}",
            ),
            ["shop", "till"],
        ),
        (set(json!({"clusters": {}}), "apps/shop", "{{name}}"), ["default", "default"]),
    ] {
        let (pod, deployment) = (pod(PRIVATE), deployment(PRIVATE));
        let repository = folder(&[
            ("argo.yaml", &pointer),
            ("apps/shop/a.yaml", &pod),
            ("apps/till/a.yaml", &deployment),
        ]);
        let expected = [
            format!("Pod {}/web: accepted", namespaces[0]),
            format!("Deployment {}/web: accepted", namespaces[1]),
        ];
        assert_eq!(check_in(&repository, &["."]).verdicts(), expected, "{pointer}");
    }
}

#[test]
fn a_pointer_at_another_repository_is_not_checked() {
    let repository = folder(&[
        ("a.yaml", &(flux("./deploy", "") + &flux("./", "targetNamespace: other"))),
        ("b.yaml", &pod(PRIVATE)),
    ]);
    let run = check_in(&repository, &["."]);
    assert_eq!(run.verdicts(), ["Pod default/web: accepted"]);
    assert_eq!(run.json()["summary"]["notChecked"], json!({"Kustomization": 2}));
}
