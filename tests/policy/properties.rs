//! What holds for every pod, shown on seeded random ones.

use base64::{Engine, prelude::BASE64_STANDARD};
use pod_credentials_policy::api_server::admit;
use pod_credentials_policy::{Action, CHECKS, Reply, evaluate, slim_secret};
use serde_json::{Value, json};

use crate::{
    engine,
    generate::{Generator, PASSWORD, World},
    host::{FakeHost, pod_payload},
    scenario::{containers, repaired, verdict, words},
};

const SEEDS: u64 = 3000;

/// Each with its pod admitted.
fn worlds(count: u64) -> impl Iterator<Item = (u64, Generator, World)> {
    (0..count).map(|seed| {
        let mut generator = Generator::seeded(seed);
        let mut world = generator.world();
        admit(&mut world.pod, &world.account);
        (seed, generator, world)
    })
}

fn judge(world: &World, pod: &Value) -> Reply {
    reply(&pod_payload(pod, &world.settings), &FakeHost::with(world.objects.clone()))
}

/// Every reply of these tests passes through here, so none can leak unseen.
fn reply(payload: &[u8], host: &FakeHost) -> Reply {
    let reply = evaluate(payload, host);
    let patched = repaired(&reply).unwrap_or_default();
    let annotation = &patched["metadata"]["annotations"];
    let log = host.log.lock().unwrap();
    let output = format!("{} {annotation} {:?} {log:?}", words(&reply), reply.audit_annotations);
    let encoded = BASE64_STANDARD.encode(format!("puller:{PASSWORD}"));
    for value in [PASSWORD, &BASE64_STANDARD.encode(PASSWORD), &encoded[..16]] {
        assert!(!output.contains(value), "{output}");
    }
    // The API server passes such warnings on whole.
    assert_eq!(reply.accepted, reply.message.is_none(), "{output}");
    let lengths = reply.warnings.iter().map(|warning| warning.chars().count());
    assert!(lengths.clone().all(|length| length <= 256) && lengths.sum::<usize>() <= 4096);
    assert!(!reply.warnings.concat().contains(char::is_control), "{output}");
    reply
}

fn repairs() -> Vec<(u64, World, Value)> {
    let repair = |(seed, _, world): (u64, _, World)| {
        repaired(&judge(&world, &world.pod)).map(|pod| (seed, world, pod))
    };
    let repairs: Vec<_> = worlds(SEEDS).filter_map(repair).collect();
    assert!(repairs.len() > 300, "only {} pods were repaired", repairs.len());
    repairs
}

#[test]
fn a_repaired_pod_is_accepted_with_no_further_patch() {
    for (seed, world, mut pod) in repairs() {
        // The API server runs its own plugins again after a patch.
        admit(&mut pod, &world.account);
        let again = judge(&world, &pod);
        assert!(matches!(verdict(&again), "accept" | "warn"), "seed {seed}: {}", words(&again));
    }
}

#[test]
fn a_repair_touches_only_its_own_fields() {
    let without_injected = |holder: &mut Value, list: &str| {
        let mut entries = holder[list].as_array().cloned().unwrap_or_default();
        entries.retain(|entry| entry["name"] != "kube-api-access-xxxxx");
        holder[list] = entries.into();
    };
    let rest = |mut pod: Value| {
        pod["metadata"]["annotations"] = Value::Null;
        pod["spec"]["imagePullSecrets"] = Value::Null;
        pod["spec"]["automountServiceAccountToken"] = Value::Null;
        without_injected(&mut pod["spec"], "volumes");
        containers(&mut pod).for_each(|container| without_injected(container, "volumeMounts"));
        pod
    };
    for (seed, world, pod) in repairs() {
        assert_ne!(pod, world.pod, "seed {seed}");
        assert_eq!(rest(pod), rest(world.pod), "seed {seed}");
    }
}

#[test]
fn no_payload_causes_a_panic_or_a_leak() {
    let mut unreadable = 0;
    for (_, mut generator, mut world) in worlds(SEEDS) {
        let mut garbled = pod_payload(&world.pod, &world.settings);
        generator.garble(&mut garbled);
        reply(&garbled, &FakeHost::with(world.objects.clone()));
        generator.spoil(&mut world.pod);
        unreadable += usize::from(judge(&world, &world.pod).code == Some(400));
        // An error in the settings rightly quotes them, and these now hold the password.
        generator.spoil(&mut world.settings);
        evaluate(&pod_payload(&world.pod, &world.settings), &FakeHost::with(world.objects));
    }
    assert!(unreadable > 300, "only {unreadable} were unreadable");
}

