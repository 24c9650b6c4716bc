//! The files that are made from the checks, and from the templates and examples beside this file.
//! `make generate` writes them.

mod examples;

use std::{env, fs, mem, path::Path};

use pod_credentials_policy::{CHECKS, Check, CheckId, settings_schema, validate_settings};
use serde_json::{Value, json};

use crate::{output::page, pipelines::shell};

const WIDTH: usize = 100;
/// The rows of the index, as kubectl prints them.
const SYMPTOMS: [&str; 7] = [
    "ImagePullBackOff",
    "InvalidImageName",
    "CreateContainerConfigError",
    "CreateContainerError",
    "FailedMount",
    "FailedCreate",
    "CrashLoopBackOff",
];

#[track_caller]
fn assert_current(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    if env::var_os("WRITE_GENERATED").is_some() {
        fs::write(&file, text).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == text, "{path} is stale: run `make generate`");
}

fn word(action: impl serde::Serialize) -> String {
    json!(action).as_str().unwrap().to_owned()
}

fn wrap(text: &str, indent: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        let line = lines.last_mut().unwrap();
        if line.is_empty() {
            line.push_str(word);
        } else if line.len() + 1 + word.len() <= WIDTH {
            *line += &format!(" {word}");
        } else {
            lines.push(format!("{indent}{word}"));
        }
    }
    lines.join("\n")
}

fn entry(check: &Check) -> String {
    let default = format!("`{}`.", word(check.default));
    let impact = format!("`{}`.", check.impact.name());
    let parts = [
        ("Default", default.as_str()),
        ("Impact", &impact),
        ("Symptom", check.symptom),
        ("Cause", check.cause),
        ("Fix", check.fix),
        ("Repair", check.repair_summary),
    ];
    let given = parts.iter().filter(|(_, text)| !text.is_empty());
    let items: Vec<String> =
        given.map(|(name, text)| wrap(&format!("- **{name}:** {text}"), "  ")).collect();
    let (summary, example) = (wrap(check.summary, ""), examples::of(check.id));
    format!("### {}\n\n{summary}\n\n{}\n\n{example}", check.id, items.join("\n"))
}

fn index(checks: &[Check]) -> String {
    let row = |heading: &str, is_in_it: &dyn Fn(&Check) -> bool| {
        let links = checks
            .iter()
            .filter(|check| is_in_it(check))
            .map(|check| format!("[{0}](#{0})", check.id));
        format!("| {heading} | {} |", links.collect::<Vec<_>>().join(", "))
    };
    let mut rows = SYMPTOMS
        .map(|word| row(&format!("`{word}`"), &|check| check.symptom.contains(word)))
        .to_vec();
    rows.push(row("another symptom, or none", &|check| {
        !SYMPTOMS.iter().any(|word| check.symptom.contains(word))
    }));
    rows.join("\n")
}

fn question(check: &Check) -> String {
    let options: Vec<String> = check.actions().iter().map(word).collect();
    let lines = [
        format!("  - variable: checks.{}", check.id),
        format!("label: {}", check.id),
        format!("description: {}", json!(check.summary.replace('`', ""))),
        "group: Checks".to_owned(),
        "type: enum".to_owned(),
        format!("options: [{}]", options.join(", ")),
        format!("default: {}\n", word(check.default)),
    ];
    lines.join("\n    ")
}

fn form() -> String {
    let questions: String = CHECKS.iter().map(question).collect();
    format!("# Written by `make generate`.\n{}{questions}", include_str!("questions.yml"))
}

#[test]
fn the_manual() {
    let mut page = include_str!("checks.md").replace("<!-- Index -->", &index(&podcreds::checks()));
    for checks in podcreds::checks().chunk_by(|one, other| one.topic == other.topic) {
        let marker = format!("<!-- {:?} -->", checks[0].topic);
        assert!(page.contains(&marker), "{} must stand with the others of its topic", checks[0].id);
        page = page.replace(&marker, &checks.iter().map(entry).collect::<Vec<_>>().join("\n\n"));
    }
    assert_current(
        "docs/reference/checks.md",
        &format!("<!-- Written by `make generate`. -->\n\n{page}"),
    );
}

/// Each `sh` block runs as printed, and a `text` block holds what the one before it prints.
#[test]
fn the_first_tutorial() {
    const PATH: &str = "docs/tutorials/first-check.md";
    let (folder, mut printed) = (tempfile::tempdir().unwrap(), String::new());
    let mut blocks: Vec<String> = page(PATH).split("```").map(str::to_owned).collect();
    for block in blocks.iter_mut().skip(1).step_by(2) {
        if let Some(commands) = block.strip_prefix("sh\n") {
            assert_eq!(printed, "", "the page does not show this output");
            let run = shell(&folder, commands);
            assert_eq!(run.err, "", "{commands}");
            printed = run.out;
        } else {
            *block = format!("text\n{}", mem::take(&mut printed));
        }
    }
    let written = blocks.join("```");
    assert!(written.contains("[secret-env-order]") && written.contains("1 checked: 1 accepted"));
    assert_current(PATH, &written);
}

#[test]
fn the_form() {
    assert_current("questions-ui.yml", &form());
}

#[test]
fn the_schema() {
    assert_current(
        "settings.schema.json",
        &format!("{:#}\n", settings_schema(&podcreds::checks())),
    );
}

#[test]
fn every_choice_of_the_form_is_a_valid_setting() {
    let form: Value = serde_saphyr::from_str(&form()).unwrap();
    for question in form["questions"].as_array().unwrap() {
        let options = question["options"].as_array().into_iter().flatten();
        for choice in options.chain([&question["default"]]) {
            let keys = question["variable"].as_str().unwrap().rsplit('.');
            let settings = keys.fold(choice.clone(), |inner, key| json!({key: inner}));
            assert_eq!(validate_settings(settings.to_string().as_bytes()), Ok(()), "{settings}");
        }
    }
}

#[test]
fn every_id_has_one_check_with_its_prose() {
    let checks = podcreds::checks();
    assert_eq!(checks.iter().map(|check| check.id).collect::<Vec<_>>(), CheckId::ALL);
    assert!(CHECKS.is_sorted_by_key(|check| check.id));
    for check in checks {
        let has_repair = check.actions().iter().any(|action| action.repairs());
        assert_eq!(has_repair, !check.repair_summary.is_empty(), "{}", check.id);
        let prose = [check.summary, check.symptom, check.cause, check.fix];
        assert!(prose.iter().all(|text| text.ends_with('.')), "{}", check.id);
    }
}
