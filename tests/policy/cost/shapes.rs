//! Valid pods and Secrets that are as dear as can be for their size. A check that compares one list
//! with another adds its worst case here.

use serde_json::{Map, Value, json};

use crate::host::secret;

const TOKEN_DIRECTORY: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

pub struct World {
    pub spec: Value,
    pub account: Value,
    pub secrets: Vec<Value>,
}

/// It adds to the world, in proportion to a size.
type Shape = fn(&mut World, usize);

impl World {
    pub fn new() -> Self {
        let spec = json!({"serviceAccountName": "app", "containers": [{"name": "a", "image": "registry.k8s.io/a"}], "restartPolicy": "Always", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30});
        World { spec, account: json!({}), secrets: Vec::new() }
    }

    fn add(&mut self, list: &str, count: usize, make: impl Fn(usize) -> Value) {
        let mut entries = self.spec[list].as_array().cloned().unwrap_or_default();
        entries.extend((0..count).map(make));
        self.spec[list] = entries.into();
    }

    /// With a name, a public image unless it has another, and one of the four fields that the API
    /// server adds to every container.
    fn containers(&mut self, count: usize, make: impl Fn(usize) -> Value) {
        self.add("containers", count, |n| {
            let mut container = make(n);
            container["name"] = json!(format!("c{n}"));
            container.as_object_mut().unwrap().entry("image").or_insert(json!("registry.k8s.io/a"));
            container["terminationMessagePath"] = json!("/dev/termination-log");
            container
        });
    }

    /// Gives its name.
    fn secret(&mut self, fields: Value) -> String {
        let name = format!("s{}", self.secrets.len());
        self.secrets.push(secret(&name, fields));
        name
    }

    fn keys(&mut self, count: usize, value: &str) -> String {
        self.secret(json!({"stringData": map(count, |n| (format!("k{n}"), json!(value)))}))
    }

    pub fn credentials(&mut self, count: usize, key: impl Fn(usize) -> String) {
        let auths = map(count, |n| (key(n), json!({"auth": "dTpw"})));
        let name = self.secret(json!({"config": json!({"auths": auths}).to_string()}));
        self.add("imagePullSecrets", 1, |_| json!({"name": name}));
    }

    pub fn private_images(&mut self, count: usize) {
        self.containers(count, |n| json!({"image": format!("r.h{n}.private/a")}));
    }

    fn volume(&mut self, name: &str, source: Value) {
        self.add("volumes", 1, |_| json!({"name": name, "secret": source}));
    }
}

fn list(count: usize, make: impl Fn(usize) -> Value) -> Value {
    (0..count).map(make).collect()
}

fn map(count: usize, make: impl Fn(usize) -> (String, Value)) -> Value {
    (0..count).map(make).collect::<Map<_, _>>().into()
}

fn from_secret(variable: &str, secret: &str, key: &str) -> Value {
    json!({"name": variable, "valueFrom": {"secretKeyRef": {"name": secret, "key": key}}})
}

/// No cap applies to the shape at any size that is tried.
const ANY: usize = 1000;

