//! The `podcreds` binary, as users run it.

mod check;
mod defaults;
mod folders;
mod generated;
mod gitops;
mod input;
mod inputs;
mod kinds;
mod kustomize;
mod limits;
#[cfg(feature = "cluster")]
mod live;
mod makers;
mod manifest_checks;
mod offline;
mod output;
mod pipelines;
mod whole_input;

use std::{
    fs,
    io::{Seek, Write},
    path::Path,
    process::Command,
};

use serde_json::Value;

const REGCRED: &str = r#"
apiVersion: v1
kind: Secret
metadata: {name: regcred}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths": {"registry.example.com": {"auth": "cHVsbGVyOnMzY3JldA=="}}}'
"#;
const PRIVATE: &str = "containers: [{name: app, image: 'registry.example.com/app:1'}]";

struct Run {
    code: i32,
    out: String,
    err: String,
}

fn podcreds() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podcreds"));
    command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    let output = command.stdin(file).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), out, err }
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

impl Run {
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// The id of each finding.
    #[track_caller]
    fn checks(&self) -> Vec<String> {
        let checks = self.findings().into_iter().map(|mut finding| finding["check"].take());
        serde_json::from_value(checks.collect()).unwrap()
    }

    #[track_caller]
    fn findings(&self) -> Vec<Value> {
        let objects: Vec<Value> = serde_json::from_value(self.json()["objects"].take()).unwrap();
        objects.iter().flat_map(|object| object["findings"].as_array().unwrap().clone()).collect()
    }

    #[track_caller]
    fn notes(&self) -> Vec<String> {
        serde_json::from_value(self.json()["notes"].take()).unwrap()
    }

    /// Such as `Pod default/web: rejected pull-secret-missing`.
    #[track_caller]
    fn verdicts(&self) -> Vec<String> {
        let describe = |object: &Value| {
            let [kind, namespace, name, verdict] =
                ["kind", "namespace", "name", "verdict"].map(|key| object[key].as_str().unwrap());
            let findings = object["findings"].as_array().unwrap().iter();
            let checks = findings.map(|finding| finding["check"].as_str().unwrap());
            let words: Vec<&str> = [verdict].into_iter().chain(checks).collect();
            format!("{kind} {namespace}/{name}: {}", words.join(" "))
        };
        self.json()["objects"].as_array().unwrap().iter().map(describe).collect()
    }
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
