//! Finding and merging kubeconfigs as kubectl does.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use kube::{
    Config,
    config::{Kubeconfig as File, KubeconfigError},
};

use super::proxy;

/// What the command line says.
pub struct Kubeconfig<'a> {
    pub path: Option<&'a Path>,
    pub context: Option<&'a str>,
}

impl Kubeconfig<'_> {
    pub(super) fn load(&self) -> Result<Config> {
        let Some(mut file) = self.merged()? else {
            // The pod's login is used only if there is no kubeconfig at all: a faulty one must not
            // lead to another cluster.
            if self.context.is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
                bail!("there is no ~/.kube/config: set KUBECONFIG, or use --kubeconfig");
            }
            let mut config = Config::incluster()
                .map_err(|error| anyhow!("there is none, and the pod has no login: {error}"))?;
            config.proxy_url = proxy::choose(None, &config.cluster_url)?;
            return Ok(config);
        };
        file.current_context = self.context.map(str::to_owned).or(file.current_context);
        let own_proxy = proxy_of_context(&file);
        let mut config = Config::try_from(file).map_err(describe)?;
        config.proxy_url = proxy::choose(own_proxy, &config.cluster_url)?;
        if config.default_namespace.is_empty() {
            config.default_namespace = "default".to_owned();
        }
        Ok(config)
    }

    /// `None` if no kubeconfig is named, and the home folder has none.
    fn merged(&self) -> Result<Option<File>> {
        if let Some(path) = self.path {
            return read(path).map(Some);
        }
        let list = env::var_os("KUBECONFIG").unwrap_or_default();
        let mut paths: Vec<PathBuf> = env::split_paths(&list).collect();
        if list.is_empty() {
            paths = env::home_dir().map(|home| home.join(".kube/config")).into_iter().collect();
        }
        // A file that cannot be examined is read, for its error.
        paths.retain(|path| path.try_exists().unwrap_or(true));
        match (paths.is_empty(), list.is_empty()) {
            (true, true) => return Ok(None),
            (true, false) => bail!("KUBECONFIG names no file that exists: {}", list.display()),
            (false, _) => {}
        }
        let merge = |all: File, path: &PathBuf| all.merge(read(path)?).map_err(describe);
        paths.iter().try_fold(File::default(), merge).map(Some)
    }
}

fn read(path: &Path) -> Result<File> {
    let mut file =
        File::read_from(path).map_err(describe).with_context(|| path.display().to_string())?;
    // kubectl writes empty texts for what is unset, and they must not win a merge.
    for field in [&mut file.current_context, &mut file.kind, &mut file.api_version] {
        field.take_if(|text| text.is_empty());
    }
    Ok(file)
}

fn proxy_of_context(file: &File) -> Option<String> {
    let name = file.current_context.as_ref()?;
    let context = file.contexts.iter().find(|context| context.name == *name)?.context.as_ref()?;
    let cluster = file.clusters.iter().find(|cluster| cluster.name == context.cluster)?;
    cluster.cluster.as_ref()?.proxy_url.clone()
}

fn describe(error: KubeconfigError) -> anyhow::Error {
    match error {
        // The parser's words may quote a token.
        KubeconfigError::Parse(error) => match error.location() {
            Some(location) => anyhow!("it is no valid kubeconfig, at line {}", location.line()),
            None => anyhow!("it is no valid kubeconfig"),
        },
        KubeconfigError::ReadConfig(error, _) => error.into(),
        KubeconfigError::CurrentContextNotSet => {
            anyhow!("it has no current-context: use --context")
        }
        KubeconfigError::LoadContext(name) => anyhow!("it has no context {name:?}"),
        KubeconfigError::LoadClusterOfContext(name) => anyhow!("it has no cluster {name:?}"),
        other => anyhow!("{other}"),
    }
}
