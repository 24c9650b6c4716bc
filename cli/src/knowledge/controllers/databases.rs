//! Operators that make a Secret with the credentials to what they run.

use serde_json::Value;

use super::{ControllerInput, ExpectedSecret, Namespaces};
use crate::json::{entries, fields, keys, text_at};

pub fn cloud_native_pg(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let credential_keys = [
        "username",
        "user",
        "password",
        "dbname",
        "host",
        "port",
        "pgpass",
        "uri",
        "jdbc-uri",
        "fqdn-uri",
        "fqdn-jdbc-uri",
    ];
    let mut credentials = Vec::new();
    if !fields(object.at("/spec/bootstrap")).any(|(_, way)| text_at(way, "/secret/name").is_some())
    {
        credentials.push("-app");
    }
    if object.at("/spec/enableSuperuserAccess") == true
        && object.text("/spec/superuserSecret/name").is_none()
    {
        credentials.push("-superuser");
    }
    let credentials = object.suffixed(&credentials).into_iter();
    let credentials = credentials
        .map(|one| one.of_type(Some("kubernetes.io/basic-auth")).with_keys(credential_keys));
    credentials.chain(object.suffixed(&["-ca", "-server", "-replication"])).collect()
}

/// CloudNativePG
pub fn database_role(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let certificate = object.at("/spec/clientCertificate");
    let is_enabled = certificate.is_object() && certificate["enabled"] != false;
    if is_enabled { object.suffixed(&["-client-cert"]) } else { Vec::new() }
}

/// CloudNativePG
pub fn pooler(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let secret = |cluster| object.secret(&format!("{cluster}-pooler"));
    object.text("/spec/cluster/name").map(secret).into_iter().collect()
}

/// Without a list of users, one has the cluster's name.
pub fn crunchy(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let credential = |user: &str| format!("{}-pguser-{user}", object.name);
    let named = |user: &Value| {
        text_at(user, "/secretName").map(str::to_owned).or(text_at(user, "/name").map(credential))
    };
    let credentials: Vec<String> = match object.at("/spec/users") {
        Value::Null => vec![credential(object.name)],
        users => entries(users).filter_map(named).collect(),
    };
    let credentials = credentials.iter().map(|name| object.secret(name));
    let others = ["-cluster-cert", "-replication-cert", "-pgbouncer", "-pgbackrest", "-monitoring"];
    credentials.chain(object.suffixed(&others)).collect()
}

/// Percona's operator descends from Crunchy's operator, but takes an empty list of users for none.
pub fn percona(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let mut expected_secrets = crunchy(object);
    expected_secrets.extend(object.suffixed(&["-pguser-monitor"]));
    if object.at("/spec/users").as_array().is_some_and(Vec::is_empty) {
        expected_secrets.push(object.secret(&format!("{0}-pguser-{0}", object.name)));
    }
    expected_secrets
}

/// Users also come from the operator's own configuration, so any user is trusted to exist.
pub fn zalando(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let of_users = keys(object.at("/spec/users")).filter_map(|user| Some(user.split_once('.')?.0));
    let of_databases = fields(object.at("/spec/preparedDatabases"))
        .filter_map(|(_, database)| text_at(database, "/secretNamespace"));
    let namespaces = of_users.chain(of_databases).chain([object.namespace]).map(str::to_owned);
    let name = format!("*.{}.credentials.postgresql.acid.zalan.do", object.name);
    let expected = ExpectedSecret::new(&name, Namespaces::Among(namespaces.collect()));
    vec![expected.of_type(None).with_keys(["username", "password"])]
}

pub fn mongodb(object: &ControllerInput) -> Vec<ExpectedSecret> {
    let connection = |user: &Value| {
        let database = text_at(user, "/db").unwrap_or("admin");
        let default = format!("{}-{database}-{}", object.name, text_at(user, "/name")?);
        let default = as_object_name(&default);
        let name = text_at(user, "/connectionStringSecretName").unwrap_or(&default);
        Some(object.secret_in(text_at(user, "/connectionStringSecretNamespace"), name))
    };
    let credentials = |user: &Value| {
        let start = text_at(user, "/scramCredentialsSecretName")?;
        Some(object.secret(&format!("{start}-scram-credentials")))
    };
    let users = entries(object.at("/spec/users"));
    let of_users = users.flat_map(|user| [connection(user), credentials(user)]).flatten();
    of_users.chain(object.suffixed(&["-agent-password", "-keyfile"])).collect()
}

/// MongoDB's operator leaves a valid name alone. In another, only letters and digits survive.
fn as_object_name(name: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(is_allowed) && label.trim_matches('-') == label
    };
    if name.split('.').all(is_label) {
        return name.to_owned();
    }
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}
