//! Running pods in the test cluster, each in a namespace of its own.

use std::{
    collections::BTreeSet,
    fs,
    io::{Seek, Write},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{host::object, scenario::containers};

/// Few enough for a small machine to start them promptly.
const BATCH: usize = 40;
const PATIENCE: Duration = Duration::from_secs(300);
const PROBED: &str = "probe-succeeded";
const REPORT_TOKEN: &str =
    "test -s /var/run/secrets/kubernetes.io/serviceaccount/token && echo token || echo none";

#[derive(Clone)]
pub struct Trial {
    pub objects: Vec<Value>,
    pub pod: Value,
    /// A shell command for the first container to try.
    pub probe: Option<String>,
}

pub struct Outcome {
    /// The pod as the API server took it in.
    pub admitted: Value,
    pub state: String,
    pub token_in: BTreeSet<String>,
    pub probe_succeeded: bool,
    pub lacks_a_pull_secret: bool,
}

pub fn run(prefix: &str, trials: Vec<Trial>) -> Vec<Outcome> {
    assert!(std::env::var_os("TEST_CLUSTER").is_some(), "run this inside scripts/cluster");
    let named: Vec<_> = (0..).map(|number| format!("{prefix}-{number}")).zip(trials).collect();
    named.chunks(BATCH).flat_map(run_batch).collect()
}

fn run_batch(batch: &[(String, Trial)]) -> Vec<Outcome> {
    let placed = |namespace: &str, mut object: Value| {
        object["metadata"]["namespace"] = json!(namespace);
        object
    };
    let mut objects = Vec::new();
    for (namespace, trial) in batch {
        objects.push(object("Namespace", namespace, json!({})));
        objects.extend(trial.objects.iter().map(|object| placed(namespace, object.clone())));
    }
    // Unlike `create`, this does not mind if a controller was first to make the default account.
    kubectl(&["apply", "--server-side", "--validate=false", "-f-"], &objects);
    let pods: Vec<Value> =
        batch.iter().map(|(namespace, trial)| placed(namespace, runnable(trial))).collect();
    let created = kubectl(&["create", "--validate=false", "-ojson", "-f-"], &pods);
    let admitted = serde_json::Deserializer::from_slice(&created).into_iter().map(Result::unwrap);
    let outcomes = settle(admitted.collect());
    assert_eq!(outcomes.len(), batch.len());
    kubectl(&["delete", "--force", "--wait=false", "-f-"], &pods);
    outcomes
}

fn runnable(Trial { pod, probe, .. }: &Trial) -> Value {
    let name = pod["metadata"]["name"].as_str().unwrap_or("pod");
    let spec = pod["spec"].clone();
    let metadata =
        json!({"labels": pod["metadata"]["labels"], "annotations": pod["metadata"]["annotations"]});
    let mut pod = object("Pod", name, json!({"metadata": metadata, "spec": spec}));
    for container in containers(&mut pod) {
        container["command"] = json!(["/bin/sh", "-c", REPORT_TOKEN]);
        // An image that another pod has pulled would hide a missing credentials.
        container.as_object_mut().unwrap().entry("imagePullPolicy").or_insert(json!("Always"));
    }
    let spec = &mut pod["spec"];
    let probe = probe.as_deref().unwrap_or("false");
    for container in spec["containers"].as_array_mut().unwrap() {
        // The report must be the log's last word, and only one stream keeps its order.
        container["command"][2] =
            json!(format!("({probe}) 2>&1 && echo {PROBED}; {REPORT_TOKEN}; exec sleep 3600"));
    }
    spec["nodeName"] = json!("node1");
    spec["hostNetwork"] = json!(true);
    spec["restartPolicy"] = json!("Never");
    spec["terminationGracePeriodSeconds"] = json!(0);
    pod
}

fn settle(admitted: Vec<Value>) -> Vec<Outcome> {
    let started = Instant::now();
    loop {
        thread::sleep(Duration::from_secs(2));
        let (pods, events) = (get("pods"), get("events"));
        let outcome = |admitted: &Value| {
            let uid = &admitted["metadata"]["uid"];
            let pod = pods.iter().find(|pod| pod["metadata"]["uid"] == *uid)?;
            let events: Vec<&Value> =
                events.iter().filter(|event| event["involvedObject"]["uid"] == *uid).collect();
            let state = state(pod, &events)?;
            Some(Outcome {
                admitted: admitted.clone(),
                token_in: if state == "Running" { token_in(pod)? } else { BTreeSet::new() },
                probe_succeeded: log(pod, pod["spec"]["containers"][0]["name"].as_str()?)
                    .is_some_and(|log| log.contains(PROBED)),
                lacks_a_pull_secret: events
                    .iter()
                    .any(|event| event["reason"] == "FailedToRetrieveImagePullSecret"),
                state,
            })
        };
        let Some(unsettled) = admitted.iter().find(|pod| outcome(pod).is_none()) else {
            return admitted.iter().filter_map(outcome).collect();
        };
        assert!(started.elapsed() < PATIENCE, "this pod has not settled: {unsettled}");
    }
}

fn statuses(pod: &Value) -> impl Iterator<Item = &Value> {
    let lists =
        ["initContainerStatuses", "containerStatuses"].map(|list| pod["status"][list].as_array());
    lists.into_iter().flatten().flatten()
}

/// `None` while the kubelet is at work.
fn state(pod: &Value, events: &[&Value]) -> Option<String> {
    // The root certificate's ConfigMap may be late: a FailedMount too, but one that passes.
    let cannot_mount = |event: &&Value| {
        let message = event["message"].as_str().unwrap_or_default();
        event["reason"] == "FailedMount"
            && (message.contains(": secrets \"") || message.contains("non-existent secret key"))
    };
    let reason = |status: &Value| {
        let state = &status["state"];
        match state["waiting"]["reason"].as_str().or(state["terminated"]["reason"].as_str())? {
            "ContainerCreating" | "PodInitializing" | "Completed" => None,
            "ImagePullBackOff" => Some("ErrImagePull".to_owned()),
            // Since 1.33, the error of a Secret that cannot be parsed is the reason itself.
            text if text.contains(' ') => Some("ErrImagePull".to_owned()),
            other => Some(other.to_owned()),
        }
    };
    let is_ready =
        pod["status"]["phase"] == "Running" && statuses(pod).all(|one| one["ready"] == true);
    (is_ready.then(|| "Running".to_owned()))
        .or_else(|| statuses(pod).find_map(reason))
        .or_else(|| events.iter().any(cannot_mount).then(|| "FailedMount".to_owned()))
}

/// `None` until every container has said whether it has one.
fn token_in(pod: &Value) -> Option<BTreeSet<String>> {
    let mut containers = BTreeSet::new();
    for name in statuses(pod).map(|status| status["name"].as_str().unwrap()) {
        match log(pod, name)?.split_whitespace().last()? {
            "token" => _ = containers.insert(name.to_owned()),
            "none" => {}
            _ => return None,
        }
    }
    Some(containers)
}

fn log(pod: &Value, container: &str) -> Option<String> {
    let folder = ["namespace", "name", "uid"].map(|field| pod["metadata"][field].as_str().unwrap());
    fs::read_to_string(format!("/var/log/pods/{}/{container}/0.log", folder.join("_"))).ok()
}

fn get(kind: &str) -> Vec<Value> {
    let mut list: Value =
        serde_json::from_slice(&kubectl(&["get", "--raw", &format!("/api/v1/{kind}")], &[]))
            .unwrap();
    serde_json::from_value(list["items"].take()).unwrap()
}

fn kubectl(arguments: &[&str], input: &[Value]) -> Vec<u8> {
    let mut file = tempfile::tempfile().unwrap();
    input.iter().for_each(|object| writeln!(file, "{object}").unwrap());
    file.rewind().unwrap();
    let output = Command::new("kubectl").args(arguments).stdin(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
