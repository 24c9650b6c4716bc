//! Files as people have them.

use serde_json::json;

use crate::{PRIVATE, check, pod, run};

const CLEAN: &str = "\
apiVersion: v1
kind: Secret
metadata:
  name: regcred
type: kubernetes.io/dockerconfigjson
data:
  .dockerconfigjson: eyJhdXRocyI6eyJyLmlvIjp7ImF1dGgiOiJkVHB3In19fQ==
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  automountServiceAccountToken: false
  imagePullSecrets:
    - name: old
    - name: regcred
  containers:
    - name: app
      image: r.io/app
";
const VERDICTS: [&str; 1] = ["Pod default/web: warned pull-secret-missing"];

fn changed(from: &str, to: &str) -> String {
    assert!(CLEAN.contains(from), "{from}");
    CLEAN.replace(from, to)
}

fn json_objects() -> [serde_json::Value; 2] {
    [0, 1].map(|index| serde_saphyr::from_str(CLEAN.split("---").nth(index).unwrap()).unwrap())
}

#[test]
fn every_form_gives_the_result_of_the_clean_file() {
    let [secret, pod] = json_objects();
    let utf16 = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        CLEAN.to_owned(),
        changed("\n", "\r\n"),
        format!("\u{feff}{}", changed("---", "\u{feff}---")),
        changed("---\n", "--- # the pod\n\n---\n# nothing\n---\nnull\n---\n\u{feff}") + "...\n",
        changed("  name: web\n", "  name: first\n  labels: {a: b, a: c, 1: on}\n  name: web\n"),
        changed("spec:\n", "spec: {containers: []}\nspec:\n"),
        changed("kind: Pod\n", "x: &base {name: app, image: Bad}\nkind: Pod\n")
            .replace("- name: app", "- <<: *base"),
        changed(
            "r.io/app\n",
            "r.io/app\n      env: [null]\n      envFrom:\n      volumeMounts: [~]\n  volumes:\n  initContainers:\n",
        ),
        changed(": eyJhdXRocyI6", ": |\n    eyJhdXRocyI6\n    "),
        changed("\ndata:", "\nstringData:\ndata:\n  empty:"),
        changed("image: r.io/app", "image: Bad\n      <<: [{image: r.io/app}, {image: Bad}]"),
        changed("image: r.io/app", "<<: {image: r.io/app}\n      <<: {x: 99999999999999999999999}"),
        changed(": false", ": no"),
        changed("image: r.io/app", "image: r.io/app\n      \"<<\": {image: Bad}"),
        changed("image: r.io/app", "image:\n        >-\n        r.io/app\n      args: [a,#b\n\t-]"),
        format!(
            "{CLEAN}---\napiVersion: example.com/v1\nkind: Job\nspec: {{template: 1, size: .inf}}\n"
        ),
        format!("{secret:#}\n{pod:#}\n").replace("  ", "\t"),
        format!("---\n{secret}\n---\n{pod:#}\n"),
        json!({"kind": "List", "items": [null, secret, {"kind": "List", "items": [pod]}]})
            .to_string(),
        format!("items:\n- {secret}\n-\n- {pod}\nkind: List\n"),
        format!(
            "{secret}{}",
            json!({"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": pod["metadata"], "spec": pod["spec"]}]})
        ),
    ];
    let latin1 = [b"# caf\xe9\n", CLEAN.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let run = check(&bytes);
        assert_eq!(
            (run.err.as_str(), run.verdicts()),
            ("", VERDICTS.map(String::from).into()),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_list_with_no_value_is_empty_and_a_null_entry_has_no_name() {
    let verdicts =
        |list: &str| check(pod(&format!("imagePullSecrets: {list}, {PRIVATE}"))).verdicts();
    assert_eq!(verdicts(""), ["Pod default/web: accepted"]);
    assert_eq!(verdicts("[null]"), ["Pod default/web: repaired pull-secret-empty"]);
    assert_eq!(verdicts("[{name: }]"), ["Pod default/web: repaired pull-secret-empty"]);
}

#[test]
fn each_object_has_its_line() {
    let [secret, pod] = json_objects();
    let line = |input: String| check(input).json()["objects"][0]["line"].take();
    assert_eq!(line(changed("\n", "\r\n")), 9);
    assert_eq!(line(format!("# a\n---\nkind: List\nitems:\n- {secret}\n- {pod}\n")), 6);
    assert_eq!(line(format!("{{\"items\": [\n{secret},\n\n{pod}]}}")), 4);
    let helm = run(&["check", "-"], changed("---\n", "---\n# Source: shop/templates/pod.yaml\n"));
    assert!(
        helm.out.starts_with("stdin:10 (shop/templates/pod.yaml): Pod default/web: warned\n"),
        "{}",
        helm.out
    );
}

#[test]
fn a_broken_document_gets_its_line_quotes_no_value_and_spares_the_others() {
    const HEAD: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";
    for (rest, line, words) in [
        ("stringData:\n  a: {{ .Values.hunter2 }}\n", 5, "unrendered template"),
        ("{{- if .Values.hunter2 }}\ndata:\n{{- end }}\n", 4, "unrendered template"),
        ("stringData:\n  a: \"hunter2\n", 5, "not valid YAML"),
        ("stringData:\n\ta: hunter2\n", 5, "not valid YAML"),
        ("stringData:\n  a: *hunter2\n", 5, "needs quotes"),
        ("stringData:\n  a: @hunter2\n", 5, "unexpected character"),
        ("stringData:\n  a: hunter2: x\n", 5, "not valid YAML"),
        ("stringData:\n  a: !!int hunter2\n", 5, "not valid YAML"),
        ("stringData:\n  a: 5550123\n", 1, "put it in quotes"),
        ("stringData: hunter2\n", 1, "must be a map"),
        ("data:\n  a: hunter2!\n", 1, "not base64"),
        ("stringData:\n  a: x\n  b:\u{a0}hunter2\n", 6, "no-break space"),
        ("stringData:\n  b:\u{a0}hunter2\n  a: x\n", 5, "no-break space"),
        ("```\n", 4, "Markdown fence"),
        ("a: b\r---\rb: c\n", 4, "bare CR"),
        ("items: hunter2\n", 1, "items must be a list"),
        ("stringData:\n  a: [!hunter2, b]\n", 5, "needs quotes"),
        ("stringData:\n  a: hunter2\x01\n", 5, "control characters"),
        ("stringData:\n  a: |\n    {{ hunter2 }}\n  b: c: d\n", 7, "not valid YAML"),
        ("stringData:\n  a: '{{ hunter2 }}'\n  b: @c\n", 6, "not valid YAML"),
        ("stringData: {a: ${hunter2}}\n", 4, "flux envsubst"),
        ("data:\n  a: ${hunter2}\n", 1, "flux envsubst"),
        ("...\nstringData: {a: hunter2}\n", 4, "put --- between"),
    ] {
        let run = check(format!("{HEAD}{rest}---\n{CLEAN}"));
        assert!(
            run.err.starts_with(&format!("error: stdin:{line}: ")) && run.err.contains(words),
            "{rest}: {}",
            run.err
        );
        assert!(
            !["hunter2", "5550123", "@"]
                .iter()
                .any(|value| (run.out.clone() + &run.err).contains(value)),
            "{}",
            run.err
        );
        assert_eq!((run.code, run.verdicts()), (2, VERDICTS.map(String::from).into()));
    }
}

#[test]
fn what_the_api_server_would_refuse_is_an_error() {
    for (input, words) in [
        (String::new(), "no Kubernetes object"),
        ("Error: chart not found".to_owned(), "no kind"),
        ("hunter2".to_owned(), "plain text"),
        ("kind: Pod".to_owned(), "no apiVersion"),
        (r#"{"items": [{"a": "\ud800"}]}"#.to_owned(), "not valid JSON"),
        ("{apiVersion: extensions/v1beta1, kind: Deployment}".to_owned(), "is apps/v1"),
        (
            "{apiVersion: v1, kind: ServiceAccount, imagePullSecrets: [regcred]}".to_owned(),
            "{name: regcred}",
        ),
        (pod(""), "no containers"),
        (pod("containers: [{name: n}]"), "containers[0].name: expected a string (numbers, y, n"),
        (
            pod(&format!("imagePullSecrets: [regcred], {PRIVATE}")),
            "Pod default/web: spec.imagePullSecrets[0]: expected a map",
        ),
        (
            pod("serviceAccountName: absent, containers: 1"),
            "Pod default/web: spec.containers: expected a sequence",
        ),
    ] {
        let run = check(&input);
        assert!(run.code == 2 && run.err.contains(words), "{input}: {}", run.err);
    }
}

#[test]
fn no_shape_of_an_object_causes_a_panic() {
    let [secret, pod] = json_objects();
    let owner = json!([{"kind": "Deployment", "name": "a", "controller": true}]);
    let stored = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"resourceVersion": "1", "ownerReferences": owner}, "spec": {"template": pod}});
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}, "imagePullSecrets": [{}]});
    let review = json!({"kind": "AdmissionReview", "request": {"kind": {"kind": "Pod"}, "operation": "CREATE", "namespace": "a", "object": pod}});
    let mut input = String::new();
    for object in [secret, pod, stored, account, review] {
        let mut pointers = vec![String::new()];
        while let Some(pointer) = pointers.pop() {
            let value = object.pointer(&pointer).unwrap();
            pointers.extend(
                value.as_object().into_iter().flatten().map(|(key, _)| format!("{pointer}/{key}")),
            );
            pointers.extend(
                (0..value.as_array().map_or(0, Vec::len)).map(|index| format!("{pointer}/{index}")),
            );
            for junk in [json!(null), json!(1), json!("x"), json!([]), json!([[1]]), json!({})] {
                let mut spoilt = object.clone();
                *spoilt.pointer_mut(&pointer).unwrap() = junk;
                input += &format!("---\n{spoilt}\n");
            }
        }
    }
    let run = check(input);
    assert!(run.code == 2 && run.verdicts().len() > 100, "{}", run.err);
}

#[test]
fn the_reader_alone_counts_documents_items_and_faults() {
    let text = "a: 1\n---\n---\nitems: [{a: 1}, {a: 2}]\n---\na: [!b, c]\n";
    assert_eq!(podcreds::read_documents(text), 4);
}
