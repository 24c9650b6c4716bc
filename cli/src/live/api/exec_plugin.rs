//! Running a kubeconfig's exec plugin. As with kubectl, its standard error is the user's, and no
//! message quotes its arguments, environment or output.

use std::{
    io::{self, ErrorKind, IsTerminal},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::config::{ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;
use tokio::{
    io::AsyncReadExt,
    process::{Child, Command},
    time::timeout,
};

use crate::input;

/// For a plugin that has no terminal. It leaves time to sign in with a browser.
pub const DEADLINE: Duration = Duration::from_secs(120);
const LARGEST_OUTPUT: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub expiration_timestamp: Option<Time>,
    pub token: Option<String>,
    pub client_certificate_data: Option<String>,
    pub client_key_data: Option<String>,
}

#[derive(Deserialize)]
struct Output {
    status: Status,
}

pub async fn run(plugin: &ExecConfig, deadline: Duration) -> Result<Status> {
    let name = plugin.command.as_deref().context("its exec plugin has no command")?;
    // Standard input that is no terminal may hold the manifests.
    let is_interactive =
        plugin.interactive_mode != Some(ExecInteractiveMode::Never) && io::stdin().is_terminal();
    let mut child =
        command(plugin, name, is_interactive)?.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                let hint = plugin.install_hint.as_deref().unwrap_or_default().split_whitespace();
                let words: Vec<&str> = ["was not found."].into_iter().chain(hint).collect();
                anyhow!("the exec plugin {name} {}", words.join(" "))
            }
            _ => anyhow!("the exec plugin {name} cannot be run: {error}"),
        })?;
    let deadline = if is_interactive { Duration::MAX } else { deadline };
    let finished = timeout(deadline, finish(&mut child)).await.unwrap_or_else(|_| {
        Err(anyhow!(
            "it did not end in {} s: if it waits for you, sign in first",
            deadline.as_secs()
        ))
    });
    if finished.is_err() {
        // This fails only if it has ended by itself.
        _ = child.kill().await;
    }
    let (exit, output) = finished.with_context(|| format!("the exec plugin {name} was stopped"))?;
    match exit.code() {
        Some(0) => {}
        Some(code) => bail!("the exec plugin {name} failed with exit code {code}"),
        None => bail!("the exec plugin {name} was killed"),
    }

    // kubectl takes YAML too.
    let Output { status: mut credential } = input::parse(&output)
        .with_context(|| format!("the exec plugin {name} printed no ExecCredential"))?;
    let Status { token, client_certificate_data, client_key_data, .. } = &mut credential;
    for field in [&mut *token, &mut *client_certificate_data, &mut *client_key_data] {
        field.take_if(|text| text.is_empty());
    }
    ensure!(
        token.is_some() || client_key_data.is_some(),
        "the exec plugin {name} gave neither a token nor a certificate"
    );
    ensure!(
        client_certificate_data.is_some() == client_key_data.is_some(),
        "the exec plugin {name} gave only one of a certificate and its key"
    );
    Ok(credential)
}

async fn finish(child: &mut Child) -> Result<(ExitStatus, Vec<u8>)> {
    let (pipe, mut output) = (child.stdout.take().context("it has no output")?, Vec::new());
    let size = pipe.take(LARGEST_OUTPUT + 1).read_to_end(&mut output).await?;
    ensure!(size as u64 <= LARGEST_OUTPUT, "it printed over {} MiB", LARGEST_OUTPUT >> 20);
    Ok((child.wait().await?, output))
}

fn command(plugin: &ExecConfig, name: &str, is_interactive: bool) -> Result<Command> {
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
        .stdout(Stdio::piped())
        .stderr(Stdio::inherit());
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_plugin_that_hangs_or_babbles_is_stopped() {
        for (script, deadline, words) in [
            ("exec sleep 600", Duration::from_millis(20), "did not end"),
            ("exec yes", DEADLINE, "printed over 1 MiB"),
        ] {
            let plugin =
                json!({"command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"});
            let error =
                run(&serde_json::from_value(plugin).unwrap(), deadline).await.err().unwrap();
            assert!(format!("{error:#}").contains(words), "{error:#}");
        }
    }
}
