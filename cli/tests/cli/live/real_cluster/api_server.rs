//! `--live` and `scan` against the real API server: its pages, its RBAC and its audit log.

use std::{env, fs, process::Command, thread, time::Duration};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{REGCRED, Run, deployment, finish, pod, podcreds, pulling, run};

fn kubectl(arguments: &str, input: &str) -> String {
    assert!(env::var_os("TEST_CLUSTER").is_some(), "run this inside scripts/cluster");
    let run = finish(Command::new("kubectl").args(arguments.split(' ')), input);
    assert_eq!(run.code, 0, "{}", run.err);
    run.out
}

/// It is deleted with the test, since later tests scan the whole cluster.
struct Namespace(&'static str);

impl Drop for Namespace {
    fn drop(&mut self) {
        finish(Command::new("kubectl").args(["delete", "namespace", "--timeout=120s", self.0]), "");
    }
}

fn create_namespace(name: &'static str, objects: &str) -> Namespace {
    kubectl(&format!("create namespace {name}"), "");
    kubectl(&format!("-n {name} wait --for=create serviceaccount/default"), "");
    kubectl(&format!("-n {name} create -f -"), objects);
    Namespace(name)
}

/// A kubeconfig whose context `robot` is an account that may do this, and whose log is kept.
fn robot(namespace: &str, verbs: &str, resources: &str) -> NamedTempFile {
    kubectl("apply -f -", "apiVersion: v1\nkind: Namespace\nmetadata: {name: podcreds}");
    kubectl(&format!("-n podcreds create serviceaccount {namespace}"), "");
    kubectl(&format!("-n {namespace} create role robot --verb={verbs} --resource={resources}"), "");
    kubectl(
        &format!(
            "-n {namespace} create rolebinding robot --role=robot --serviceaccount=podcreds:{namespace}"
        ),
        "",
    );
    let token = kubectl(&format!("-n podcreds create token {namespace}"), "");
    let mut config: Value =
        serde_json::from_str(&kubectl("config view --raw -o json", "")).unwrap();
    config["users"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "robot", "user": {"token": token.trim()}}));
    let context = json!({"cluster": "test", "user": "robot", "namespace": namespace});
    config["contexts"].as_array_mut().unwrap().push(json!({"name": "robot", "context": context}));
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, config.to_string()).unwrap();
    file
}

fn as_robot(kubeconfig: &NamedTempFile, call: &[&str], input: &str) -> Run {
    finish(
        podcreds().env("KUBECONFIG", kubeconfig.path()).args(call).args([
            "--context",
            "robot",
            "-ojson",
        ]),
        input,
    )
}

/// The verb and address of each request that the robot of this namespace made.
fn requests(namespace: &str) -> Vec<String> {
    // The API server logs a request after it has answered.
    thread::sleep(Duration::from_secs(1));
    let log =
        fs::read_to_string(format!("{}/audit.log", env::var("TEST_CLUSTER").unwrap())).unwrap();
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let own = events.filter(|event| {
        event["user"]["username"] == format!("system:serviceaccount:podcreds:{namespace}")
    });
    own.map(|event| {
        format!("{} {}", event["verb"].as_str().unwrap(), event["requestURI"].as_str().unwrap())
    })
    .collect()
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn check_looks_up_what_the_input_lacks() {
    let _namespace = create_namespace("live", REGCRED);
    let input = pod(&pulling(&["regcred"])) + &deployment(&pulling(&["absent", "'../x'"]));
    let check = |more: &[&str], input: &str| {
        run(&[&["check", "--live", "-ojson", "-n", "live", "-"], more].concat(), input)
    };
    let verdicts = [
        "Pod live/web: accepted",
        "Deployment live/web: rejected pull-secret-missing pull-secret-missing",
    ];
    assert_eq!(check(&[], &input).verdicts(), verdicts);
    assert!(!check(&[], &input).out.contains("not in the input"));
    assert_eq!(check(&["--module", "policy.wasm"], &input).verdicts(), verdicts);
    let replaced =
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: regcred}}}}\n{input}");
    assert_eq!(check(&[], &replaced).verdicts()[0], "Pod live/web: rejected pull-secret-unusable");
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn scan_pages_reads_each_secret_once_and_reports_each_workload_once() {
    // Without a node name, and with no scheduler, these never reach the kubelet.
    let pods: String = (0..520)
        .map(|n| pod(&pulling(&["regcred"])).replace("{name: web}", &format!("{{name: p{n}}}")))
        .collect();
    let replicated = deployment(&pulling(&["absent"])) + "  replicas: 3\n";
    let _namespace = create_namespace("scan", &format!("{REGCRED}{replicated}{pods}"));
    kubectl("-n scan wait deployment/web --for=jsonpath={.status.replicas}=3", "");
    let all = "pods,secrets,serviceaccounts,deployments,statefulsets,daemonsets,replicasets,jobs,cronjobs,replicationcontrollers";
    let scan = as_robot(&robot("scan", "get,list", all), &["scan"], "");
    assert_eq!(
        (scan.code, &scan.verdicts()[0]),
        (1, &"Deployment scan/web: warned pull-secret-missing".to_owned())
    );
    assert_eq!(scan.json()["summary"]["checked"], 521);
    scan.says("The settings are the defaults: the kubeconfig's user may not list ClusterAdmissionPolicies.");

    let requests = requests("scan");
    let count = |words: &str| requests.iter().filter(|request| request.contains(words)).count();
    assert_eq!(
        [count("/pods?"), count("/secrets/regcred"), count("/secrets/absent"), count("/secrets")],
        [2, 1, 1, 2]
    );
    assert_eq!(count("get /") + count("list /"), requests.len(), "{requests:?}");
    let deployed = kubectl("kustomize ../deploy", "");
    let in_warn_mode = run(&["scan", "-A", "-s-", "-ojson"], deployed).verdicts();
    assert!(
        in_warn_mode.contains(&"Deployment scan/web: warned pull-secret-missing".into()),
        "{in_warn_mode:?}"
    );
    let sarif = run(&["scan", "-n", "scan", "-osarif"], "").json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "cluster/scan/Deployment/web");

    let dump = kubectl("-n scan get all,secrets,serviceaccounts -o yaml", "");
    let of_the_dump = crate::check(dump);
    assert_eq!(of_the_dump.json()["summary"]["checked"], 521);
    assert_eq!(of_the_dump.checks(), ["pull-secret-missing"]);
    kubectl("delete --raw /api/v1/namespaces/scan/pods", "");
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn scan_says_what_it_may_not_read_and_calls_nothing_missing() {
    let _namespace = create_namespace("blind", &pod(&pulling(&["absent"])));
    let kubeconfig = robot("blind", "list", "pods");
    let scan = as_robot(&kubeconfig, &["scan"], "");
    assert_eq!(
        (scan.code, scan.verdicts()),
        (2, vec!["Pod blind/web: warned lookup-failed lookup-failed".to_owned()])
    );
    for words in ["cannot list deployments, ", "cannot get Secret blind/absent: "] {
        assert!(scan.err.contains(words), "{}", scan.out);
    }
    let everywhere = as_robot(&kubeconfig, &["scan", "-A"], "");
    assert!(
        everywhere.code == 2 && everywhere.err.contains("cannot list pods or any kind"),
        "{}",
        everywhere.err
    );
}
