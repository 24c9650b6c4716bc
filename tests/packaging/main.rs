//! The files that describe the policy to others say what the code does.

mod generated;
mod links;

use std::{collections::BTreeSet, fs};

use pod_credentials_policy::PodKind;
use serde_json::{Value, json};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const CHARTS: [&str; 2] = ["charts/pod-credentials", "charts/podcreds"];

fn in_project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &str) -> String {
    fs::read_to_string(in_project(path)).expect(path)
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// Each group, resource and operation.
fn triples(rules: &Value) -> BTreeSet<[String; 3]> {
    let words = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
    let mut triples = BTreeSet::new();
    for rule in rules.as_array().unwrap() {
        let [group] = &words(&rule["apiGroups"])[..] else { panic!("one group a rule") };
        for resource in words(&rule["resources"]) {
            let triple = |operation| [group.clone(), resource.clone(), operation];
            triples.extend(words(&rule["operations"]).into_iter().map(triple));
        }
    }
    triples
}

/// A Pod's updates are never judged.
fn judged() -> BTreeSet<[String; 3]> {
    let mut triples = BTreeSet::new();
    for kind in PodKind::ALL {
        let operations = if kind.is_pod() { &["CREATE"][..] } else { &["CREATE", "UPDATE"] };
        let triple = |operation: &&str| [kind.group, kind.plural, operation].map(str::to_owned);
        triples.extend(operations.iter().map(triple));
    }
    triples
}

#[test]
fn every_file_has_the_crates_version() {
    let (metadata, package) = (yaml(&read("metadata.yml")), yaml(&read("artifacthub-pkg.yml")));
    let address = metadata["annotations"]["io.kubewarden.policy.ociUrl"].as_str().unwrap();
    assert_eq!(metadata["annotations"]["io.kubewarden.policy.version"], VERSION);
    assert_eq!(package["version"], VERSION);
    assert_eq!(package["containersImages"][0]["image"], format!("{address}:v{VERSION}"));
    let module = yaml(&read("deploy/base/common.yaml"))["spec"]["module"].take();
    assert_eq!(module, format!("registry://{address}:v{VERSION}"));
    assert!(read("docs/reference/kwctl.md").contains(module.as_str().unwrap()));
    for folder in CHARTS {
        let chart = yaml(&read(&format!("{folder}/Chart.yaml")));
        assert_eq!([&chart["version"], &chart["appVersion"]], [VERSION, VERSION], "{folder}");
    }
    assert!(read("cli/Cargo.toml").contains(&format!("\nversion = \"{VERSION}\"\n")));
}

#[test]
fn the_rules_are_the_requests_that_the_policy_judges() {
    let package = yaml(&read("artifacthub-pkg.yml"));
    let policies: Vec<Value> =
        read("deploy/base/policies.yaml").split("\n---\n").map(yaml).collect();
    assert_eq!(triples(&yaml(&read("metadata.yml"))["rules"]), judged());
    assert_eq!(
        triples(&yaml(package["annotations"]["kubewarden/rules"].as_str().unwrap())),
        judged()
    );
    assert_eq!(triples(&policies[1]["spec"]["rules"]), judged());
    assert_eq!(json!(triples(&policies[0]["spec"]["rules"])), json!([["", "pods", "CREATE"]]));
}

fn kinds(names: &[&str]) -> Value {
    let version = |name| if name == "CronJob" { "batch/v1" } else { "v1" };
    names.iter().map(|&name| json!({"apiVersion": version(name), "kind": name})).collect()
}

#[test]
fn each_policy_is_granted_the_kinds_that_it_reads_and_nothing_else() {
    let granted = |path| yaml(&read(path))["spec"]["contextAwareResources"].take();
    assert_eq!(granted("deploy/base/common.yaml"), kinds(&["Secret", "ServiceAccount"]));
    let of_the_guard = kinds(&["Secret", "ServiceAccount", "Pod", "CronJob", "Namespace"]);
    assert_eq!(granted("deploy/components/secrets/policy.yaml"), of_the_guard);
    assert_eq!(yaml(&read("metadata.yml"))["contextAwareResources"], of_the_guard);
    let package = yaml(&read("artifacthub-pkg.yml"));
    let listed = yaml(package["annotations"]["kubewarden/contextAwareResources"].as_str().unwrap());
    assert_eq!(listed, of_the_guard);
    let role = yaml(read("deploy/base/rbac.yaml").split("\n---\n").nth(1).unwrap());
    let rule =
        json!({"apiGroups": [""], "resources": ["secrets", "serviceaccounts"], "verbs": ["get"]});
    assert_eq!(role["rules"], json!([rule]));
}

#[test]
fn the_manual_counts_the_rows_of_the_everyday_tables() {
    let rows = |table: &str| -> Vec<String> {
        let text = read(&format!("tests/neighbours/everyday/{table}.txt"));
        text.lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect()
    };
    let (mistakes, good) = (rows("mistakes"), rows("good-changes").len());
    let kind_of = |row: &str| {
        let kind = row.split_whitespace().nth(1).unwrap();
        ["misspelt", "absent", "removed"]
            .into_iter()
            .find(|one| *one == kind)
            .unwrap_or("otherwise wrong")
    };
    let count = |kind: &str, outcome: &str| {
        mistakes.iter().filter(|row| kind_of(row) == kind && row.contains(outcome)).count()
    };
    let (manual, readme, mut refused) = (read("docs/concepts/verdicts.md"), read("README.md"), 0);
    for kind in ["misspelt", "absent", "removed", "otherwise wrong"] {
        let row =
            format!("| {kind} | {} | {} |", count(kind, "| refused"), count(kind, "| warned"));
        assert!(manual.contains(&row), "{row}");
        refused += count(kind, "| refused");
    }
    for words in [format!("[{} everyday mistakes]", mistakes.len()), format!("{good} good changes")]
    {
        assert!(manual.contains(&words) && readme.contains(&words), "{words}");
    }
    assert!(readme.contains(&format!("{refused} of [")));
}
