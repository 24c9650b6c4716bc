//! What the commands that ask a running cluster share.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use module_runner::Module;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    api::{Api, Kubeconfig},
    installed_policy::{self, Installed},
    namespace_selector::NamespaceSelector,
    registry::RegistryClient,
};
use crate::{
    evaluate::{
        cluster::{Cluster, ClusterReader},
        judge::{Judge, Policy},
        registries::Registries,
    },
    input,
    inventory::{OwnerTree, Rbac},
    options::{self, BAD_INPUT, Connection, Pulling},
    report::{output, text},
    words::some_of,
};

pub struct Session {
    pub api: Arc<Api>,
    /// The namespace comes from `-n`, or else from the context.
    pub namespace: String,
    pub settings_source: SettingsSource,
    pub registries: Option<Arc<dyn Registries + Send>>,
    /// That of the policy which holds the settings.
    namespace_selector: NamespaceSelector,
    cluster: Cluster,
    no_bindings: Rbac,
    policy: Policy,
}

/// The settings that a command was given.
#[derive(Clone)]
pub struct GivenSettings {
    policy: Policy,
    /// That of the policy which holds them. It is null if there is none.
    namespace_selector: Value,
    /// Otherwise they are the defaults, and those of the installed policy are to be sought.
    are_from_a_file: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SettingsSource {
    Given,
    InstalledPolicy,
    /// The settings are the defaults, for this reason.
    Defaults(&'static str),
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

pub fn registries(pulling: &Pulling) -> Result<Option<Arc<dyn Registries + Send>>> {
    if !pulling.pull {
        return Ok(None);
    }
    Ok(Some(Arc::new(RegistryClient::new(pulling.node_credentials.clone())?)))
}

impl GivenSettings {
    pub fn read(path: Option<&Path>, module: Option<&Path>) -> Result<Self> {
        let file = path.map(input::settings::read).transpose()?.unwrap_or_default();
        let place = path.map(input::place_of).unwrap_or_default();
        Ok(GivenSettings {
            policy: Policy::new(file.settings, &place, module.map(Module::load).transpose()?)?,
            namespace_selector: file.namespace_selector,
            are_from_a_file: path.is_some(),
        })
    }
}

impl Session {
    /// Without a file of settings, it takes those of the installed policy if it may.
    pub fn open(connection: &Connection, given: GivenSettings) -> Result<Self> {
        let mut session = Session::with_policy(connection, given.policy)?;
        let namespace_selector = if given.are_from_a_file {
            given.namespace_selector
        } else {
            session.adopt_the_installed_policy()?
        };
        session.namespace_selector = NamespaceSelector::read(&session.api, namespace_selector)?;
        session.namespace_selector.notes.iter().for_each(|note| session.cluster.note(note.clone()));
        Ok(session)
    }

    pub fn with_default_settings(connection: &Connection) -> Result<Self> {
        Session::with_policy(connection, GivenSettings::read(None, None)?.policy)
    }

    fn with_policy(connection: &Connection, policy: Policy) -> Result<Self> {
        let api = connect(connection)?;
        Ok(Session {
            namespace: connection.namespace.as_deref().unwrap_or(api.namespace()).to_owned(),
            settings_source: SettingsSource::Given,
            registries: None,
            namespace_selector: NamespaceSelector::default(),
            cluster: Cluster::new(Some(api.clone()), Vec::new()),
            api,
            no_bindings: Rbac::default(),
            policy,
        })
    }

    /// Gives its `namespaceSelector`. Where no policy is known to run, nothing is rejected or repaired.
    fn adopt_the_installed_policy(&mut self) -> Result<Value> {
        let why_none = match installed_policy::read(&self.api)? {
            Installed::Yes { file, names, unknown } => {
                let policy = self.policy.with_settings(file.settings);
                self.policy = policy.with_context(|| format!("ClusterAdmissionPolicy {names}"))?;
                self.settings_source = SettingsSource::InstalledPolicy;
                self.cluster
                    .note(format!("The settings are those of ClusterAdmissionPolicy {names}."));
                if !unknown.is_empty() {
                    let unknown = some_of(unknown);
                    self.cluster.note(format!(
                        "This podcreds is older than the policy, and leaves out its {unknown}."
                    ));
                }
                return Ok(file.namespace_selector);
            }
            Installed::No => "the policy is not installed",
            Installed::Hidden => "the kubeconfig's user may not list ClusterAdmissionPolicies",
        };
        self.policy = self.policy.with_settings(json!({"warnOnly": true}))?;
        self.settings_source = SettingsSource::Defaults(why_none);
        Ok(Value::Null)
    }

    /// The namespaces of these workloads that the policy is not asked about.
    pub fn left_out_among(&self, trees: &[OwnerTree]) -> BTreeSet<String> {
        let namespaces: BTreeSet<&String> =
            trees.iter().map(|tree| &tree.identity.namespace).collect();
        namespaces
            .into_iter()
            .filter(|name| self.namespace_selector.leaves_out(name))
            .cloned()
            .collect()
    }

    pub fn note_on_untried_credentials(&self) -> Option<String> {
        let note = "No registry was asked, so no credentials or tags were tried: use --pull.";
        self.registries.is_none().then(|| note.to_owned())
    }

    /// Once the API server has stopped answering, each error would only say so again.
    pub fn sum_up<Error: From<String>>(&self, errors: &mut Vec<Error>) {
        if let Some(error) = self.api.final_error() {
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
