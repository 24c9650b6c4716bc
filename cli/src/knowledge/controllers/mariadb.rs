//! The MariaDB operator's servers and proxies.

use super::{ControllerInput, ExpectedSecret};
use crate::json::fields;

pub fn server(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let is_set = |field: &str| !object.at("/spec")[field].is_null();
    let mut suffixes = Vec::new();
    if !is_set("rootPasswordSecretKeyRef") && object.at("/spec/rootEmptyPassword") != true {
        suffixes.push("-root");
    }
    let passwords = ["passwordSecretKeyRef", "passwordHashSecretKeyRef", "passwordPlugin"];
    if is_set("username") && !passwords.into_iter().any(is_set) {
        suffixes.push("-password");
    }
    if is_set("metrics") {
        suffixes.extend(["-metrics-password", "-metrics-config"]);
    }
    if is_set("replication") || is_set("galera") {
        suffixes.extend(["-repl-password", "-agent-auth"]);
    }
    if object.at("/spec/tls/enabled") != false {
        suffixes.extend(["-ca", "-ca-bundle", "-server-cert", "-client-cert"]);
    }
    let connections = [
        connection(object, "connection", ""),
        connection(object, "primaryConnection", "-primary"),
        connection(object, "secondaryConnection", "-secondary"),
    ];
    let defaults = object.suffixed(&suffixes).into_iter();
    defaults.chain(connections.into_iter().flatten()).chain(generated_passwords(object)).collect()
}

pub fn external_server(object: &ControllerInput) -> Vec<ExpectedSecret> {
    connection(object, "connection", "").into_iter().collect()
}

pub fn max_scale(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let defaults = object.suffixed(&[
        "-admin",
        "-client",
        "-server",
        "-monitor",
        "-sync",
        "-config",
        "-metrics",
        "-metrics-config",
        "-ca",
        "-ca-bundle",
        "-admin-cert",
        "-listener-cert",
    ]);
    let connection = connection(object, "connection", "-connection");
    defaults.into_iter().chain(connection).chain(generated_passwords(object)).collect()
}

/// The field becomes a Connection, whose name is the object's with the suffix.
fn connection(object: &ControllerInput, field: &str, suffix: &str) -> Option<ExpectedSecret> {
    let template = object.at("/spec")[field].as_object()?;
    let name = template.get("secretName").and_then(|name| name.as_str());
    Some(object.secret(name.unwrap_or(&format!("{}{suffix}", object.name))))
}

fn generated_passwords(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let (mut expected_secrets, mut unseen) = (Vec::new(), vec![object.at("/spec")]);
    while let Some(value) = unseen.pop() {
        expected_secrets.extend(object.referred_to(value).filter(|_| value["generate"] == true));
        unseen.extend(fields(value).map(|(_, inner)| inner));
    }
    expected_secrets
}
