//! On generated clusters, `scan`, `why` and `watch` give each workload the same state.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    live::{
        machine::Cluster,
        objects::*,
        servers::{
            http::Server,
            registry::{self, PULLER},
        },
        watcher::{Watcher, value},
    },
    run::{items, text},
};

const SEEDS: u64 = 40;
const NAMES: [&str; 4] = ["a", "b", "c", "d"];

struct Generator {
    dice: Rng,
    host: String,
}

impl Generator {
    fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices.into_iter().nth(self.dice.usize(..N)).unwrap()
    }

    fn pod(&mut self, name: &str) -> Value {
        let host = self.host.clone();
        let pulling = |path: &str, secrets: &[&str]| pod(name, &format!("{host}/{path}"), secrets);
        let reading = |secret: &str, key: &str| {
            reader(name, secret, key)
                .with("spec/containers/0/image", json!(format!("{host}/public/app:1")))
        };
        if self.dice.bool() {
            return self.pick([
                pulling("public/app:1", &[]),
                pulling("app:1", &["good"]),
                reading("db", "key"),
            ]);
        }
        self.pick([
            reading("gone", "key"),
            reading("db", "other"),
            reading("db", "key").with("spec/serviceAccountName", json!("gone")),
            pulling("app:1", &[]),
            pulling("app:1", &["gone"]),
            pulling("app:1", &["db"]),
            pulling("app:1", &["wrong"]),
            pulling("app:2", &["good"]),
            pulling("public/app:1", &["gone"]),
        ])
    }

    fn started(&mut self, pod: Value) -> Value {
        match self.dice.u8(..10) {
            0 => waiting("CreateContainerConfigError", "secret \"gone\" not found", pod),
            1 => waiting("ErrImagePull", "401 Unauthorized", pod),
            2 => crashing(pod),
            _ => running(pod),
        }
    }

    /// Gives its kind, and its objects.
    fn workload(&mut self, name: &str) -> (&'static str, Vec<Value>) {
        let [new, old] = [self.pod(name), self.pod(name)].map(|pod| self.started(pod));
        let of_an_operator = |pod: &Value, end: &str| {
            owned_by(
                "RayCluster",
                name,
                pod.clone().with("metadata/name", json!(format!("{name}-{end}"))),
            )
        };
        let mut rollout = deployed(old.clone());
        rollout[0] = workload("Deployment", &new);
        rollout[1]["spec"]["replicas"] = json!(self.dice.u8(..2));
        let strategy =
            self.pick([json!({"type": "OnDelete"}), json!({"rollingUpdate": {"partition": 1}})]);
        self.pick([
            ("pod", vec![new.clone()]),
            ("deployment", deployed(new.clone())),
            ("deployment", rollout),
            ("cronjob", failed_run(&new, "Failed to pull image: 401 Unauthorized")),
            ("raycluster", vec![of_an_operator(&new, "head"), of_an_operator(&old, "worker")]),
            ("statefulset", stateful_set_in_a_rollout(&new, old, strategy)),
        ])
    }

    fn settings(&mut self) -> Value {
        let all = format!("{}/*", self.host);
        self.pick([
            json!({}),
            json!({"warnOnly": true}),
            json!({"lateSecrets": ["gone"]}),
            json!({"images": {"public": [all]}}),
            json!({"images": {"private": [{"match": all, "pullSecret": "good"}]}}),
            json!({"checks": {"secret-missing": "ignore", "pull-denied": "ignore"}}),
        ])
    }
}

/// The states that `scan` has, of which `running` and `idle` both mean that it will start.
fn compare(seed: u64, host: &str) -> Vec<String> {
    let mut generator = Generator { dice: Rng::with_seed(seed), host: host.to_owned() };
    let workloads = NAMES.map(|name| generator.workload(name));
    let (settings, left_out) = (generator.settings(), generator.pick(["shop", "kube-system"]));
    let policy = generator.dice.bool().then(|| installed_policy(settings.clone(), left_out));
    let secrets = [
        secret("db", &["key"]),
        pull_secret("good", &[(host, PULLER)]),
        pull_secret("wrong", &[(host, "former:wrong")]),
    ];
    let cluster = Cluster::new(
        workloads.iter().flat_map(|(_, objects)| objects.clone()).chain(secrets).chain(policy),
    );
    cluster.home.write("settings", settings);
    let flags =
        [generator.pick(["", "", " -s settings"]), generator.pick(["", " --pull"])].concat();

    let report = cluster.run(&format!("scan -ojson{flags}")).json();
    assert_eq!(report["errors"], json!([]), "seed {seed}");
    let scanned: BTreeMap<&str, &Value> =
        items(&report["objects"]).map(|one| (text(&one["name"]), one)).collect();
    let registry =
        if flags.contains("--pull") { format!(" --registry {host}") } else { String::new() };
    let page = Watcher::start(&cluster, &format!("{flags}{registry}")).after_rounds(0);

    for ((kind, _), name) in workloads.iter().zip(NAMES) {
        let diagnosis = cluster.run(&format!("why {kind}/{name} -ojson{flags}")).json();
        let same_states: &[&str] = match text(&diagnosis["state"]) {
            "stuck" => &["broken"],
            "doomed" => &["doomed"],
            "unknown" => &[],
            _ => &["running", "idle"],
        };
        let object = scanned[name];
        assert!(
            same_states.contains(&text(&object["state"])),
            "seed {seed}: {diagnosis} and {object}"
        );

        let mut faults = page.lines().filter(|line| line.starts_with("podcreds_credential_fault{"));
        let series = faults.find(|line| line.contains(&format!(",name=\"{name}\"")));
        let fault =
            series.map(|line| line.split_once("state=\"").unwrap().1.split('"').next().unwrap());
        assert_eq!(fault, object["credentialFault"].as_str(), "seed {seed}: {object} and {page}");
    }
    let states: Vec<String> =
        scanned.values().map(|object| text(&object["state"]).to_owned()).collect();
    for state in &states {
        let watched =
            value(&page, &format!(r#"podcreds_workloads{{namespace="shop",state="{state}"}}"#));
        assert_eq!(
            watched,
            states.iter().filter(|own| *own == state).count() as u64,
            "seed {seed}: {page}"
        );
    }
    states
}

#[test]
fn the_three_commands_give_a_workload_the_same_state() {
    let server = Server::tls(registry::basic);
    let seen = (0..SEEDS).flat_map(|seed| compare(seed, &server.address.to_string()));
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(seen)), ["broken", "doomed", "idle", "running"]);
}