#[test]
fn no_request_about_a_secret_causes_a_panic_or_a_leak() {
    let mut with_findings = 0;
    for (_, mut generator, world) in worlds(SEEDS / 3) {
        let (operation, object) = generator.pick(&[
            ("DELETE", &Value::Null),
            ("UPDATE", &world.objects[1]),
            ("UPDATE", &world.objects[2]),
        ]);
        let mut request = json!({
            "kind": {"kind": "Secret"}, "operation": operation, "namespace": "shop",
            "userInfo": {"username": "admin"}, "oldObject": world.objects[0], "object": object,
        });
        let mut pod = world.pod.clone();
        if generator.one_in(3) {
            generator.spoil(&mut request["oldObject"]["data"]);
            generator.spoil(&mut pod["spec"]);
        }
        let host = FakeHost { pods: Some(vec![pod]), ..FakeHost::with(world.objects.clone()) };
        let payload = json!({"request": request, "settings": {"phase": "secrets"}});
        let reply = reply(payload.to_string().as_bytes(), &host);
        assert!(reply.accepted);
        with_findings += usize::from(reply.lines().next().is_some());
    }
    assert!(with_findings > 200, "only {with_findings} had findings");
}

#[test]
fn no_docker_config_or_object_causes_a_panic_or_a_leak() {
    for (_, mut generator, mut world) in worlds(SEEDS) {
        world.pod["spec"]["imagePullSecrets"] =
            json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]);
        for value in world.objects[0]["data"].as_object_mut().unwrap().values_mut() {
            let mut config = BASE64_STANDARD.decode(value.as_str().unwrap()).unwrap();
            generator.garble(&mut config);
            *value = BASE64_STANDARD.encode(config).into();
        }
        generator.spoil(&mut world.objects[1]["data"]);
        generator.spoil(&mut world.objects[3]);
        judge(&world, &world.pod);
    }
}

#[test]
fn what_cannot_be_read_is_never_held_against_a_pod() {
    for (seed, _, mut world) in worlds(SEEDS) {
        world.settings["checks"]["lookup-failed"] = json!("warn");
        let payload = pod_payload(&world.pod, &world.settings);
        let blind = FakeHost { error: Some("timeout".to_owned()), ..FakeHost::default() };
        let unseeing = reply(&payload, &blind);
        assert!(
            unseeing.accepted || !judge(&world, &world.pod).accepted,
            "seed {seed}: {}",
            words(&unseeing)
        );
    }
}

#[test]
fn a_milder_action_never_makes_a_verdict_stricter() {
    use Action::{Fix, FixOrReject, Ignore, Reject, RejectUpdates, Warn};
    const MILDEST_FIRST: [Action; 6] = [Ignore, Warn, RejectUpdates, Fix, FixOrReject, Reject];
    let mut compared = 0;
    for (seed, _, mut world) in worlds(SEEDS / 3) {
        world.settings["phase"] = json!(if seed % 3 == 0 { "validate" } else { "both" });
        if !judge(&world, &world.pod).accepted {
            continue;
        }
        let settings = world.settings.clone();
        let actions = settings["checks"].as_object().unwrap();
        // `reject` refuses the pod as it is, which the repair of another check may have fixed.
        let relies_on_repairs = actions.values().any(|action| action == "reject");
        for check in CHECKS {
            let given = actions
                .get(check.id.name())
                .map(|action| serde_json::from_value(action.clone()).unwrap());
            let action: Action = given.unwrap_or(check.default);
            let milder = MILDEST_FIRST.iter().take_while(|milder| **milder != action);
            for milder in milder.filter(|milder| check.actions().contains(milder)) {
                world.settings = settings.clone();
                world.settings["checks"][check.id.name()] = json!(milder);
                if action.repairs() && !milder.repairs() && relies_on_repairs {
                    continue;
                }
                let reply = judge(&world, &world.pod);
                assert!(reply.accepted, "seed {seed}, {}: {milder:?}\n{}", check.id, words(&reply));
                compared += 1;
            }
        }
    }
    assert!(compared > 5000, "only {compared} were compared");
}

fn update(world: &World, old: &Value, new: &Value, client: &str) -> Value {
    let request = json!({
        "kind": {"group": "apps", "kind": "Deployment"}, "operation": "UPDATE", "namespace": "shop",
        "userInfo": {"username": "admin"}, "options": {"fieldManager": client},
        "oldObject": {"spec": {"template": old}, "status": {"replicas": 2, "readyReplicas": 2}},
        "object": {"spec": {"template": new}},
    });
    json!({"request": request, "settings": world.settings})
}

fn answer(world: &World, payload: &Value) -> Reply {
    reply(payload.to_string().as_bytes(), &FakeHost::with(world.objects.clone()))
}

