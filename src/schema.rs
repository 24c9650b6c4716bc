//! The JSON Schema of the settings.

use serde_json::{Map, Value, json};

use crate::{check::Check, settings::Settings};

/// The JSON Schema of the settings, derived from the types that read them and from the checks.
pub fn settings_schema(checks: &[Check]) -> Value {
    let property = |check: &Check| {
        let schema = json!({"enum": check.actions(), "default": check.default});
        (check.id.to_string(), schema)
    };
    let mut schema = schemars::schema_for!(Settings).to_value();
    schema["$defs"]["Checks"] = json!({
        "description": "The action of each check.",
        "type": "object",
        "properties": checks.iter().map(property).collect::<Map<String, Value>>(),
        "additionalProperties": false,
    });
    schema
}
