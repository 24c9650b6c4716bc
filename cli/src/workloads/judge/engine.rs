//! Where the policy runs: in this process, or as the module.

use std::path::Path;

use anyhow::Result;
use module_runner::Module;

pub enum Engine {
    Native,
    Module(Module),
}

impl Engine {
    pub fn load(module: &Path) -> Result<Self> {
        Ok(Engine::Module(Module::load(module)?))
    }

    pub fn validate_settings(&self, settings: &[u8]) -> Result<()> {
        match self {
            Engine::Native => {
                pod_credentials_policy::validate_settings(settings).map_err(anyhow::Error::msg)
            }
            Engine::Module(module) => module.validate_settings(settings),
        }
    }
}
