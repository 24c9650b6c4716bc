//! The JSON Schema of the settings.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::{Checks, Settings};
use crate::check::{Action, Check};

/// The JSON Schema of the settings, derived from the types that read them.
pub fn settings_schema() -> Value {
    schemars::schema_for!(Settings).to_value()
}

impl JsonSchema for Checks {
    fn schema_name() -> Cow<'static, str> {
        "Checks".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let property = |check: Check| -> (String, Value) {
            let all =
                [Action::Ignore, Action::Warn, Action::Reject, Action::Fix, Action::FixOrReject];
            let allowed: Vec<Action> =
                all.into_iter().filter(|action| check.has_repair() || !action.repairs()).collect();
            (check.id().to_owned(), json!({"enum": allowed, "default": check.default_action()}))
        };
        json_schema!({
            "description": "The action of each check.",
            "type": "object",
            "properties": Check::all().map(property).collect::<Map<String, Value>>(),
            "additionalProperties": false,
        })
    }
}
