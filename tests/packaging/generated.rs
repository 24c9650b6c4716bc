//! The files that hold a copy of another. `make generate` writes them.

use std::{env, fs};

use serde_json::Value;

use crate::{CHARTS, in_project, read, yaml};

fn assert_is(path: &str, expected: &str) {
    if env::var_os("WRITE_GENERATED").is_some() {
        // By a rename, since another test may be reading it.
        let draft = in_project(&format!("{path}.new"));
        fs::write(&draft, expected).unwrap();
        fs::rename(draft, in_project(path)).unwrap();
    }
    assert!(read(path) == expected, "{path} is out of date: run `make generate`");
}

/// `document` with `text` in the YAML block that starts with the line `header`, or in a new last one.
fn with_block(document: &str, header: &str, text: &str) -> String {
    let indent = " ".repeat(header.len() - header.trim_start().len() + 2);
    let mut lines = document.lines();
    let mut result: Vec<String> =
        lines.by_ref().take_while(|line| *line != header).map(str::to_owned).collect();
    result.push(header.to_owned());
    result.extend(text.lines().map(|line| format!("{indent}{line}").trim_end().to_owned()));
    result.extend(
        lines.skip_while(|line| line.is_empty() || line.starts_with(&indent)).map(str::to_owned),
    );
    result.join("\n") + "\n"
}

/// A row for an entry of docs/reference/checks.md: its id, its summary, and a list that starts with its default.
fn row_of(entry: &str) -> String {
    let [id, summary, list] = entry.splitn(3, "\n\n").collect::<Vec<_>>()[..] else {
        panic!("not an entry: {entry}")
    };
    let default = list.strip_prefix("- **Default:** `").and_then(|rest| rest.split('`').next());
    format!("| `{id}` | {} | {} |\n", default.expect(id), summary.replace('\n', " "))
}

/// docs/reference/kwctl.md ends in a table of the checks, since no link works where it is shown.
fn usage() -> String {
    const HEAD: &str = "| check | default | finds |\n| --- | --- | --- |\n";
    let (usage, checks) = (read("docs/reference/kwctl.md"), read("docs/reference/checks.md"));
    let rows = checks
        .split("\n## ")
        .filter(|group| !group.starts_with("Only in podcreds"))
        .flat_map(|group| group.split("\n### ").skip(1))
        .map(row_of);
    [usage.split_once(HEAD).unwrap().0, HEAD, &rows.collect::<String>()].concat()
}

#[test]
fn the_usage_text_lists_the_checks() {
    assert_is("docs/reference/kwctl.md", &usage());
}

#[test]
fn the_package_holds_the_form_and_the_usage_text() {
    let (form, usage) = (read("questions-ui.yml"), usage());
    let package = with_block(&read("artifacthub-pkg.yml"), "  kubewarden/questions-ui: |", &form);
    let package = with_block(&package, "readme: |", &usage);
    // kwctl writes a scaffold here, which is not safe to install.
    let install = usage.split("\n## ").find_map(|section| section.strip_prefix("Install\n\n"));
    let package = with_block(&package, "install: |", install.unwrap());
    let granted = yaml(&read("metadata.yml"))["contextAwareResources"].take();
    let granted: String =
        granted.as_array().unwrap().iter().map(|kind| format!("- {kind}\n")).collect();
    let package = with_block(&package, "  kubewarden/contextAwareResources: |", &granted);
    assert_eq!(yaml(&package)["annotations"]["kubewarden/questions-ui"], form);
    assert_eq!(yaml(&package)["readme"], usage);
    assert_is("artifacthub-pkg.yml", &package);
}

/// A row for a scenario, with the reason that its last warning gives.
fn everyday_row(scenario: &Value) -> String {
    let [name, verdict, says] =
        [&scenario["name"], &scenario["expect"]["verdict"], &scenario["says"]]
            .map(|text| text.as_str().unwrap());
    let result = match verdict {
        "reject" => "**rejected**",
        "repair" => "fixed",
        _ => "warning",
    };
    let check = says.split(['[', ']']).nth(1).unwrap();
    let why = says
        .split_once("admitted because ")
        .map_or("", |(_, why)| why.trim().trim_end_matches('.'));
    format!("| {name} | {result} | [`{check}`](../reference/checks.md#{check}) | {why} |\n")
}

#[test]
fn the_everyday_cases_are_scenarios() {
    const HEAD: &str = "| why it is not rejected |\n| --- | --- | --- | --- |\n";
    let (page, scenarios) =
        (read("docs/concepts/verdicts.md"), yaml(&read("tests/scenarios/everyday.yaml")));
    let rows: String = scenarios.as_array().unwrap().iter().map(everyday_row).collect();
    let (before, after) = page.split_once(HEAD).unwrap();
    let rest = &after[after.find("\n## ").unwrap()..];
    assert_is("docs/concepts/verdicts.md", &[before, HEAD, &rows, rest].concat());
}

/// Helm follows no reference to another file.
#[test]
fn each_charts_schema_holds_that_of_the_settings() {
    let mut settings: Value = serde_json::from_str(&read("settings.schema.json")).unwrap();
    let members = settings.as_object_mut().unwrap();
    members.remove("$schema");
    let mut definitions = members.remove("$defs").unwrap();
    definitions["Settings"] = settings;
    for chart in CHARTS {
        let path = format!("{chart}/values.schema.json");
        let mut schema: Value = serde_json::from_str(&read(&path)).unwrap();
        schema["$defs"] = definitions.clone();
        assert_is(&path, &format!("{schema:#}\n"));
    }
}

#[test]
fn the_kustomize_component_has_the_charts_alert() {
    let head = "# Written by `make generate`.\napiVersion: monitoring.coreos.com/v1\n\
                kind: PrometheusRule\nmetadata: {name: pod-credentials, namespace: kubewarden}";
    let alerts = read("charts/pod-credentials/alerts.yaml");
    let groups = &alerts[alerts.find("groups:").unwrap()..];
    assert_is("deploy/components/alert/prometheus-rule.yaml", &with_block(head, "spec:", groups));
}
