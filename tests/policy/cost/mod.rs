//! No request costs the module more than a fixed number of instructions for each byte of the request
//! and its answers. Instructions are counted, so the machine's load plays no part.

mod in_full;
mod shapes;

use std::{
    collections::BTreeSet,
    sync::{LazyLock, atomic::Ordering},
};

use module_runner::Module;
use serde_json::{Value, json};
use shapes::{SHAPES, World};

use crate::{
    generate::Generator,
    host::{FakeHost, object, pod_payload},
    in_project, meter,
    scenario::words,
};

const MOST_PER_BYTE: u64 = 1500;

static METERED: LazyLock<Module> = LazyLock::new(|| meter::load(&in_project("policy.wasm")));

/// A policy that gives up is cheap. So it must do that only where `passes_a_cap` says so.
fn per_byte(payload: &[u8], host: &FakeHost, passes_a_cap: bool) -> u64 {
    let cost = METERED.meter(payload, host).unwrap();
    let gave_up = cost.reply.audit_annotations.values().any(|ids| ids.contains("lookup-failed"));
    assert!(cost.reply.code.is_none() && (passes_a_cap || !gave_up), "{}", words(&cost.reply));
    cost.instructions.unwrap() / (payload.len() + host.bytes.load(Ordering::Relaxed)) as u64
}

fn host(world: &World) -> FakeHost {
    let account = object("ServiceAccount", "app", world.account.clone());
    FakeHost::with(world.secrets.iter().cloned().chain([account]).collect())
}

/// The dearest ways through the policy: with a repair, with two templates to judge, and with typos
/// to seek.
fn dearest(world: &World, passes_a_cap: bool) -> u64 {
    let strict = json!({
        "annotate": true,
        "images": {"private": [{"match": "*.private/*", "pullSecret": "s0"}]},
        "tokens": {"forbidden": [{"namespaces": ["*"]}], "maxExpirationSeconds": 600},
    });
    let needy =
        json!({"checks": {"token-missing": "fix"}, "tokens": {"required": [{"images": ["*"]}]}});
    let uid = "5677569c-c984-49c4-b997-0de6be30e5a5";
    let metadata =
        json!({"name": "web", "namespace": "shop", "uid": uid, "labels": {"app": "web"}});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": world.spec});
    let update = |old: &Value| {
        let payload = json!({
            "settings": {"checks": {"secret-missing": "reject"}},
            "request": {
                "kind": {"group": "apps", "kind": "Deployment"}, "operation": "UPDATE", "namespace": "shop",
                "object": {"spec": {"template": {"metadata": {"labels": {"new": "yes"}}, "spec": world.spec}}},
                "oldObject": {"spec": {"template": old}},
            },
        });
        payload.to_string().into_bytes()
    };
    let empty = json!({"spec": World::new().spec});
    let payloads =
        [pod_payload(&pod, &strict), pod_payload(&pod, &needy), update(&pod), update(&empty)];
    payloads.iter().map(|payload| per_byte(payload, &host(world), passes_a_cap)).max().unwrap()
}

#[test]
fn no_shape_costs_more_than_its_size_allows() {
    let mut faults = Vec::new();
    for (name, largest_in_full, shape) in SHAPES {
        for size in BTreeSet::from([40, *largest_in_full, 1000]) {
            let mut world = World::new();
            shape(&mut world, size);
            let cost = dearest(&world, size > *largest_in_full);
            println!("{cost:>5} for {size} {name}");
            if cost > MOST_PER_BYTE {
                faults.push(format!("{size} {name}: {cost} instructions a byte"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn nor_does_a_mix_of_shapes() {
    for seed in 0..12 {
        let (mut generator, mut world) = (Generator::seeded(seed), World::new());
        let mut names = Vec::new();
        for _ in 0..4 {
            let (name, _, shape) = generator.pick(SHAPES);
            shape(&mut world, generator.0.usize(10..600));
            names.push(name);
        }
        let cost = dearest(&world, true);
        assert!(cost <= MOST_PER_BYTE, "seed {seed}, {names:?}: {cost} instructions a byte");
    }
}

#[test]
fn nor_does_the_deletion_of_a_secret_that_many_pods_pull_with() {
    for (name, largest_in_full, shape) in SHAPES.iter().filter(|row| row.0.contains("credentials"))
    {
        let mut world = World::new();
        shape(&mut world, *largest_in_full);
        let spec = |n: usize| json!({"imagePullSecrets": [{"name": "s0"}], "containers": [{"name": "c", "image": format!("r.h{n}.private/a")}]});
        let pods: Vec<Value> =
            (0..500).map(|n| object("Pod", &format!("p{n}"), json!({"spec": spec(n)}))).collect();
        let request = json!({"kind": {"kind": "Secret"}, "operation": "DELETE", "namespace": "shop", "oldObject": world.secrets[0]});
        let payload = json!({"request": request, "settings": {"phase": "secrets"}}).to_string();
        let cost =
            per_byte(payload.as_bytes(), &FakeHost { pods: Some(pods), ..host(&world) }, false);
        assert!(cost <= MOST_PER_BYTE, "{name}: {cost} instructions a byte");
    }
}
