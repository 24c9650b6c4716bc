//! The `podcreds` binary, as users run it.

mod base;
mod charts;
mod check;
mod controllers;
mod defaults;
mod folders;
#[cfg(feature = "cluster")]
mod generated;
mod gitops;
mod input;
mod inputs;
mod kinds;
mod kustomize;
mod limits;
#[cfg(feature = "cluster")]
mod live;
mod manifest_checks;
mod offline;
mod output;
mod pipelines;
mod programs;
mod run;
mod whole_input;

use std::{fs, path::Path, process::Command};

use self::run::{Run, finish};

const REGCRED: &str = r#"
apiVersion: v1
kind: Secret
metadata: {name: regcred}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldA=="}}}'
"#;
const PRIVATE: &str = "containers: [{name: app, image: 'registry.example.com/app:1'}]";

fn podcreds() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podcreds"));
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    finish(podcreds().args(arguments), input)
}

/// `check -o json` on standard input.
fn check(input: impl AsRef<[u8]>) -> Run {
    run(&["check", "-o", "json", "-"], input)
}

fn check_with(settings: &str, input: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, settings).unwrap();
    run(&["check", "-o", "json", "-s", file.path().to_str().unwrap(), "-"], input)
}

/// `spec` is the inside of a YAML flow map.
fn pod(spec: &str) -> String {
    format!("---\napiVersion: v1\nkind: Pod\nmetadata: {{name: web}}\nspec: {{{spec}}}\n")
}

fn deployment(spec: &str) -> String {
    format!(
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  selector: {{matchLabels: {{app: web}}}}\n  template: {{metadata: {{labels: {{app: web}}}}, spec: {{{spec}}}}}\n"
    )
}

fn pulling(names: &[&str]) -> String {
    let entries: Vec<String> = names.iter().map(|name| format!("{{name: {name}}}")).collect();
    format!("imagePullSecrets: [{}], {PRIVATE}", entries.join(", "))
}