/// Each has the largest size at which it is judged in full, which is where it is dearest.
pub const SHAPES: &[(&str, usize, Shape)] = &[
    ("containers", ANY, |world, size| world.containers(size, |_| json!({"image": "a"}))),
    ("images", ANY, |world, size| world.containers(size, |n| json!({"image": format!("{n}")}))),
    ("invalid images", ANY, |world, size| {
        world.containers(size, |n| json!({"image": format!("A{n}")}))
    }),
    ("private images", ANY, |world, size| world.private_images(size)),
    ("unnamed pull Secrets", ANY, |world, size| {
        world.add("imagePullSecrets", size * 5, |_| json!({}))
    }),
    ("absent pull Secrets", 95, |world, size| {
        world.add("imagePullSecrets", size, |n| json!({"name": format!("{n}")}));
    }),
    ("invalid pull Secret names", ANY, |world, size| {
        world.add("imagePullSecrets", size * 5, |n| json!({"name": format!("A{n}")}));
    }),
    ("invalid names on the account", ANY, |world, size| {
        world.account["imagePullSecrets"] = list(size, |n| json!({"name": format!("A{n}")}));
        world.private_images(size);
    }),
    ("exact credentials and images", ANY, |world, size| {
        world.credentials(size, |n| format!("r.h{n}.private"));
        world.private_images(size);
    }),
    ("credentials that each match every image", 70, |world, size| {
        world.credentials(size, |n| format!("{n}@*.*.private"));
        world.private_images(size);
    }),
    ("credentials that no index helps with", 70, |world, size| {
        world.credentials(size, |n| format!("*.x{n}.*"));
        world.private_images(size);
    }),
    ("credentials that miss by their port", ANY, |world, size| {
        world.credentials(size, |n| format!("r.h{n}.private:1"));
        world.private_images(size);
    }),
    ("wildcard credentials against long hosts", 50, |world, size| {
        world.credentials(size * 4, |n| format!("*{}{n}.io", "a".repeat(100)));
        world.containers(8, |n| json!({"image": format!("{}{n}.io/a", "a".repeat(236))}));
    }),
    ("Secrets with Docker Hub's credentials", ANY, |world, size| {
        (0..90).for_each(|_| world.credentials(1, |_| "index.docker.io".to_owned()));
        world.containers(size, |n| json!({"image": format!("{n}")}));
    }),
    ("account Secrets with credentials for none of the images", ANY, |world, size| {
        let names = (0..90).map(|_| json!({"name": world.secret(json!({"credentials": "x.io"}))}));
        world.account["imagePullSecrets"] = names.collect();
        world.credentials(1, |_| "y.io".to_owned());
        world.private_images(size);
        world.containers(size, |n| json!({"image": format!("{n}")}));
    }),
    ("variables from one large value", ANY, |world, size| {
        let name = world.secret(json!({"filler": size * 100}));
        world.containers(
            1,
            |_| json!({"env": list(size, |n| from_secret(&format!("V{n}"), &name, "V"))}),
        );
    }),
    ("misspelt keys", ANY, |world, size| {
        let name = world.keys(size, "x");
        let items = list(size, |n| json!({"key": format!("x{n}"), "path": format!("{n}")}));
        world.volume("keys", json!({"secretName": name, "items": items}));
        world.containers(1, |_| json!({"volumeMounts": [{"name": "keys", "mountPath": "/a"}]}));
    }),
    ("long keys that are all alike", ANY, |world, size| {
        let key = |n: usize| format!("{n:a<30}{n}");
        let name = world.secret(json!({"stringData": map(size, |n| (key(n), json!("")))}));
        let items = list(20, |n| json!({"key": key(size + n), "path": format!("{n}")}));
        world.volume("alike", json!({"secretName": name, "items": items}));
        world.containers(1, |_| json!({"volumeMounts": [{"name": "alike", "mountPath": "/a"}]}));
    }),
    ("absent Secrets", 95, |world, size| {
        let sources = list(size, |n| json!({"secretRef": {"name": format!("{n}")}}));
        world.containers(1, |_| json!({"envFrom": sources}));
    }),
    ("volumes of Secrets with invalid names", ANY, |world, size| {
        let sources = list(size, |n| json!({"secret": {"name": format!("A{n}")}}));
        world.add("volumes", 1, |_| json!({"name": "bad", "projected": {"sources": sources}}));
        world.containers(1, |_| json!({"volumeMounts": [{"name": "bad", "mountPath": "/a"}]}));
    }),
    ("binary values", ANY, |world, size| {
        let name = world.keys(size * 4, "\0");
        world.containers(1, |_| json!({"envFrom": [{"secretRef": {"name": name}}]}));
    }),
    ("binary values in every container", ANY, |world, size| {
        let name = world.keys(size, "\0");
        world.containers(size, |_| json!({"envFrom": [{"secretRef": {"name": name}}]}));
    }),
    ("binary values that later sources replace", 70, |world, size| {
        let (binary, text) = (world.keys(size, "\0"), world.keys(size, "x"));
        let sources = list(
            size,
            |n| json!({"secretRef": {"name": if n + 1 < size { &binary } else { &text }}}),
        );
        world.containers(1, |_| json!({"envFrom": sources}));
    }),
    ("binary values under many prefixes", 44, |world, size| {
        let name = world.keys(size, "\0");
        let sources =
            list(size, |n| json!({"prefix": format!("{n}"), "secretRef": {"name": name}}));
        world.containers(1, |_| json!({"envFrom": sources}));
    }),
    ("references to later variables", 200, |world, size| {
        let name = world.keys(1, "x");
        let early = (0..size).map(|n| json!({"name": format!("V{n}"), "value": "$(A)".repeat(10)}));
        let env: Value = early.chain([from_secret("A", &name, "k0")]).collect();
        let sources = list(size, |_| json!({"secretRef": {"name": name}}));
        world.containers(1, |_| json!({"env": env, "envFrom": sources}));
    }),
    ("subPaths that name no key", ANY, |world, size| {
        let name = world.keys(size, "x");
        world.volume("sub", json!({"secretName": name}));
        let mount =
            |n| json!({"name": "sub", "mountPath": format!("/{n}"), "subPath": format!("x{n}")});
        let env = ["KUBECONFIG", "SSL_CERT_FILE", "PGSSLKEY"]
            .map(|name| json!({"name": name, "value": "/1"}));
        world.containers(1, |_| json!({"volumeMounts": list(size, mount), "env": env}));
    }),
    ("mounts of a volume with many modes", ANY, |world, size| {
        let name = world.keys(1, "x");
        let items = list(size, |n| json!({"key": "k0", "path": format!("{n}"), "mode": 0o440}));
        world.volume("modes", json!({"secretName": name, "items": items}));
        world.spec["securityContext"] =
            json!({"runAsUser": 1, "supplementalGroups": list(size, |n| json!(n))});
        world.containers(size, |_| json!({"volumeMounts": [{"name": "modes", "mountPath": "/a"}]}));
    }),
    ("arguments that name no file", ANY, |world, size| {
        let name = world.keys(size, "x");
        world.volume("m", json!({"secretName": name}));
        let mounts = json!([{"name": "m", "mountPath": "/"}]);
        world.containers(
            1,
            |_| json!({"volumeMounts": mounts, "args": list(size * 4, |n| json!(format!("/{n}")))}),
        );
    }),
    ("files and containers of many users", ANY, |world, size| {
        let name = world.keys(1, "x");
        let item = |n: usize| json!({"key": "k0", "path": format!("{n}"), "mode": 0o400, "user": n % 7 + 1});
        world.volume("owned", json!({"secretName": name, "items": list(size, item)}));
        let mounts = json!([{"name": "owned", "mountPath": "/a"}]);
        world.containers(
            size,
            |n| json!({"securityContext": {"runAsUser": n + 1}, "volumeMounts": mounts}),
        );
    }),
    ("empty variables that hide values", ANY, |world, size| {
        let name = world.keys(size, "x");
        let env = list(size, |n| json!({"name": format!("k{n}")}));
        world.containers(1, |_| json!({"env": env, "envFrom": [{"secretRef": {"name": name}}]}));
    }),
    ("token volumes", ANY, |world, size| {
        let sources = json!([{"serviceAccountToken": {"path": "token", "audience": "a"}}]);
        world.add(
            "volumes",
            size,
            |n| json!({"name": format!("t{n}"), "projected": {"sources": sources}}),
        );
        world.containers(
            size,
            |n| json!({"volumeMounts": [{"name": format!("t{n}"), "mountPath": TOKEN_DIRECTORY}]}),
        );
    }),
    ("containers that want a token", ANY, |world, size| {
        world.spec["automountServiceAccountToken"] = json!(false);
        world.containers(size, |_| json!({"image": "kured"}));
    }),
    ("words of a command that reads the token", ANY, |world, size| {
        let words =
            (0..size * 5).map(|_| json!("")).chain([json!(format!("{TOKEN_DIRECTORY}/token"))]);
        let args: Value = words.collect();
        world.containers(1, |_| json!({"image": "kured", "args": args}));
    }),
    ("annotations like a cloud's", ANY, |world, size| {
        let annotations = map(size, |n| (format!("eks{n:-<20}arn"), json!("")));
        world.account["metadata"] = json!({"annotations": annotations, "labels": map(size, |n| (format!("{n}"), json!("")))});
    }),
];
