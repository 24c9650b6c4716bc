//! Operators that make a Secret with the login to what they run.

use serde_json::Value;

use super::{MakerObject, Namespaces, Promise};
use crate::json::{entries, fields, text_at};

pub fn cloud_native_pg(object: &MakerObject) -> Vec<Promise> {
    let keys = [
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
    let mut logins = Vec::new();
    if !fields(object.at("/spec/bootstrap")).any(|(_, way)| text_at(way, "/secret/name").is_some())
    {
        logins.push("-app");
    }
    if object.at("/spec/enableSuperuserAccess") == true
        && object.text("/spec/superuserSecret/name").is_none()
    {
        logins.push("-superuser");
    }
    let logins = object.suffixed(&logins).into_iter();
    let logins = logins.map(|one| one.of_type(Some("kubernetes.io/basic-auth")).with_keys(keys));
    logins.chain(object.suffixed(&["-ca", "-server", "-replication"])).collect()
}

/// Percona's operator descends from it. Without a list of users, one has the cluster's name.
pub fn crunchy(object: &MakerObject) -> Vec<Promise> {
    let login = |user: &str| format!("{}-pguser-{user}", object.name);
    let named = |user: &Value| {
        text_at(user, "/secretName").map(str::to_owned).or(text_at(user, "/name").map(login))
    };
    let logins: Vec<String> = match object.at("/spec/users") {
        Value::Null => vec![login(object.name)],
        users => entries(users).filter_map(named).collect(),
    };
    let logins = logins.iter().map(|name| object.secret(name));
    logins.chain(object.suffixed(&["-cluster-cert", "-pgbouncer"])).collect()
}

/// Users also come from the operator's own configuration, and may get their Secret in another
/// namespace.
pub fn zalando(object: &MakerObject) -> Vec<Promise> {
    let name = format!("*.{}.credentials.postgresql.acid.zalan.do", object.name);
    vec![Promise::new(&name, Namespaces::Any).with_keys(["username", "password"])]
}

pub fn mariadb(object: &MakerObject) -> Vec<Promise> {
    let mut promises = Vec::new();
    if object.at("/spec/rootPasswordSecretKeyRef").is_null() {
        promises = object.suffixed(&["-root"]);
    }
    let mut unseen = vec![object.at("/spec")];
    while let Some(value) = unseen.pop() {
        promises.extend(object.referred_to(value).filter(|_| value["generate"] == true));
        unseen.extend(fields(value).map(|(_, inner)| inner));
    }
    promises.extend(object.named_at("/spec/connection/secretName"));
    promises
}

pub fn mongodb(object: &MakerObject) -> Vec<Promise> {
    let connection = |user: &Value| {
        let database = text_at(user, "/db").unwrap_or("admin");
        let default = format!("{}-{database}-{}", object.name, text_at(user, "/name")?);
        let default = default.to_lowercase().replace('_', "-");
        let name = text_at(user, "/connectionStringSecretName").unwrap_or(&default);
        Some(object.secret_in(text_at(user, "/connectionStringSecretNamespace"), name))
    };
    entries(object.at("/spec/users")).filter_map(connection).collect()
}

/// Strimzi
pub fn kafka_user(object: &MakerObject) -> Vec<Promise> {
    let keys: &[&str] = match object.text("/spec/authentication/type") {
        Some("tls") => &["ca.crt", "user.crt", "user.key", "user.p12", "user.password"],
        Some("scram-sha-512") => &["password", "sasl.jaas.config"],
        _ => return Vec::new(),
    };
    vec![object.namesake().with_keys(keys.iter().copied())]
}

/// Rook
pub fn ceph_user(object: &MakerObject) -> Vec<Promise> {
    let name = |store| format!("rook-ceph-object-user-{store}-{}", object.name);
    object.text("/spec/store").map(|store| object.secret(&name(store))).into_iter().collect()
}
