//! Runs each check's example, and writes it for the manual with the message that it got.

use std::{collections::BTreeMap, sync::LazyLock};

use pod_credentials_policy::{
    Answer, Cause, CheckId, Host, Kind, Listed, Query, api_server, evaluate,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::wrap;
use crate::{
    live::{
        machine::{Cluster, Home, podcreds},
        objects::{account, running},
        servers::{http::Server, registry},
    },
    run::{Run, items, text},
};

static EXAMPLES: LazyLock<BTreeMap<String, Example>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("examples.yaml")).unwrap());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    #[serde(default)]
    by: Finder,
    settings: Option<String>,
    manifests: String,
    /// For the guard: the values of the Secret before the change.
    stored: Option<Value>,
    /// For a scan: the status of the faulty pod.
    status: Option<Value>,
}

/// What finds the fault.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Finder {
    #[default]
    Check,
    Pull,
    Scan,
    Guard,
    /// The policy, on a server with the rights of the example's ClusterRole.
    Server,
}

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Bad,
    Good,
}

/// The line without its mark, and the only version that has it.
fn unmarked(line: &str) -> (&str, Option<Version>) {
    match line.rsplit_once("  # ") {
        Some((line, "bad")) => (line, Some(Version::Bad)),
        Some((line, "good")) => (line, Some(Version::Good)),
        _ => (line, None),
    }
}

impl Example {
    fn text(&self, version: Version) -> String {
        let lines = self.manifests.lines().map(unmarked);
        let kept = lines.filter(|(_, only)| only.is_none_or(|only| only == version));
        kept.map(|(line, _)| format!("{line}\n")).collect()
    }

    fn objects(&self, version: Version) -> Vec<Value> {
        let mut objects: Vec<Value> = serde_saphyr::from_multiple(&self.text(version)).unwrap();
        for object in &mut objects {
            object["metadata"]["namespace"] = json!("shop");
            if object["kind"] == "Secret" {
                api_server::store_secret(object.as_object_mut().unwrap()).unwrap();
            }
        }
        objects
    }

    /// Each finding, as `[id] message`.
    fn findings(&self, version: Version) -> Vec<String> {
        match self.by {
            Finder::Check => self.check("", &self.text(version)),
            Finder::Pull => self.pull(version),
            Finder::Scan => self.scan(version),
            Finder::Guard | Finder::Server => self.admit(version),
        }
    }

    fn check(&self, flags: &str, input: &str) -> Vec<String> {
        let home = Home::new();
        home.write("settings", self.settings.as_deref().unwrap_or("{}"));
        messages(&podcreds(
            &mut home.command(&format!("check -ojson -nshop -ssettings {flags}-")),
            input,
        ))
    }

    fn pull(&self, version: Version) -> Vec<String> {
        const HOST: &str = "registry.example.com";
        let server = Server::tls(registry::basic);
        let (address, (user, password)) =
            (server.address.to_string(), registry::PULLER.split_once(':').unwrap());
        let input = self.text(version).replace(HOST, &address);
        let input = input
            .replace("\"ci\"", &format!("{user:?}"))
            .replace("\"PASSWORD\"", &format!("{password:?}"));
        self.check("--pull ", &input)
            .iter()
            .map(|message| message.replace(&address, HOST))
            .collect()
    }

    fn scan(&self, version: Version) -> Vec<String> {
        let mut pod = running(self.objects(version).remove(0));
        if version == Version::Bad {
            pod["status"] = self.status.clone().unwrap();
        }
        messages(&Cluster::new([pod, account("default")]).run("scan -ojson"))
    }

