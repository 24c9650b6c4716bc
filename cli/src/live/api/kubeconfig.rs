//! Finding and merging kubeconfigs as kubectl does.

use std::{
    env,
    net::IpAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use kube::{
    Config,
    config::{AuthInfo, Cluster, Kubeconfig as File, KubeconfigError},
};
use secrecy::ExposeSecret;

use super::{impersonation, proxy};

/// What the command line says.
pub struct Kubeconfig<'a> {
    pub path: Option<&'a Path>,
    pub context: Option<&'a str>,
}

impl Kubeconfig<'_> {
    pub(super) fn load(&self) -> Result<Config> {
        let Some(mut file) = self.merged()? else {
            // The pod's credentials are used only if there is no kubeconfig at all: a faulty one must not
            // lead to another cluster.
            if self.context.is_some() || env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
                bail!("there is no ~/.kube/config: set KUBECONFIG, or use --kubeconfig");
            }
            let mut config = Config::incluster().map_err(|error| {
                anyhow!("there is none, and the pod has no credentials: {error}")
            })?;
            config.proxy_url = proxy::choose(None, &config.cluster_url)?;
            return Ok(config);
        };
        file.current_context = self.context.map(str::to_owned).or(file.current_context);
        let (mut own_proxy, mut lacks_a_scheme) = (None, false);
        if let Some(cluster) = cluster_of_context(&mut file) {
            own_proxy = cluster.proxy_url.clone();
            if let Some(server) = cluster.server.as_mut().filter(|url| !url.contains("://")) {
                server.insert_str(0, "http://");
                lacks_a_scheme = true;
            }
        }
        let mut config = Config::try_from(file).map_err(describe)?;
        config.headers = impersonation::take_headers(&mut config.auth_info)?;
        // As with kubectl, no credentials cross a network in plain text. Without a scheme, the
        // author may have meant https.
        if lacks_a_scheme || is_remote_without_tls(&config) {
            config.auth_info = AuthInfo::default();
        }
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
    unset_empty_fields(&mut file, path.parent().unwrap_or(path));
    Ok(file)
}

/// kubectl takes an empty string for a field that is not set, and templates leave many.
fn unset_empty_fields(file: &mut File, folder: &Path) {
    let mut texts = vec![&mut file.current_context, &mut file.kind, &mut file.api_version];
    let mut paths = Vec::new();
    for cluster in file.clusters.iter_mut().filter_map(|named| named.cluster.as_mut()) {
        texts.extend([
            &mut cluster.server,
            &mut cluster.certificate_authority_data,
            &mut cluster.proxy_url,
            &mut cluster.tls_server_name,
        ]);
        paths.push(&mut cluster.certificate_authority);
    }
    for user in file.auth_infos.iter_mut().filter_map(|named| named.auth_info.as_mut()) {
        texts.extend([
            &mut user.username,
            &mut user.client_certificate_data,
            &mut user.impersonate,
            &mut user.impersonate_uid,
        ]);
        paths.extend([&mut user.token_file, &mut user.client_certificate, &mut user.client_key]);
        for secret in [&mut user.token, &mut user.client_key_data] {
            secret.take_if(|text| text.expose_secret().is_empty());
        }
    }
    for field in texts {
        field.take_if(|text| text.is_empty());
    }
    // kube has already put the file's folder before each relative path.
    let empty_path = folder.join("");
    for field in paths {
        field.take_if(|text| empty_path.as_os_str() == text.as_str());
    }
}

fn is_remote_without_tls(config: &Config) -> bool {
    let host = config.cluster_url.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    config.cluster_url.scheme_str() != Some("https") && !is_local
}

fn cluster_of_context(file: &mut File) -> Option<&mut Cluster> {
    let name = file.current_context.as_ref()?;
    let context = file.contexts.iter().find(|context| context.name == *name)?.context.as_ref()?;
    file.clusters.iter_mut().find(|cluster| cluster.name == context.cluster)?.cluster.as_mut()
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
