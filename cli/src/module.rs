//! Running `policy.wasm` as Kubewarden does: over waPC, with a new instance for every call.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};
use pod_credentials_policy::{Host, Kind, Query, Reply};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use wapc::{HostCallback, WapcHost};
use wasmtime_provider::{WasmtimeEngineProviderBuilder, WasmtimeEngineProviderPre};

use crate::engine::SharedHost;

pub struct Module(WasmtimeEngineProviderPre);

#[derive(Deserialize)]
struct SettingsReply {
    valid: bool,
    message: Option<String>,
}

#[derive(Deserialize)]
struct GetResource {
    kind: String,
    namespace: String,
    name: String,
    disable_cache: bool,
}

impl Module {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        // wasmtime would try any other file as WebAssembly text, and quote it in the error.
        if !bytes.starts_with(b"\0asm") {
            bail!("{} is not a WebAssembly module", path.display());
        }
        let compiled = WasmtimeEngineProviderBuilder::new().module_bytes(&bytes).build_pre();
        compiled.map(Module).with_context(|| format!("cannot load {}", path.display()))
    }

    pub fn evaluate(&self, payload: &[u8], host: SharedHost) -> Result<Reply> {
        let callback = move |_: u64, _: &str, namespace: &str, operation: &str, body: &[u8]| {
            answer(&*host, namespace, operation, body).map_err(Into::into)
        };
        self.call("validate", payload, Some(Box::new(callback)))
    }

    pub fn validate_settings(&self, settings: &[u8]) -> Result<()> {
        let SettingsReply { valid, message } = self.call("validate_settings", settings, None)?;
        if valid { Ok(()) } else { bail!(message.unwrap_or_default()) }
    }

    fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        payload: &[u8],
        callback: Option<Box<HostCallback>>,
    ) -> Result<T> {
        let instance = WapcHost::new(Box::new(self.0.rehydrate(None)?), callback);
        let reply = instance.and_then(|instance| instance.call(function, payload));
        serde_json::from_slice(&reply.context("the module failed")?)
            .context("the module's reply is not a policy's")
    }
}

/// Answers one of Kubewarden's host calls.
pub fn answer(host: &dyn Host, namespace: &str, operation: &str, body: &[u8]) -> Result<Vec<u8>> {
    match (namespace, operation) {
        ("kubernetes", "get_resource") => {
            let GetResource { kind, namespace, name, disable_cache } =
                serde_json::from_slice(body)?;
            let known =
                [Kind::Secret, Kind::ServiceAccount].into_iter().find(|one| one.name() == kind);
            let kind = known.with_context(|| format!("Cannot find resource v1/{kind}"))?;
            host.get(Query { kind, namespace: &namespace, name: &name, cached: !disable_cache })
        }
        ("oci", "v1/manifest_digest") => {
            host.find_manifest(&serde_json::from_slice::<String>(body)?)?;
            Ok(json!({"digest": ""}).to_string().into_bytes())
        }
        _ => bail!("podcreds lacks the '{namespace}/{operation}' host capability"),
    }
}
