//! Secrets and ServiceAccounts, as the cluster will have them once their manifests are applied.

use anyhow::{Context, Result, bail};
use pod_credentials_policy::{Kind, api_server};
use serde_json::{Value, json};

use crate::{
    json::{annotation, fields, is_stored},
    placeholder::Placeholder,
};

const TOKEN_TYPE: &str = "kubernetes.io/service-account-token";
/// The last is OpenShift's.
const TOKEN_KEYS: [&str; 4] = ["token", "ca.crt", "namespace", "service-ca.crt"];

pub struct Credential {
    pub json: String,
    /// A Secret with no value, which charts ship for a controller to fill.
    pub is_blank: bool,
    /// A new token Secret is deleted at once unless this account exists.
    pub token_of: Option<String>,
    /// What stands for a value that is filled in later.
    pub placeholder: Option<Placeholder>,
}

impl Credential {
    pub fn store(kind: Kind, mut object: Value) -> Result<Self> {
        let (mut token_of, mut placeholder) = (None, None);
        if kind == Kind::ServiceAccount {
            check_account(&object)?;
        } else {
            placeholder = placeholder_in(&object["stringData"]);
            let in_data = placeholder_in(&object["data"]);
            let stored =
                api_server::store_secret(object.as_object_mut().context("expected a map")?);
            if let (Err(error), Some(placeholder)) = (&stored, in_data) {
                bail!("{error}. {}", placeholder.cure());
            }
            stored?;
            if object["type"] == TOKEN_TYPE && !is_stored(&object) {
                token_of =
                    annotation(&object, "kubernetes.io/service-account.name").map(Into::into);
                // The token controller fills it as soon as it is created.
                TOKEN_KEYS.into_iter().for_each(|key| object["data"][key] = json!("eA=="));
            }
        }
        let is_blank =
            kind == Kind::Secret && fields(&object["data"]).all(|(_, value)| value == "");
        Ok(Credential { json: object.to_string(), is_blank, token_of, placeholder })
    }
}

/// Only `${VAR}` counts, since braces are common in a Secret that holds JSON.
fn placeholder_in(data: &Value) -> Option<Placeholder> {
    let mut values = fields(data).filter_map(|(_, value)| value.as_str());
    values.any(Placeholder::has_variable).then_some(Placeholder::Variable)
}

fn check_account(account: &Value) -> Result<()> {
    let is_entry = |entry: &Value| match entry {
        Value::Object(_) => matches!(entry["name"], Value::Null | Value::String(_)),
        other => other.is_null(),
    };
    let list = &account["imagePullSecrets"];
    if !list.as_array().map_or(list.is_null(), |entries| entries.iter().all(is_entry)) {
        bail!("imagePullSecrets must be a list of entries such as {{name: regcred}}");
    }
    if !matches!(account["automountServiceAccountToken"], Value::Null | Value::Bool(_)) {
        bail!("automountServiceAccountToken must be true or false, without quotes");
    }
    Ok(())
}
