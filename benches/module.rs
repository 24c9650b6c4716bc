//! What one request costs the module. `typical.json` is a real API server's request for a pod with
//! one pull Secret, with the objects of its namespace.

#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/policy/host.rs"]
mod host;
#[path = "../tests/policy/meter.rs"]
mod meter;

use std::{path::Path, process::ExitCode};

use host::FakeHost;
use serde_json::{Value, json};

const LARGEST_MODULE: u64 = 1_250_000;

/// The name, and the number of containers with 40 variables each.
const SIZES: [(&str, usize); 3] = [("typical", 0), ("large", 8), ("huge", 80)];
const OUTCOMES: [(&str, &[&str]); 3] =
    [("healthy", &["regcred"]), ("repaired", &["", "regcred"]), ("rejected", &["absent"])];
const GOALS: [(&str, &str, u64); 4] = [
    ("typical", "healthy", 210_000),
    ("large", "healthy", 1_100_000),
    ("huge", "healthy", 9_000_000),
    ("huge", "repaired", 26_000_000),
];
const GOAL_WITH_LONG_SETTINGS: u64 = 1_500_000;

/// As `podcreds init` writes them for a big cluster.
fn long_settings() -> Value {
    let public = (0..150).map(|n| format!("quay.io/owner{n}/app"));
    let required = (0..100)
        .map(|n| json!({"namespaces": [format!("team-{n}")], "serviceAccounts": ["operator"]}));
    let overrides = (0..60).map(|n| {
        let selector = json!({"namespaces": [format!("legacy-{n}")], "labels": {"app": "old"}});
        json!({"match": selector, "checks": {"secret-missing": "warn"}})
    });
    json!({
        "images": {"public": public.collect::<Value>()},
        "tokens": {"required": required.collect::<Value>()},
        "overrides": overrides.collect::<Value>(),
    })
}

fn payload(typical: &Value, containers: usize, pull_secrets: &[&str], settings: &Value) -> Vec<u8> {
    let mut request = typical["request"].clone();
    let spec = &mut request["object"]["spec"];
    spec["imagePullSecrets"] = pull_secrets.iter().map(|name| json!({"name": name})).collect();
    let mut container = spec["containers"][0].clone();
    container["env"] =
        (0..40).map(|n| json!({"name": format!("V{n}"), "value": "x".repeat(30)})).collect();
    let named = |n: usize| -> Value {
        container["name"] = json!(format!("c{n}"));
        container.clone()
    };
    if containers > 0 {
        spec["containers"] = (0..containers).map(named).collect();
    }
    json!({"request": request, "settings": settings}).to_string().into_bytes()
}

fn main() -> anyhow::Result<ExitCode> {
    let path = Path::new("policy.wasm");
    let module = meter::load(path);
    let typical: Value = serde_json::from_str(include_str!("typical.json"))?;
    let objects: Vec<Value> = serde_json::from_value(typical["cluster"].clone())?;
    let size = path.metadata()?.len();
    let mut goals_hold = size <= LARGEST_MODULE;
    println!("policy.wasm: {size} bytes (goal {LARGEST_MODULE})\n");
    println!("size     pod       request  instructions      goal    memory  look-ups");
    for (size, containers) in SIZES {
        for (outcome, pull_secrets) in OUTCOMES {
            let payload = payload(&typical, containers, pull_secrets, &json!({}));
            let host = FakeHost::with(objects.clone());
            let cost = module.meter(&payload, &host)?;
            let lookups = host.asked().len();
            assert_eq!(cost.reply.accepted, outcome != "rejected");
            assert_eq!(cost.reply.mutated_object.is_some(), outcome == "repaired");
            let goal =
                GOALS.iter().find(|goal| (goal.0, goal.1) == (size, outcome)).map(|goal| goal.2);
            let instructions = cost.instructions.unwrap_or(u64::MAX);
            goals_hold &= goal.is_none_or(|goal| instructions <= goal);
            println!(
                "{size:<9}{outcome:<9}{:>4} KiB{:>14}{:>10}{:>6} KiB{lookups:>10}",
                payload.len() / 1024,
                instructions,
                goal.map(|goal| goal.to_string()).unwrap_or_default(),
                cost.memory / 1024,
            );
        }
    }
    let settings = long_settings();
    let cost =
        module.meter(&payload(&typical, 0, &["regcred"], &settings), &FakeHost::with(objects))?;
    assert!(cost.reply.accepted && cost.reply.warnings.is_empty());
    let instructions = cost.instructions.unwrap_or(u64::MAX);
    goals_hold &= instructions <= GOAL_WITH_LONG_SETTINGS;
    println!(
        "\ntypical and healthy, with {} bytes of settings: {instructions} instructions (goal {GOAL_WITH_LONG_SETTINGS})",
        settings.to_string().len()
    );
    Ok(if goals_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
