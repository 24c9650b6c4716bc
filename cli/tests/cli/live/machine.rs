//! A user's machine, and the cluster that it is set up for.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    live::servers::{
        api::{Objects, kubeconfig},
        http::{IDENTITY, Request, Response, Server},
    },
    run::{Run, finish},
};

/// Every password, token and Secret value of these tests starts so.
pub const SECRET: &str = "s3cret";

/// A user's machine, which trusts the tests' servers and has nothing else in its environment.
pub struct Home(TempDir);

/// An API server, and a machine whose context is its namespace `shop`.
pub struct Cluster {
    pub api: Server,
    pub home: Home,
}

impl Home {
    pub fn new() -> Self {
        let home = Home(TempDir::new().unwrap());
        home.write("trusted.pem", IDENTITY.cert.pem());
        home
    }

    pub fn write(&self, name: &str, content: impl ToString) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content.to_string()).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, call: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_podcreds"));
        command.args(call.split(' ')).current_dir(&self.0).env_clear();
        command.env("HOME", self.0.path()).env("SSL_CERT_FILE", self.0.path().join("trusted.pem"));
        command
    }

    pub fn run(&self, call: &str) -> Run {
        podcreds(&mut self.command(call), "")
    }

    pub fn run_on(&self, call: &str, input: &[Value]) -> Run {
        podcreds(&mut self.command(call), &stream(input))
    }
}

impl Cluster {
    pub fn new(objects: impl IntoIterator<Item = Value>) -> Self {
        Self::with_faults(objects, |_| None)
    }

    /// `fault` may answer in the API server's place.
    pub fn with_faults(
        objects: impl IntoIterator<Item = Value>,
        fault: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static,
    ) -> Self {
        let objects = Objects::new(objects);
        let api = Server::plain(move |request: &Request| {
            fault(request).unwrap_or_else(|| objects.answer(request))
        });
        let (home, server) = (Home::new(), json!({"server": format!("http://{}", api.address)}));
        home.write(".kube/config", kubeconfig(server, json!({"token": SECRET})));
        Cluster { api, home }
    }

    pub fn run(&self, call: &str) -> Run {
        let run = self.home.run(call);
        assert_eq!(self.api.count(|request| request.method != "GET"), 0);
        run
    }
}

pub fn stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("{object}\n")).collect()
}

/// Whatever a test is about, it fails at a credential in the output, or at a panic.
pub fn podcreds(command: &mut Command, input: &str) -> Run {
    let run = finish(command, input);
    run.lacks(SECRET).lacks("panicked");
    run
}
