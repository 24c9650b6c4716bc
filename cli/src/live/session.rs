//! What the commands that ask a running cluster share.

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Result, anyhow};
use module_runner::Module;
use serde::Serialize;
use serde_json::Value;

use super::{
    api::{Api, Kubeconfig},
    installed,
    registry::RegistryClient,
};
use crate::{
    evaluate::{
        cluster::{Cluster, ClusterReader},
        judge::{Judge, Policy},
        registries::Registries,
    },
    input,
    input::settings::SettingsFile,
    inventory::Rbac,
    options,
    options::{BAD_INPUT, Connection},
    report::{output, text},
};

pub struct Session {
    pub api: Arc<Api>,
    /// It comes from `-n`, or else from the context.
    pub namespace: String,
    pub settings_source: SettingsSource,
    /// That of the policy which holds the settings. It is null if there is none.
    pub namespace_selector: Value,
    pub registries: Option<Arc<dyn Registries + Send>>,
    cluster: Cluster,
    no_bindings: Rbac,
    policy: Policy,
}

pub enum SettingsSource {
    File,
    /// It has the policies' names.
    Installed(String),
    /// It has the reason.
    Defaults(String),
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn connect(connection: &Connection) -> Result<Arc<Api>> {
    let (path, context) = (connection.kubeconfig.as_deref(), connection.context.as_deref());
    let api = Api::connect(Kubeconfig { path, context })?;
    if connection.namespace.is_none() {
        let name = api.namespace();
        options::namespace(name)
            .map_err(|why| anyhow!("the kubeconfig has the namespace {name:?}, but {why}"))?;
    }
    Ok(Arc::new(api))
}

pub fn registries() -> Result<Box<dyn Registries>> {
    Ok(Box::new(RegistryClient::new()?))
}

/// It comes with the `namespaceSelector` of the file, which is null if there is none.
pub fn read_policy(settings: Option<&Path>, module: Option<&Path>) -> Result<(Policy, Value)> {
    let file = settings.map(input::settings::read).transpose()?.unwrap_or_default();
    let place = settings.map(input::place_of).unwrap_or_default();
    let policy = Policy::new(file.settings, &place, module.map(Module::load).transpose()?)?;
    Ok((policy, file.namespace_selector))
}

impl Session {
    /// Without a file of settings, it takes those of the installed policy if it may.
    pub fn open(
        connection: &Connection,
        settings: Option<&Path>,
        module: Option<&Path>,
    ) -> Result<Self> {
        let (policy, namespace_selector) = read_policy(settings, module)?;
        let mut session = Session::with_policy(connection, policy, namespace_selector)?;
        if settings.is_none() {
            let names = session.adopt_the_installed_policy();
            session.settings_source = names.map_or_else(
                |error| SettingsSource::Defaults(format!("{error:#}")),
                SettingsSource::Installed,
            );
        }
        Ok(session)
    }

    pub fn with_default_settings(connection: &Connection, pull: bool) -> Result<Self> {
        let (policy, namespace_selector) = read_policy(None, None)?;
        let mut session = Session::with_policy(connection, policy, namespace_selector)?;
        session.ask_registries_if(pull)?;
        Ok(session)
    }

    pub fn with_policy(
        connection: &Connection,
        policy: Policy,
        namespace_selector: Value,
    ) -> Result<Self> {
        let api = connect(connection)?;
        Ok(Session {
            namespace: connection.namespace.as_deref().unwrap_or(api.namespace()).to_owned(),
            settings_source: SettingsSource::File,
            namespace_selector,
            registries: None,
            cluster: Cluster::new(Some(api.clone()), Vec::new()),
            api,
            no_bindings: Rbac::default(),
            policy,
        })
    }

    fn adopt_the_installed_policy(&mut self) -> Result<String> {
        let (SettingsFile { settings, namespace_selector }, names) =
            installed::settings(&self.api)?;
        self.policy = self.policy.with_settings(settings)?;
        self.namespace_selector = namespace_selector;
        Ok(names)
    }

    pub fn ask_registries_if(&mut self, pull: bool) -> Result<()> {
        if pull {
            self.registries = Some(Arc::new(RegistryClient::new()?));
        }
        Ok(())
    }

    /// The policy is taken to be installed, unless no settings were given or found.
    pub fn expects_repairs(&self) -> bool {
        !matches!(self.settings_source, SettingsSource::Defaults(_))
    }

    pub fn note_on_settings(&self) -> Option<String> {
        match &self.settings_source {
            SettingsSource::File => None,
            SettingsSource::Installed(names) => {
                Some(format!("The settings are those of ClusterAdmissionPolicy {names}."))
            }
            SettingsSource::Defaults(reason) => {
                Some(format!("The settings are the defaults: {reason}."))
            }
        }
    }

    /// Once the API server has stopped answering, each error would only say so again.
    pub fn sum_up<Error: From<String>>(&self, errors: &mut Vec<Error>) {
        if let Some(error) = self.api.fatal_error() {
            *errors = vec![format!("not all could be read: {error}").into()];
        }
    }

    pub fn judge(&self) -> Judge<'_> {
        let Session { cluster, no_bindings: rbac, policy, registries, .. } = self;
        Judge { cluster, rbac, policy, registries: registries.as_deref().map(|one| one as _) }
    }
}

impl Format {
    pub fn print<T: Serialize>(
        self,
        answer: &T,
        as_text: fn(&mut dyn Write, &T) -> io::Result<()>,
    ) -> Result<()> {
        output::print(|out| match self {
            Format::Text => as_text(out, answer),
            Format::Json => output::write_json(out, answer),
        })
    }
}

/// Prints the errors, which outweigh any other exit code.
pub fn conclude(errors: &[String], otherwise: ExitCode) -> ExitCode {
    errors.iter().for_each(|error| text::complain(error));
    if errors.is_empty() { otherwise } else { ExitCode::from(BAD_INPUT) }
}
