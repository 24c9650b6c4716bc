//! The files that describe the policy to others say what the code does.

use std::{collections::BTreeSet, fs};

use pod_credentials_policy::{CHECK_IDS, Kind, evaluate, settings_schema};
use podcreds::kinds;
use serde_json::{Value, json};

use crate::{in_project, read, scenario::Scenario};

const VERSION: &str = env!("CARGO_PKG_VERSION");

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

/// The requests in which the policy notices a bad image.
fn judged() -> BTreeSet<[String; 3]> {
    let mut triples = BTreeSet::new();
    for kind in &kinds::ALL {
        for operation in ["CREATE", "UPDATE", "DELETE"] {
            let scenario = Scenario {
                r#as: Some(kind.name.to_owned()),
                pod: json!({"containers": [{"image": "Bad"}]}),
                request: json!({"operation": operation}),
                ..Scenario::default()
            };
            if evaluate(&scenario.payload(), &scenario.host()).lines().next().is_some() {
                triples.insert([kind.group, kind.plural, operation].map(str::to_owned));
            }
        }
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

#[test]
fn both_kinds_are_granted_and_nothing_else() {
    let kinds = [Kind::Secret, Kind::ServiceAccount];
    let granted = json!(kinds.map(|kind| json!({"apiVersion": "v1", "kind": kind.name()})));
    assert_eq!(yaml(&read("metadata.yml"))["contextAwareResources"], granted);
    assert_eq!(yaml(&read("deploy/base/common.yaml"))["spec"]["contextAwareResources"], granted);
    let role = yaml(read("deploy/base/rbac.yaml").split("\n---\n").nth(1).unwrap());
    let rule =
        json!({"apiGroups": [""], "resources": ["secrets", "serviceaccounts"], "verbs": ["get"]});
    assert_eq!(role["rules"], json!([rule]));
}

#[test]
fn the_form_offers_every_check_with_its_actions() {
    let form = yaml(&read("questions-ui.yml"));
    let schema = settings_schema();
    let mut offered = Vec::new();
    for question in form["questions"].as_array().unwrap() {
        let variable = question["variable"].as_str().unwrap();
        let settings = variable
            .rsplit('.')
            .fold(question["default"].clone(), |inner, key| json!({key: inner}));
        assert_eq!(
            pod_credentials_policy::validate_settings(settings.to_string().as_bytes()),
            Ok(())
        );
        if let Some(check) = variable.strip_prefix("checks.") {
            let actions = json!({"enum": question["options"], "default": question["default"]});
            assert_eq!(actions, schema["$defs"]["Checks"]["properties"][check], "{check}");
            offered.push(check);
        }
    }
    assert_eq!(offered, CHECK_IDS);
    let package = yaml(&read("artifacthub-pkg.yml"));
    let packaged = yaml(package["annotations"]["kubewarden/questions-ui"].as_str().unwrap());
    assert_eq!(packaged, form, "run `make artifacthub-pkg.yml`");
}

#[test]
fn the_schema_is_that_of_the_types() {
    let schema = format!("{:#}\n", settings_schema());
    if std::env::var_os("WRITE_SCHEMA").is_some() {
        fs::write(in_project("settings.schema.json"), &schema).unwrap();
    }
    assert!(read("settings.schema.json") == schema, "run `make schema`");
}
