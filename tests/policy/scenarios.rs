//! Every scenario gets its expected reply, and every check has a scenario.
//!
//! This is a test program of its own, so that each scenario is a test with a name.

mod engine;
#[allow(dead_code, reason = "the test `policy` uses the rest")]
mod host;
#[allow(dead_code, reason = "the test `policy` uses the rest")]
mod scenario;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::LazyLock,
};

use kubewarden_policy_sdk::response::ValidationResponse;
use libtest_mimic::{Arguments, Trial};
use pod_credentials_policy::{CHECKS, Impact, Reply, judge};
use serde_json::{Value, json};

use crate::{engine::Engine, scenario::Scenario};

static SCENARIOS: LazyLock<Vec<Scenario>> = LazyLock::new(scenario::all);

fn main() -> ExitCode {
    let mut tests = vec![
        test("every_check_has_a_scenario", every_check_has_a_scenario),
        test("the_docs_show_what_scenarios_say", the_docs_show_what_scenarios_say),
        test("every_scenario_has_its_own_name", every_scenario_has_its_own_name),
        test(
            "every_pod_scenario_states_what_the_kubelet_does",
            every_pod_scenario_states_what_the_kubelet_does,
        ),
        test("impacts_agree_with_the_kubelet", impacts_agree_with_the_kubelet),
    ];
    for (place, engine) in [("native", Engine::Native), ("module", Engine::Module)] {
        for scenario in SCENARIOS.iter() {
            tests.push(test(&format!("{place}::{}", scenario.name), move || run(scenario, engine)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

/// A test that fails by a panic, as one under `#[test]` does.
fn test(name: &str, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn run(scenario: &Scenario, engine: Engine) {
    engine.validate_settings(&scenario.settings.to_string()).expect(&scenario.name);
    let host = scenario.host();
    let reply = engine.evaluate(&scenario.payload(), &host);
    let mut faults = scenario.faults(&reply);
    let log = host.log.lock().unwrap().clone();
    if log.len() != usize::from(reply.lines().next().is_some())
        || scenario.expect.log.as_ref().is_some_and(|entry| Some(entry) != log.first())
    {
        faults.push(format!("{}: it logged {}", scenario.name, Value::from(log)));
    }
    let mut asked = host.asked();
    if scenario.settings["cache"] != false {
        asked.retain(|lookup| !lookup.ends_with("uncached"));
    }
    if scenario.expect.lookups.is_some_and(|count| count != asked.len()) {
        faults.push(format!("{}: it looked up {asked:?}", scenario.name));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert_the_sdk_reads_all_of(&reply);
}

/// The SDK skips a field that it does not know, so such a field is missing on the way back.
fn assert_the_sdk_reads_all_of(reply: &Reply) {
    let text = serde_json::to_string(reply).unwrap();
    let mut back = json!(serde_json::from_str::<ValidationResponse>(&text).unwrap());
    back.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    assert_eq!(back, serde_json::from_str::<Value>(&text).unwrap());
}

fn every_check_has_a_scenario() {
    for check in CHECKS.iter().map(|one| one.id) {
        assert!(SCENARIOS.iter().any(|one| one.says.contains(&format!("[{check}]"))), "{check}");
    }
}

fn the_docs_show_what_scenarios_say() {
    for path in ["README.md", "docs/tasks/rejected-deploy.md"] {
        let page = std::fs::read_to_string(in_project(path)).unwrap();
        let block = page.split("```").find(|part| part.starts_with("console")).unwrap();
        let reply = block[block.find('[').unwrap()..].trim().replace('\n', " ");
        let says_it = |one: &Scenario| one.settings.is_null() && one.says.contains(&reply);
        assert!(SCENARIOS.iter().any(says_it), "no scenario without settings says {reply}");
    }
}

fn every_scenario_has_its_own_name() {
    let mut names = BTreeSet::new();
    for scenario in SCENARIOS.iter() {
        assert!(names.insert(&scenario.name), "{}", scenario.name);
    }
}

fn every_pod_scenario_states_what_the_kubelet_does() {
    for scenario in SCENARIOS.iter() {
        assert_eq!(scenario.kubelet.is_some(), scenario.is_plain_pod(), "{}", scenario.name);
    }
}

/// `make cluster-tests` shows that the kubelet does what a scenario states.
fn impacts_agree_with_the_kubelet() {
    let (mut blocked, mut started, mut faults) = (0, 0, Vec::new());
    for scenario in SCENARIOS.iter() {
        let Some(state) = scenario.kubelet.as_deref() else { continue };
        let Ok(judgement) = judge(&scenario.payload(), &scenario.host()) else { continue };
        let gravest = judgement.findings.iter().map(|finding| finding.impact).max();
        let must_run = match gravest {
            _ if state.starts_with("skip: ") => continue,
            Some(Impact::BlocksStart) => false,
            // Admission cannot know that a registry or a node lacks an image.
            _ if state.starts_with("ErrImage") => continue,
            Some(Impact::BreaksProgram | Impact::None) => true,
            _ => continue,
        };
        *if must_run { &mut started } else { &mut blocked } += 1;
        if must_run != (state == "Running") {
            faults.push(format!("{}: {gravest:?}, but {state}", scenario.name));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(blocked > 30 && started > 30, "only {blocked} were blocked, and {started} started");
}
