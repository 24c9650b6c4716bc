//! The checks' entries in the manual.

use pod_credentials_policy::{Check, CheckId};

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

/// One check in full, or all in a line each.
pub fn explain(checks: &[Check], id: Option<CheckId>) -> String {
    match checks.iter().find(|check| Some(check.id) == id) {
        Some(check) => {
            let action =
                format!("Set `checks: {{{}: ACTION}}` in the settings to change it.", check.id);
            format!("{}\n\n{}. {action}\n", check.id, entry(check).replace("**", ""))
        }
        None => checks
            .iter()
            .map(|check| format!("{:<25}{}\n", check.id.name(), check.summary))
            .collect(),
    }
}
