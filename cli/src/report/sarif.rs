//! The report as SARIF 2.1.0, in the form that GitHub's code scanning takes.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use pod_credentials_policy::{Check, Level};
use serde_json::{Value, json};

use super::{Finding, Identity, JudgedObject, Place, Report, chart_files::ChartFiles, manual};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(report: &Report, checks: &[Check]) -> Value {
    let charts = ChartFiles::default();
    let results = report
        .objects
        .iter()
        .flat_map(|object| object.findings.iter().map(|finding| result(object, finding, &charts)));
    let errors = report.errors.iter().map(|error| {
        let place = file_location(&error.place, &charts);
        let locations = Vec::from_iter(place.map(|place| json!({"physicalLocation": place})));
        json!({"level": "error", "message": message(&error.message), "locations": locations})
    });
    let notes =
        report.notes.iter().map(|note| json!({"level": "note", "message": message(&note.text)}));
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "podcreds",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": checks.iter().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.new_errors().next().is_none(),
                "toolExecutionNotifications": errors.chain(notes).collect::<Value>(),
            }],
        }],
    });
    // `json!` would copy them.
    log["runs"][0]["results"] = results.collect();
    log
}

fn rule(check: &Check) -> Value {
    let (summary, entry) = (check.summary, manual::entry(check));
    json!({
        "id": check.id,
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": entry.replace("**", ""), "markdown": entry},
    })
}

fn result(object: &JudgedObject, finding: &Finding, charts: &ChartFiles) -> Value {
    // GitHub refuses a result without a file, so an object of a cluster gets a path for a name.
    let Identity { kind, namespace, name } = &object.identity;
    let physical = file_location(&object.place.of(finding), charts)
        .unwrap_or_else(|| physical_location(&format!("cluster/{namespace}/{kind}/{name}"), 1));
    let logical = json!({"fullyQualifiedName": object.identity.to_string(), "kind": "resource"});
    let mut result = json!({
        "ruleId": finding.check,
        "level": if finding.level == Level::Reject { "error" } else { "warning" },
        "message": message(&object.in_one_line(finding)),
        "locations": [{"physicalLocation": physical, "logicalLocations": [logical]}],
        "partialFingerprints": {"podcreds/v1": object.fingerprint(finding)},
    });
    if finding.is_in_base {
        result["baselineState"] = "unchanged".into();
    }
    result
}

/// In SARIF, `[text](address)` is a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}

fn file_location(place: &Place, charts: &ChartFiles) -> Option<Value> {
    charts.location_of(place).map(|(path, line)| physical_location(&path, line))
}

fn physical_location(path: &str, line: usize) -> Value {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    json!({
        "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(path, ESCAPED_IN_URI))},
        "region": {"startLine": line},
    })
}
