//! The faults of tests/cluster/night, none of which comes with a deploy.

use serde_json::Value;

use super::{Namespaces, inside, kubectl, podcreds, wait_for};
use crate::run::{Run, finish, items, text};

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn each_fault_of_a_night_gets_the_right_answer() {
    let _namespaces = Namespaces("viewers legacy batch fixed rotated");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cluster/night/break");
    finish(inside("bash", "--").arg(script), "").exits(0);

    why_knows_what_happened();
    scan_knows_what_will_not_start_again();
    uses_finds_other_kinds_and_old_values();
    init_is_not_misled();
    the_role_view_is_enough();
    the_advice_fixes_it();
}

fn why(call: &str) -> Run {
    podcreds(&format!("why -n {call}"), "")
}

fn why_knows_what_happened() {
    for flag in ["", " --pull"] {
        why(&format!("batch cronjob/nightly{flag}"))
            .exits(1)
            .says("cause  [pull-denied]")
            .lacks("not about credentials");
        why(&format!("legacy deploy/cached{flag}")).exits(1).says("would not start again");
    }
    for workload in ["fixed deploy/late", "fixed sts/pg", "fixed pod/pg-0"] {
        why(workload).exits(1).says("delete the pod");
    }
    why("rotated deploy/app").exits(1).says("is therefore dead").says("Secret \"db\" changed at");
    why("legacy deploy/freeload --pull")
        .exits(1)
        .says("would not start again")
        .says("has it cached");
    why("viewers deploy/static --pull").exits(0).says("is healthy");
}

fn scan_knows_what_will_not_start_again() {
    let faults = |call: &str| -> Vec<String> {
        let report = podcreds(call, "").exits(1).json();
        let at_fault = items(&report["objects"]).filter(|one| one["credentialFault"].is_string());
        let mut all: Vec<String> =
            at_fault.map(|one| format!("{} {}", text(&one["name"]), text(&one["state"]))).collect();
        all.sort();
        all
    };
    assert_eq!(
        faults("scan -A -ojson"),
        ["cached doomed", "late broken", "nightly doomed", "pg broken"]
    );
    assert_eq!(
        faults("scan --node node1 --pull -ojson"),
        ["cached doomed", "freeload doomed", "late broken", "pg broken"]
    );
    assert_eq!(faults("scan -n batch --pull -ojson"), ["nightly doomed"]);
    podcreds("scan -n viewers --pull", "").exits(0).says("the policy is not installed");
    podcreds("scan --node node2", "").exits(2).says("does not exist");
}

fn uses_finds_other_kinds_and_old_values() {
    podcreds("uses secret/site-tls -n viewers", "")
        .exits(0)
        .says("Ingress site  spec.tls[0].secretName");
    podcreds("uses secret/db -n rotated", "").exits(0).says("read before it last changed");
    podcreds("uses registry/registry.example.com -A", "")
        .exits(0)
        .says("CronJob batch/nightly")
        .says("ServiceAccount fixed/late")
        .says("with no credentials");
}

fn init_is_not_misled() {
    for call in ["init -A", "init -A --pull"] {
        let run = podcreds(call, "");
        let settings: Value =
            serde_saphyr::from_str(&run.exits(0).says("legacy/freeload").out).unwrap();
        assert_eq!(
            settings["images"]["private"][0]["match"], "registry.example.com/*",
            "{}",
            run.out
        );
        assert_eq!(items(&settings["tokens"]["required"]).count(), 0, "{}", run.out);
    }
}

fn the_role_view_is_enough() {
    kubectl("-n fixed create serviceaccount viewer", &[]);
    kubectl(
        "-n fixed create rolebinding viewer --clusterrole=view --serviceaccount=fixed:viewer",
        &[],
    );
    let token = kubectl("-n fixed create token viewer", &[]);
    let config = tempfile::NamedTempFile::new().unwrap();
    let own = kubectl("config view --raw", &[])
        .replace("token: admin", &format!("token: {}", token.trim()));
    std::fs::write(&config, own).unwrap();
    let run = why(&format!("fixed sts/pg --kubeconfig {}", config.path().display()));
    run.exits(1)
        .says("cause  [secret-key-missing]")
        .says("delete the pod")
        .says("Kubernetes' words");
}

fn the_advice_fixes_it() {
    kubectl("-n fixed delete pods --all", &[]);
    kubectl("-n rotated delete pods --all", &[]);
    for workload in ["fixed deploy/late", "fixed sts/pg", "rotated deploy/app"] {
        wait_for(|| {
            Some(why(workload).out)
                .filter(|out| out.contains("is healthy") && !out.contains("  also "))
                .ok_or(why(workload).out)
        });
    }
}
