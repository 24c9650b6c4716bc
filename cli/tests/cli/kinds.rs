//! Kinds that the policy itself never sees.

use serde_json::{Value, json};

use crate::{PRIVATE, check, pod};

fn object(api_version: &str, kind: &str, pointer: &str, inner: Value) -> String {
    let mut object = pointer.rsplit('/').fold(inner, |inner, field| json!({field: inner}));
    object["apiVersion"] = api_version.into();
    object["kind"] = kind.into();
    object["metadata"] = json!({"name": "web"});
    format!("---\n{object}\n")
}

#[test]
fn a_template_in_another_kind_is_judged() {
    let template = json!({"spec": {"containers": [{"name": "app", "image": "BAD"}]}});
    for (api_version, kind, pointer) in [
        ("v1", "PodTemplate", "template"),
        ("argoproj.io/v1alpha1", "Rollout", "spec/template"),
        ("serving.knative.dev/v1", "Service", "spec/template"),
        ("keda.sh/v1alpha1", "ScaledJob", "spec/jobTargetRef/template"),
        ("apps.openshift.io/v1", "DeploymentConfig", "spec/template"),
        ("apps.kruise.io/v1alpha1", "CloneSet", "spec/template"),
        ("apps.kruise.io/v1beta1", "StatefulSet", "spec/template"),
        (
            "apps.kruise.io/v1alpha1",
            "AdvancedCronJob",
            "spec/template/broadcastJobTemplate/spec/template",
        ),
    ] {
        let run = check(object(api_version, kind, pointer, template.clone()));
        assert_eq!(run.verdicts(), [format!("{kind} default/web: rejected image-invalid")]);

        let broken = check(object(api_version, kind, pointer, json!({"spec": {"containers": 1}})));
        let path = format!("web: {}.spec.containers: ", pointer.replace('/', "."));
        assert!(broken.code == 2 && broken.err.contains(&path), "{}", broken.err);
    }
}

#[test]
fn a_deployment_config_may_take_its_image_from_a_trigger() {
    let spec = json!({
        "template": {"spec": {"containers": [{"name": "app", "image": " "}]}},
        "triggers": [{"imageChangeParams": {"containerNames": ["app"], "from": {"name": "app:1"}}}],
    });
    let run = check(object("apps.openshift.io/v1", "DeploymentConfig", "spec", spec));
    assert_eq!(run.verdicts(), ["DeploymentConfig default/web: accepted"]);
}

#[test]
fn what_leads_to_pods_that_cannot_be_judged_is_counted() {
    let container = json!({"image": "a"});
    let others = [
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec", json!({})),
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec", json!({})),
        object("tekton.dev/v1", "TaskRun", "spec/taskSpec/steps", json!([container])),
        object("kyverno.io/v1", "ClusterPolicy", "spec/pattern/containers", json!([container])),
        object("v1", "Service", "spec", json!({})),
    ]
    .concat();
    let beside = check(others.clone() + &pod(PRIVATE));
    assert_eq!(beside.json()["summary"]["notChecked"], json!({"HelmRelease": 2, "TaskRun": 1}));
    assert_eq!(beside.code, 0);
    let alone = crate::run(&["check", "-"], others);
    assert!(alone.code == 2 && alone.out.contains("; 3 not checked (2 HelmRelease, 1 TaskRun)"));
}

#[test]
fn a_kind_or_version_that_the_api_server_lacks_is_named() {
    for (api_version, kind, words) in [
        ("v1", "secret", "secret default/web: the kind is spelt Secret"),
        ("v1", "Secrets", "the kind is spelt Secret"),
        ("batch/v1", "Cronjob", "the kind is spelt CronJob"),
        ("argoproj.io/v1alpha1", "rollout", "the kind is spelt Rollout"),
        (
            "batch/v1beta1",
            "CronJob",
            "CronJob default/web: the apiVersion of a CronJob is batch/v1, not batch/v1beta1",
        ),
        ("v1", "Deployment", "is apps/v1, not v1"),
        ("core/v1", "ServiceAccount", "is v1, not core/v1"),
    ] {
        let template = json!({"spec": {"containers": [{"name": "app", "image": "a"}]}});
        let spec = json!({"template": template, "jobTemplate": {"spec": {"template": template}}});
        let run = check(object(api_version, kind, "spec", spec));
        assert!(
            run.code == 2 && run.err.lines().count() == 1 && run.err.contains(words),
            "{}",
            run.err
        );
    }
}
