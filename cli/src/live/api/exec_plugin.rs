//! Running a kubeconfig's exec plugin. As with kubectl, its standard error is the user's, and no
//! message quotes its arguments, environment or output.

use std::{
    io::{self, ErrorKind, IsTerminal},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;

use crate::manifests;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Credential {
    pub token: Option<String>,
    pub client_certificate_data: Option<String>,
    pub client_key_data: Option<String>,
}

#[derive(Deserialize)]
struct Output {
    status: Credential,
}

pub fn run(plugin: &ExecConfig) -> Result<Credential> {
    let name = plugin.command.as_deref().context("its exec plugin has no command")?;
    let output = command(plugin, name)?.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            let hint = plugin.install_hint.as_deref().unwrap_or_default().split_whitespace();
            let words: Vec<&str> = ["was not found."].into_iter().chain(hint).collect();
            anyhow!("the exec plugin {name} {}", words.join(" "))
        }
        _ => anyhow!("the exec plugin {name} cannot be run: {error}"),
    })?;
    match output.status.code() {
        Some(0) => {}
        Some(code) => bail!("the exec plugin {name} failed with exit code {code}"),
        None => bail!("the exec plugin {name} was killed"),
    }

    // kubectl takes YAML too.
    let Output { status: mut credential } = manifests::parse(&output.stdout)
        .with_context(|| format!("the exec plugin {name} printed no ExecCredential"))?;
    let Credential { token, client_certificate_data, client_key_data } = &mut credential;
    for field in [&mut *token, client_certificate_data, &mut *client_key_data] {
        field.take_if(|text| text.is_empty());
    }
    ensure!(
        token.is_some() || client_key_data.is_some(),
        "the exec plugin {name} gave neither a token nor a certificate"
    );
    Ok(credential)
}

fn command(plugin: &ExecConfig, name: &str) -> Result<Command> {
    // Standard input that is no terminal may hold the manifests.
    let is_interactive =
        plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    ensure!(
        is_interactive || plugin.interactive_mode != Some(ExecInteractiveMode::Always),
        "the exec plugin {name} needs a terminal as standard input"
    );
    let mut request = json!({
        "apiVersion": plugin.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": is_interactive},
    });
    if let Some(cluster) = &plugin.cluster {
        request["spec"]["cluster"] = json!(cluster);
    }
    let variables = plugin.env.iter().flatten();
    let mut command = Command::new(name);
    command
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|entry| entry.get("name").zip(entry.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit());
    Ok(command)
}
