//! What `--pull` foretells, against what the kubelet then does.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::{
    Namespaces,
    bearer_registry::{self, BearerRegistry, LIMITED, PULLER},
    kubectl, list, podcreds, wait_for,
};
use crate::{
    live::{
        machine::stream,
        objects::{Edit, pod, pull_secret},
    },
    run::{items, text},
};

const PODS: u64 = 300;
/// Few enough for a small machine to start them promptly.
const BATCH: usize = 50;
const HOSTS: [&str; 8] = [
    bearer_registry::HOST,
    bearer_registry::HOST,
    bearer_registry::HOST,
    "registry.example.com",
    "registry.example.com:5000",
    "eu.registry.example.com",
    "docker.io",
    "public.example.com",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Pulled,
    Denied,
    NotFound,
}

struct Trial {
    secrets: Vec<Value>,
    pod: Value,
}

fn generate(seed: u64) -> Trial {
    let mut rng = Rng::with_seed(seed);
    let host = rng.choice(HOSTS).unwrap();
    let path = rng
        .choice(["team/app", "team/app", "team-b/app", "library/busybox", "team/absent"])
        .unwrap();
    let image = format!("{host}/{path}:{}", rng.choice([1, 1, 1, 1, 1, 2]).unwrap());
    let domain = host.split_once('.').unwrap().1;
    let usual = if host == "docker.io" { "https://index.docker.io/v1/" } else { host };
    let keys = [
        usual.to_owned(),
        usual.to_owned(),
        format!("https://{host}/v2/"),
        format!("*.{domain}"),
        format!("{host}/team"),
        format!("{host}/team/"),
        format!("{host}/library"),
        "registry.example.com".to_owned(),
    ];
    let credentials =
        [PULLER, PULLER, PULLER, LIMITED, LIMITED, "puller:wrong", "puller:s3cret\n", ":"];
    let names: Vec<String> =
        (0..rng.choice([0, 1, 1, 1, 2, 2, 3]).unwrap()).map(|n| format!("s{seed}-{n}")).collect();
    let secret = |name: &String| {
        let count = rng.usize(1..=3);
        let entry = |_| (rng.choice(&keys).unwrap().as_str(), rng.choice(credentials).unwrap());
        pull_secret(name, &(0..count).map(entry).collect::<Vec<_>>())
    };
    let place = |object: Value| object.with("metadata/namespace", json!("pulls"));
    let secrets = names.iter().map(secret).map(place).collect();
    // The kubelet misses the ConfigMap only once it has the image, and is spared starting it.
    let pod =
        pod(&format!("p{seed}"), &image, &names.iter().map(String::as_str).collect::<Vec<_>>())
            .with("spec/containers/0/imagePullPolicy", json!("Always"))
            .with("spec/containers/0/envFrom", json!([{"configMapRef": {"name": "absent"}}]))
            .with("spec/automountServiceAccountToken", json!(false))
            .with("spec/nodeName", json!("node1"))
            .with("spec/hostNetwork", json!(true));
    Trial { secrets, pod: place(pod) }
}

fn foretold(object: &Value) -> Outcome {
    let has = |check: &str| items(&object["findings"]).any(|finding| finding["check"] == check);
    match (has("pull-denied"), has("image-not-found")) {
        (true, _) => Outcome::Denied,
        (false, true) => Outcome::NotFound,
        (false, false) => Outcome::Pulled,
    }
}

/// The kubelet's message joins the errors of all the credentials that it tried.
fn observed(pod: &Value) -> Result<Outcome, String> {
    let waiting = &pod["status"]["containerStatuses"][0]["state"]["waiting"];
    let says = |words: &str| text(&waiting["message"]).contains(words);
    match text(&waiting["reason"]) {
        "CreateContainerConfigError" if says("\"absent\" not found") => Ok(Outcome::Pulled),
        _ if says(": not found") => Ok(Outcome::NotFound),
        _ if says(": 401") || says("pull access denied") => Ok(Outcome::Denied),
        _ => Err(format!("{} {waiting}", pod["metadata"]["name"])),
    }
}

fn run_on_the_node(trials: &[Trial]) -> BTreeMap<String, Outcome> {
    let pods: Vec<Value> = trials.iter().map(|trial| trial.pod.clone()).collect();
    kubectl("create --validate=false -f-", &pods);
    let outcome = |pod: &Value| Ok((text(&pod["metadata"]["name"]).to_owned(), observed(pod)?));
    let outcomes = wait_for(|| list("-n pulls pods").iter().map(outcome).collect());
    kubectl("delete --raw /api/v1/namespaces/pulls/pods?gracePeriodSeconds=0", &[]);
    outcomes
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn pull_and_the_kubelet_agree_on_generated_pods() {
    let (_registry, _namespace) = (BearerRegistry::start(), Namespaces::create("pulls"));
    let trials: Vec<Trial> = (0..PODS).map(generate).collect();
    let secrets: Vec<Value> = trials.iter().flat_map(|trial| trial.secrets.clone()).collect();
    kubectl("create --validate=false -f-", &secrets);

    let pods: Vec<Value> = trials.iter().map(|trial| trial.pod.clone()).collect();
    let report = podcreds("check --live --pull -ojson -", &stream(&pods)).exits(1).json();
    let outcomes: BTreeMap<_, _> = trials.chunks(BATCH).flat_map(run_on_the_node).collect();

    let (mut faults, mut counts) = (Vec::new(), BTreeMap::new());
    for (trial, object) in trials.iter().zip(items(&report["objects"])) {
        let outcome = outcomes[text(&object["name"])];
        if foretold(object) != outcome {
            faults.push(format!(
                "{outcome:?}: {object}\n{}\n{}",
                trial.pod,
                stream(&trial.secrets)
            ));
        }
        *counts.entry(outcome).or_insert(0) += 1;
    }
    println!("{PODS} generated pods, {} disagreements: {counts:?}", faults.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(counts.values().sum::<u64>(), PODS);
    assert!(
        counts.len() == 3 && counts.values().all(|count| *count >= 40),
        "one-sided: {counts:?}"
    );
}
