//! The checks' entries in the manual.

use pod_credentials_policy::{Check, CheckId};

/// Tests write this page, and run the examples in it.
const CHECKS_PAGE: &str = include_str!("../../../docs/reference/checks.md");

/// Markdown that stands alone, without a heading.
pub fn entry(check: &Check) -> String {
    let default = serde_json::to_value(check.default).unwrap_or_default();
    let default = format!("`{}`", default.as_str().unwrap_or_default());
    let impact = format!("`{}`", check.impact.name());
    let parts = [
        ("Symptom", check.symptom),
        ("Cause", check.cause),
        ("Fix", check.fix),
        ("Repair", check.repair_summary),
        ("Impact", &impact),
        ("Default action", &default),
    ];
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    let list: String = parts.map(|(label, text)| format!("\n- **{label}:** {text}")).collect();
    format!("{}\n{list}", check.summary)
}

/// One check in full, for a terminal.
pub fn explain(check: &Check) -> String {
    let (id, entry) = (check.id, entry(check).replace("**", ""));
    let action = format!("Set `checks: {{{id}: ACTION}}` in the settings to change it.");
    format!("{id}\n\n{entry}. {action}\n\n{}", example(id).unwrap_or_default())
}

/// A line for each check.
pub fn list(checks: &[Check]) -> String {
    checks.iter().map(|check| format!("{:<25}{}\n", check.id.name(), check.summary)).collect()
}

/// The end of the check's section, with its code blocks indented in the place of their fences.
fn example(id: CheckId) -> Option<String> {
    let (_, section) = CHECKS_PAGE.split_once(&format!("\n### {id}\n"))?;
    let example = &section[section.find("**Example")?..];
    let (mut text, mut is_code) = (String::new(), false);
    for line in example.lines() {
        if line.starts_with("```") {
            is_code = !is_code;
        } else if is_code {
            text += &format!("    {line}\n");
        } else if line.starts_with('#') {
            break;
        } else {
            text += &format!("{}\n", line.replace("**", ""));
        }
    }
    Some(format!("{}\n", text.trim_end()))
}