#[test]
fn a_restart_is_never_refused() {
    let mut with_findings = 0;
    for seed in 0..SEEDS / 3 {
        let world = Generator::seeded(seed).world();
        let mut restarted = world.pod.clone();
        restarted["metadata"]["annotations"]["restartedAt"] = json!("now");
        let reply = answer(&world, &update(&world, &world.pod, &restarted, "kubectl-patch"));
        assert!(reply.accepted, "seed {seed}: {}", words(&reply));
        with_findings += usize::from(!reply.warnings.is_empty());
    }
    assert!(with_findings > 300, "only {with_findings} had findings");
}

#[test]
fn a_refused_update_offers_the_annotation_exactly_if_that_lifts_it() {
    let (mut lifted, mut kept) = (0, 0);
    for seed in 0..SEEDS / 3 {
        let mut generator = Generator::seeded(seed);
        let (world, old) = (generator.world(), generator.world().pod);
        let client = generator.pick(&["kubectl-edit", "helm", "kubectl", "helm-controller"]);
        let mut payload = update(&world, &old, &world.pod, client);
        let Some(refusal) = answer(&world, &payload).message else { continue };
        let offer = refusal.split_once("pod-credentials/allow=");
        let value = offer.map_or("true", |(_, rest)| rest.split_once('.').unwrap().0);
        payload["request"]["object"]["metadata"] =
            json!({"annotations": {"pod-credentials/allow": value}});
        let is_lifted = answer(&world, &payload).accepted;
        assert_eq!(offer.is_some(), is_lifted, "seed {seed}: {refusal}");
        *if is_lifted { &mut lifted } else { &mut kept } += 1;
        // Nor does any old object cause a panic or a leak.
        generator.spoil(&mut payload["request"]["oldObject"]);
        answer(&world, &payload);
    }
    assert!(lifted > 50 && kept > 50, "only {lifted} were lifted, and {kept} kept");
}

#[test]
fn mutating_and_then_validating_agrees_with_both() {
    for (seed, _, mut world) in worlds(SEEDS) {
        let (account, pod) = (world.account.clone(), world.pod.clone());
        let mut in_phase = |phase: &str, pod: &Value| {
            world.settings["phase"] = json!(phase);
            let reply = judge(&world, pod);
            let mut admitted = repaired(&reply).unwrap_or(pod.clone());
            admit(&mut admitted, &account);
            (reply, admitted)
        };
        let (at_once, admitted) = in_phase("both", &pod);
        let (_, mutated) = in_phase("mutate", &pod);
        let (in_turns, _) = in_phase("validate", &mutated);
        assert_eq!(at_once.message, in_turns.message, "seed {seed}");
        assert!(!at_once.accepted || admitted == mutated, "seed {seed}");
    }
}

/// While settings change, a pod can meet the mutating policy with one set and the validating policy
/// with another. The mutating policy can also time out.
#[test]
fn a_pod_that_missed_its_repair_is_accepted_as_repaired_and_never_patched() {
    for (seed, mut world, _) in repairs() {
        // The mutating policy alone repairs some pods that the validating one rejects.
        if world.settings["phase"] == "mutate" {
            continue;
        }
        world.settings["phase"] = json!("validate-as-repaired");
        let reply = judge(&world, &world.pod);
        assert_eq!(verdict(&reply), "warn", "seed {seed}: {}", words(&reply));
    }
}

#[test]
fn a_slimmed_secret_is_judged_as_the_whole() {
    for (seed, _, mut world) in worlds(SEEDS / 3) {
        let whole = judge(&world, &world.pod);
        for secret in world.objects.iter_mut().filter(|object| object["kind"] == "Secret") {
            *secret = serde_json::from_slice(&slim_secret(secret.to_string().as_bytes())).unwrap();
        }
        assert_eq!(json!(judge(&world, &world.pod)), json!(whole), "seed {seed}");
    }
}

#[test]
fn the_same_request_gives_the_same_reply_and_look_ups_natively_and_in_the_module() {
    for (seed, _, world) in worlds(300) {
        let payload = pod_payload(&world.pod, &world.settings);
        let run = |engine: engine::Engine| {
            let host = FakeHost::with(world.objects.clone());
            (json!(engine.evaluate(&payload, &host)), host.asked())
        };
        let first = run(engine::Engine::Native);
        assert_eq!(first, run(engine::Engine::Native), "seed {seed}");
        assert_eq!(first, run(engine::Engine::Module), "seed {seed}");
        let distinct: std::collections::BTreeSet<&String> = first.1.iter().collect();
        assert_eq!(distinct.len(), first.1.len(), "seed {seed}: {:?}", first.1);
    }
}
