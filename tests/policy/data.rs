//! What other programs get from the crate: findings as data, and what a pod needs.

use pod_credentials_policy::{
    Answer, CheckId, Host, Outcome, Query, Settings, Stage, Subject, Usage, evaluate, inspect,
    judge, slim_secret,
};
use serde_json::{Value, json};

use crate::host::{FakeHost, object, pod_payload, secret};

/// Every Secret is yet to be made.
struct Expecting {
    r#type: Option<&'static str>,
    keys: Option<&'static [&'static str]>,
}

impl Host for Expecting {
    fn look_up(&self, _query: Query) -> Answer {
        let keys = self.keys.map(|keys| keys.iter().map(|key| key.to_string()).collect());
        Answer::Expected { r#type: self.r#type.map(str::to_owned), keys }
    }
}

fn payload(spec: Value) -> Vec<u8> {
    pod_payload(
        &json!({"spec": spec}),
        &json!({"images": {"private": [{"match": "*.example.com/*"}]}}),
    )
}

#[test]
fn findings_are_whole_where_the_reply_is_cut() {
    let sources: Value = (0..40).map(|n| json!({"secretRef": {"name": format!("s{n}")}})).collect();
    let payload =
        payload(json!({"containers": [{"name": "app", "image": "a", "envFrom": sources}]}));
    let findings = judge(&payload, &FakeHost::default()).unwrap().findings;
    let reply = evaluate(&payload, &FakeHost::default());
    assert_eq!(findings.len(), 40);
    let [.., last_finding, summary] = &reply.warnings[..] else { panic!("{:?}", reply.warnings) };
    assert!(reply.warnings.len() < 40 && last_finding.ends_with(" more)"));
    assert!(summary.starts_with("The pod will not start"), "{summary}");
    assert_eq!(reply.lines().next().unwrap().text, findings[0].message());
    assert_eq!(
        json!(reply.audit_annotations),
        json!({"checks": "secret-missing", "impact": "blocks-start"})
    );
    let last = &findings[39];
    assert_eq!((last.check, last.outcome), (CheckId::SecretMissing, Outcome::Warned));
    assert_eq!(
        (&last.subject, last.absent.as_ref()),
        (&Subject::secret("s39"), Some(&Subject::secret("s39")))
    );
    assert_eq!(
        last.command.as_deref(),
        Some("kubectl -n shop create secret generic s39 --from-literal=KEY=VALUE")
    );
}

#[test]
fn an_unreadable_request_gives_its_path() {
    let unreadable =
        judge(&payload(json!({"containers": [{"env": 1}]})), &FakeHost::default()).unwrap_err();
    assert_eq!(
        (&*unreadable.path, &*unreadable.reason),
        ("request.object.spec.containers[0].env", "expected a sequence")
    );
}

#[test]
fn only_what_is_known_of_an_expected_secret_is_held_against_a_pod() {
    let variable =
        json!({"name": "V", "valueFrom": {"secretKeyRef": {"name": "db", "key": "pasword"}}});
    let container = json!({"image": "registry.example.com/a", "env": [variable]});
    let payload =
        payload(json!({"imagePullSecrets": [{"name": "regcred"}], "containers": [container]}));
    for (host, checks) in [
        (Expecting { r#type: None, keys: None }, &[][..]),
        (
            Expecting { r#type: Some("kubernetes.io/dockerconfigjson"), keys: Some(&["pasword"]) },
            &[],
        ),
        (Expecting { r#type: None, keys: Some(&["password"]) }, &["secret-key-missing"]),
        (Expecting { r#type: Some("Opaque"), keys: None }, &["pull-secret-unusable"]),
    ] {
        let findings = judge(&payload, &host).unwrap().findings;
        assert_eq!(findings.iter().map(|finding| finding.check.name()).collect::<Vec<_>>(), checks);
    }
}

#[test]
fn an_inspection_gives_the_credentials_in_the_kubelets_order() {
    let host = FakeHost::with(vec![
        object(
            "ServiceAccount",
            "default",
            json!({"imagePullSecrets": [{"name": "wide"}, {"name": "narrow"}]}),
        ),
        secret("wide", json!({"credentials": "registry.example.com"})),
        secret("narrow", json!({"credentials": "registry.example.com/team"})),
    ]);
    let container = json!({"name": "app", "image": "registry.example.com/team/app", "envFrom": [{"secretRef": {"name": "db"}}]});
    let template = json!({"spec": {"containers": [container]}}).to_string();
    let pod = inspect(&template, "shop", Stage::Template, &Settings::default(), &host).unwrap();
    let image = &pod.images[0];
    assert_eq!(
        (&*image.host, &*image.path, &*image.version),
        ("registry.example.com", "team/app", "latest")
    );
    assert_eq!(
        image.credentials.iter().map(|credential| &credential.secret).collect::<Vec<_>>(),
        ["narrow", "wide"]
    );
    assert!(pod.inherits_pull_secrets && pod.knows_all_credentials && pod.has_automounted_token);
    assert_eq!((&*pod.references[0].secret, pod.references[0].usage), ("db", Usage::EnvFrom));
    assert_eq!(host.asked(), ["ServiceAccount default", "Secret wide", "Secret narrow"]);
}

#[test]
fn a_slimmed_secret_keeps_no_value() {
    let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": "s3cret"});
    let whole = secret(
        "db",
        json!({"metadata": {"annotations": annotations}, "stringData": {"a": "s3cret", "b": ""}}),
    );
    let slim: Value = serde_json::from_slice(&slim_secret(whole.to_string().as_bytes())).unwrap();
    assert_eq!(
        (&slim["data"], &slim["metadata"]["annotations"]),
        (&json!({"a": "eA==", "b": ""}), &json!({}))
    );
}
