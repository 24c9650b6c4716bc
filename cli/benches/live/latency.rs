//! `podcreds` against an API server and registries that each take 50 ms to answer.

use std::{thread, time::Duration};

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{
    client::run_against,
    deployments::Deployments,
    measure::{PODCREDS, Run},
    servers::{
        api::Objects,
        http::{Handler, Request, Response, Server},
        registry,
    },
};

const LATENCY: Duration = Duration::from_millis(50);
const PODS: usize = 3000;
const PULL_SECRETS: usize = 100;
const IMAGES: usize = 1000;
const REGISTRIES: usize = 4;
const GOAL_SECONDS: f64 = 15.0;
const GOAL_MB: i64 = 100;
const GOAL_IN_FLIGHT: usize = 16;

fn distant(handler: impl Handler) -> impl Handler {
    move |request: &Request| {
        thread::sleep(LATENCY);
        handler(request)
    }
}

fn named(kind: &str, name: &str, mut object: Value) -> Value {
    object["kind"] = json!(kind);
    object["metadata"] = json!({"name": name, "namespace": "shop"});
    object
}

/// Each pod has a Secret of its own, and shares its pull Secret and its image.
fn api_server(registries: &[Server], secret_bytes: usize) -> Server {
    let credential = json!({"auth": BASE64_STANDARD.encode(registry::PULLER)});
    let auths: Value =
        registries.iter().map(|one| (one.address.to_string(), credential.clone())).collect();
    let config = BASE64_STANDARD.encode(json!({"auths": auths}).to_string());
    let pull_secret =
        json!({"type": "kubernetes.io/dockerconfigjson", "data": {".dockerconfigjson": config}});
    let pull_secrets =
        (0..PULL_SECRETS).map(|n| named("Secret", &format!("pull-{n}"), pull_secret.clone()));
    let pods = (0..PODS).map(|n| {
        let image = format!("{}/app-{}:1", registries[n % REGISTRIES].address, n % IMAGES);
        let spec = json!({
            "imagePullSecrets": [{"name": format!("pull-{}", n % PULL_SECRETS)}],
            "containers": [{
                "name": "app",
                "image": image,
                "volumeMounts": [{"name": "own", "mountPath": "/own"}],
            }],
            "volumes": [{"name": "own", "secret": {"secretName": format!("own-{n}")}}],
        });
        named("Pod", &format!("pod-{n}"), json!({"spec": spec, "status": {"phase": "Running"}}))
    });
    let objects = Objects::new(pull_secrets.chain(pods));

    // They are made on demand, since all at once would take hundreds of MB.
    let data = json!({"data": {"KEY": BASE64_STANDARD.encode("x".repeat(secret_bytes))}});
    Server::tls(distant(move |request: &Request| match request.path.split_once("/secrets/own-") {
        Some((_, n)) => Response::json(200, &named("Secret", &format!("own-{n}"), data.clone())),
        None => objects.answer(request),
    }))
}

/// Whether the goals hold.
pub fn many_secrets() -> Result<bool> {
    let registries = [(); REGISTRIES].map(|()| Server::tls(distant(registry::basic)));
    let secrets = PODS + PULL_SECRETS;
    println!(
        "\npodcreds scan: {PODS} pods, {secrets} Secrets, {IMAGES} images on {REGISTRIES} \
         registries, {LATENCY:?} of latency (goal: {GOAL_SECONDS} s and {GOAL_MB} MB)\n"
    );
    println!("call         a Secret      time  memory  in flight: API  a registry");
    let mut goals_hold = true;
    for (call, secret_bytes) in
        [("scan", 100), ("scan --pull", 100), ("scan", 100_000), ("scan", 200_000)]
    {
        let api = api_server(&registries, secret_bytes);
        let Run { seconds, mb, .. } =
            run_against(&api, PODCREDS, call)?.summed_up_as(&format!("{PODS} accepted"))?;
        let at_registry =
            registries.iter().map(Server::most_in_flight).max().filter(|_| call != "scan");
        println!(
            "{call:<12}{secret_bytes:>7} B{seconds:>8.2} s{mb:>5} MB{:>16}{:>12}",
            api.most_in_flight(),
            at_registry.unwrap_or(0)
        );
        goals_hold &= seconds <= GOAL_SECONDS && mb <= GOAL_MB;
    }
    Ok(goals_hold)
}

/// Whether the goal holds. Replicas need the same Secret, and must not all wait for that one read.
pub fn many_replicas() -> Result<bool> {
    let cluster = Deployments { count: 300, replicas: 32, old_revisions: 0, faulty: 0 };
    let Deployments { count, replicas, .. } = cluster;
    println!(
        "\n{count} Deployments of {replicas} pods, {LATENCY:?} of latency (goal: {GOAL_IN_FLIGHT} \
         reads in flight)\n"
    );
    println!("call      time  in flight");
    let mut goal_holds = true;
    for call in ["scan", "init"] {
        let api = Server::tls(distant(move |request: &Request| cluster.answer(request)));
        let Run { seconds, .. } = run_against(&api, PODCREDS, call)?;
        println!("{call}{seconds:>8.2} s{:>11}", api.most_in_flight());
        goal_holds &= api.most_in_flight() >= GOAL_IN_FLIGHT;
    }
    Ok(goal_holds)
}