    fn admit(&self, version: Version) -> Vec<String> {
        let cluster = Objects(self.objects(version));
        let (kind, phase) = match self.by {
            Finder::Guard => ("Secret", "secrets"),
            _ => ("Pod", "both"),
        };
        let object = cluster.of_kind(kind).next().unwrap();
        let mut request = json!({"kind": {"kind": kind}, "operation": "CREATE", "namespace": "shop", "object": object});
        if let Some(values) = &self.stored {
            let mut old = json!({"metadata": object["metadata"], "stringData": values});
            api_server::store_secret(old.as_object_mut().unwrap()).unwrap();
            (request["operation"], request["oldObject"]) = (json!("UPDATE"), old);
        }
        let payload = json!({"request": request, "settings": {"phase": phase}}).to_string();
        let reply = evaluate(payload.as_bytes(), &cluster);
        reply.lines().map(|line| format!("[{}] {}", line.check, line.text)).collect()
    }

    fn introduction(&self) -> String {
        let how = match (self.by, &self.settings, &self.stored) {
            (Finder::Pull, ..) => ", with `--pull`".to_owned(),
            (Finder::Scan, ..) => ", in a cluster where no node has that label".to_owned(),
            (_, Some(settings), _) => format!(", with the settings `{settings}`"),
            (_, _, Some(Value::Object(values))) => {
                format!(", where the Secret had the key `{}` before", values.keys().next().unwrap())
            }
            _ => String::new(),
        };
        format!("**Example**{how}:")
    }

    fn diff(&self) -> String {
        let lines: Vec<_> = self.manifests.lines().map(unmarked).collect();
        let is_changed =
            |position: usize| lines.get(position).is_some_and(|(_, only)| only.is_some());
        // The line before a change shows where that goes.
        let shown =
            (0..lines.len()).filter(|&position| is_changed(position) || is_changed(position + 1));
        let line_of_a_diff = |position: usize| match lines[position] {
            (line, None) => format!(" {line}\n"),
            (line, Some(Version::Bad)) => format!("-{line}\n"),
            (line, Some(Version::Good)) => format!("+{line}\n"),
        };
        shown.map(line_of_a_diff).collect()
    }
}

fn messages(run: &Run) -> Vec<String> {
    assert_eq!(run.json()["errors"], json!([]));
    let describe =
        |finding: &Value| format!("[{}] {}", text(&finding["check"]), text(&finding["message"]));
    run.findings().iter().map(describe).collect()
}

struct Objects(Vec<Value>);

impl Objects {
    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(move |object| object["kind"] == kind)
    }
}

impl Host for Objects {
    fn look_up(&self, query: Query) -> Answer {
        let lacks_secrets =
            |role: &Value| items(&role["rules"][0]["resources"]).all(|kind| kind != "secrets");
        if query.kind == Kind::Secret && self.of_kind("ClusterRole").any(lacks_secrets) {
            return Answer::Failed(Cause::Forbidden);
        }
        let found =
            self.of_kind(query.kind.name()).find(|object| object["metadata"]["name"] == query.name);
        found.map_or(Answer::Missing, |object| Answer::Found(object.to_string().into()))
    }

    fn may_read(&self, _: Listed, _: &str, _: &str, _: &str) -> Result<bool, Cause> {
        Ok(true)
    }

    fn list(&self, listed: Listed, _: &str, _: &[String]) -> Answer {
        let objects: Vec<&Value> = self.of_kind(listed.kind().name()).collect();
        Answer::Found(json!({"items": objects}).to_string().into())
    }
}

/// Markdown. It fails unless the check finds the fault, and the fix leaves no finding at all.
pub fn of(id: CheckId) -> String {
    let example = &EXAMPLES[id.name()];
    let findings = example.findings(Version::Bad);
    let message = findings.iter().find(|message| message.starts_with(&format!("[{id}]")));
    let message = message.unwrap_or_else(|| panic!("the example of {id} gets {findings:?}"));
    assert_eq!(example.findings(Version::Good), [""; 0], "the fix of {id}");
    format!(
        "{}\n\n```yaml\n{}```\n\n```text\n{}\n```\n\nFix it:\n\n```diff\n{}```",
        example.introduction(),
        example.text(Version::Bad),
        wrap(message, ""),
        example.diff()
    )
}
