//! The kubelet as judge.

mod node;

use std::collections::{BTreeMap, BTreeSet};

use node::{Outcome, Trial};
use pod_credentials_policy::{Reply, evaluate};
use serde_json::{Value, json};

use crate::{
    generate::Generator,
    host::{FakeHost, object, pod_payload},
    scenario::{self, Scenario, repaired, words},
};

const GENERATED: u64 = 300;

fn is_run(scenario: &Scenario) -> bool {
    let skipped = scenario.kubelet.as_ref().and_then(|outcome| outcome.strip_prefix("skip: "));
    skipped.inspect(|why| println!("skipped: {}: {why}", scenario.name));
    scenario.is_plain_pod() && skipped.is_none()
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn every_scenario_ends_as_it_states_and_every_repaired_pod_runs() {
    let scenarios: Vec<Scenario> = scenario::all().into_iter().filter(is_run).collect();
    let trial = |scenario: &Scenario, pod: Value| Trial {
        objects: scenario.host().objects,
        pod,
        probe: scenario.probe.as_ref().map(|probe| probe.run.clone()),
    };
    let trials = scenarios.iter().map(|scenario| trial(scenario, scenario.template())).collect();
    let (mut faults, mut repairs) = (Vec::new(), Vec::new());
    for (scenario, outcome) in scenarios.iter().zip(node::run("scenario", trials)) {
        let tokens_differ = scenario.token_in.as_ref().is_some_and(|all| *all != outcome.token_in);
        let probe_differs =
            scenario.probe.as_ref().is_some_and(|probe| probe.succeeds != outcome.probe_succeeded);
        if scenario.kubelet.as_ref() != Some(&outcome.state) || tokens_differ || probe_differs {
            faults.push(format!(
                "{}: {}, tokens in {:?}, probe {}",
                scenario.name, outcome.state, outcome.token_in, outcome.probe_succeeded
            ));
        }
        // The pod that the real API server made gets the same reply as the imitation.
        let admitted = with_its_own_commands(outcome.admitted, scenario);
        let reply = evaluate(&pod_payload(&admitted, &scenario.settings), &scenario.host());
        faults.extend(scenario.faults(&reply));
        repairs.extend(repaired(&reply).map(|pod| (scenario, pod)));
    }

    let trials = repairs.iter().map(|(scenario, pod)| trial(scenario, pod.clone())).collect();
    for ((scenario, pod), outcome) in repairs.iter().zip(node::run("repaired", trials)) {
        let Outcome { state, token_in, lacks_a_pull_secret, .. } = outcome;
        let name = |container: &mut Value| container["name"].as_str().unwrap().to_owned();
        let with_token: BTreeSet<String> = match scenario.expect.automount {
            Some(false) => BTreeSet::new(),
            _ => scenario::containers(&mut pod.clone()).map(name).collect(),
        };
        // An absent Secret may be kept, but then the reply says so.
        let keeps_one =
            scenario.says.lines().any(|line| line.contains("[pull-secret-missing] Secret"));
        if state != "Running" || lacks_a_pull_secret != keeps_one || token_in != with_token {
            faults.push(format!(
                "{}, repaired: {state}, {lacks_a_pull_secret}, {token_in:?}",
                scenario.name
            ));
        }
    }
    println!(
        "{} scenarios and {} repaired pods ran on the kubelet",
        scenarios.len(),
        repairs.len()
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// On the node, each container runs a command of the test's.
fn with_its_own_commands(mut admitted: Value, scenario: &Scenario) -> Value {
    let mut written = scenario.template();
    for (ran, own) in scenario::containers(&mut admitted).zip(scenario::containers(&mut written)) {
        ran["command"] = own["command"].take();
    }
    admitted
}

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn the_policy_and_the_kubelet_agree_on_generated_credentials_and_images() {
    let trials: Vec<Trial> = (0..GENERATED).map(generated).collect();
    let (mut faults, mut counts) = (Vec::new(), BTreeMap::new());
    let settings = json!({
        "phase": "validate",
        "checks": {"pull-secret-unusable": "warn"},
        "images": {"private": [{"match": "*registry*/*"}, {"match": "docker.io/*"}]},
    });
    for (trial, outcome) in trials.iter().zip(node::run("generated", trials.clone())) {
        let host = FakeHost::with(trial.objects.clone());
        let reply = evaluate(&pod_payload(&outcome.admitted, &settings), &host);
        if foretold(&reply) != outcome.state {
            faults.push(format!(
                "{}: {}\n{}\n{}",
                outcome.state,
                trial.pod,
                json!(trial.objects),
                words(&reply)
            ));
        }
        *counts.entry(outcome.state).or_insert(0) += 1;
    }
    println!("{GENERATED} generated pods, {} disagreements: {counts:?}", faults.len());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(
        counts.len() == 3 && counts.values().all(|count| *count >= 15),
        "one-sided: {counts:?}"
    );
}

fn generated(seed: u64) -> Trial {
    let mut generator = Generator::seeded(seed);
    let image = generator.image();
    let names = if generator.one_in(4) { &["a", "b"][..] } else { &["a"] };
    let mut objects = vec![object("ServiceAccount", "default", json!({}))];
    objects.extend(names.iter().map(|name| generator.pull_secret(name, &image)));
    let spec = json!({
        "imagePullSecrets": names.iter().map(|name| json!({"name": name})).collect::<Value>(),
        "containers": [{"name": "app", "image": image.name}],
    });
    Trial { objects, pod: json!({"spec": spec}), probe: None }
}

fn foretold(reply: &Reply) -> &'static str {
    if reply.lines().any(|line| line.check == "image-invalid") {
        "InvalidImageName"
    } else if reply.accepted {
        "Running"
    } else {
        "ErrImagePull"
    }
}
