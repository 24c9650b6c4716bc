//! The names that a workload's commands and scripts mention.

use std::collections::HashSet;

use serde_json::Value;

use crate::json::{containers, entries, texts};

/// A flag or variable with one of these in its name, and without "secret", names something else.
/// That matters, as charts give one name to their Service, their Secret and much more.
#[rustfmt::skip]
const OTHER_THINGS: [&str; 13] = [
    "host", "dns", "service", "svc", "webhook", "namespace", "lease", "leader", "configmap",
    "release", "deployment", "daemonset", "statefulset",
];
/// A variable counts only with one of these in its name, or if the command uses it.
const CREDENTIALS: [&str; 4] = ["secret", "cert", "tls", "credential"];

#[derive(Default)]
pub struct Mentions {
    pub words: HashSet<String>,
    /// Whether any is plainly the name of a Secret, as in `--secret-name=NAME`.
    pub names_a_secret: bool,
}

impl Mentions {
    pub fn in_pod(spec: &Value) -> Self {
        let mut mentions = Mentions::default();
        for container in containers(spec) {
            let command: Vec<&str> =
                texts(&container["command"]).chain(texts(&container["args"])).collect();
            mentions.add_text(&command.join(" "));
            for variable in entries(&container["env"]) {
                let [name, value] =
                    ["name", "value"].map(|field| variable[field].as_str().unwrap_or_default());
                let lower_case = name.to_ascii_lowercase();
                if mentions.has(name) || CREDENTIALS.iter().any(|word| lower_case.contains(word)) {
                    mentions.add_value(name, value);
                }
            }
        }
        mentions
    }

    pub fn in_script(script: &str) -> Self {
        let mut mentions = Mentions::default();
        mentions.add_text(script);
        mentions
    }

    fn has(&self, name: &str) -> bool {
        self.words.contains(name)
    }

    fn add_text(&mut self, text: &str) {
        let arguments: Vec<&str> = text.split_whitespace().collect();
        for (index, argument) in arguments.iter().enumerate() {
            match (&arguments[..index], argument.split_once('=')) {
                (_, Some((label, value))) => {
                    self.words.extend(words(label));
                    self.add_value(label, value);
                }
                ([.., "create", "secret", _], None) => self.add_value("secret", argument),
                ([.., flag], None) if flag.starts_with("--") && !flag.contains('=') => {
                    self.add_value(flag, argument);
                }
                _ => self.add_value("", argument),
            }
        }
    }

    fn add_value(&mut self, label: &str, value: &str) {
        let label = label.to_ascii_lowercase().replace(['-', '_'], "");
        let is_literal = value.trim_start_matches(['"', '\'']).starts_with(char::is_alphanumeric)
            && !value.contains('$')
            && value.parse::<bool>().is_err();
        self.names_a_secret |=
            is_literal && (label.ends_with("secret") || label.ends_with("secretname"));
        // The host of an address is a Service.
        let value = value
            .split_once("://")
            .map_or(value, |(_, rest)| rest.trim_start_matches(|c| c != '/'));
        let is_about_a_secret = label.contains("secret") && !label.ends_with("namespace");
        if is_about_a_secret || !OTHER_THINGS.iter().any(|thing| label.contains(thing)) {
            self.words.extend(words(value));
        }
    }
}

/// The parts of the text that could be an object's name.
fn words(text: &str) -> impl Iterator<Item = String> {
    let parts =
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '.' && c != '_');
    parts
        .map(|part| part.trim_matches(['-', '.']))
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
}
