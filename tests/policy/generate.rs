//! Seeded generators of docker configs, image names, pods and settings.

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD},
};
use fastrand::Rng;
use pod_credentials_policy::CHECKS;
use serde_json::{Map, Value, json};

use crate::host::{object, secret};

pub const PASSWORD: &str = "s3cret";
/// A JWT of 2020.
const EXPIRED: &str = "eyJhbGciOiJub25lIn0.eyJleHAiOjE2MDAwMDAwMDB9.c2ln";
const NAMES: [&str; 6] = ["a", "b", "c", "absent", "late", "No Name"];

pub struct Generator(pub Rng);

/// A pod as its author wrote it, with all that decides its fate.
pub struct World {
    pub pod: Value,
    pub account: Value,
    pub objects: Vec<Value>,
    pub settings: Value,
}

/// An image that the test registries have, unless its name is spoilt.
pub struct Image {
    pub name: String,
    host: &'static str,
    path: &'static str,
}

impl Generator {
    pub fn seeded(seed: u64) -> Self {
        Generator(Rng::with_seed(seed))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.0.usize(..odds) == 0
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self, usize) -> T) -> Vec<T> {
        (0..self.0.usize(..=most)).map(|index| make(self, index)).collect()
    }

    pub fn image(&mut self) -> Image {
        let host = self.pick(&[
            "registry.example.com",
            "registry.example.com",
            "registry.example.com:5000",
            "registry.example.com:443",
            "eu.registry.example.com",
            "EU.registry.example.com",
            "docker.io",
            "docker.io",
            "registry-1.docker.io",
            "public.example.com",
        ]);
        let path = self.pick(&["team/app", "team-b/app", "library/busybox"]);
        let mut name = match (host, self.0.u8(..4)) {
            ("docker.io", 0) => format!("index.docker.io/{path}:1"),
            ("docker.io", 1 | 2) => format!("{}:1", path.trim_start_matches("library/")),
            _ => format!("{host}/{path}:1"),
        };
        if self.one_in(10) {
            let (from, to) = self.pick(&[
                (":1", ":"),
                (":1", ":1:1"),
                (":1", ":.1"),
                (":1", ":1+a"),
                (":1", "/:1"),
                (":1", "_:1"),
                (":1", "X:1"),
                (":1", "..a:1"),
                (":1", ":1@sha256:ab"),
                ("", "https://"),
                ("", "-"),
            ]);
            name = name.replacen(from, to, 1);
        }
        Image { name, host, path }
    }

    /// Mostly a near miss for the image, or a near hit.
    fn registry_key(&mut self, image: &Image) -> String {
        let (name, port) = image.host.split_at(image.host.find(':').unwrap_or(image.host.len()));
        let (first, domain) = name.split_once('.').unwrap();
        let mut or_usually = |usual: &str, others: &[&str]| -> String {
            if self.one_in(3) { self.pick(others) } else { usual }.to_owned()
        };
        let scheme =
            or_usually("", &["https://", "https://", "http://", "HTTPS://", "oci://", "u:p@"]);
        let host = or_usually(
            if name == "docker.io" { "index.docker.io" } else { name },
            &[
                name,
                &format!("*.{domain}"),
                &format!("{}*.{domain}", &first[..1]),
                &format!("{first}.*"),
                &format!("*{domain}"),
                &format!("*.{name}"),
                &format!("[a-z]{}", &name[1..]),
                &format!("{}[a-z]*.{domain}", &first[..1]),
                &name.to_uppercase(),
                "*.*.*",
                "*",
                "index.docker.io",
            ],
        );
        let port = or_usually(port, &[port, port, "", ":", ":443", ":5000", ":*"]);
        let whole = format!("/{}", image.path);
        let path = or_usually(
            "",
            &[
                "/",
                "/v1/",
                "/v2/",
                "/v1",
                "/v2/team",
                "/team",
                "/team/",
                "/%74eam",
                "/library",
                "/*",
                "//",
                "?a=b",
                "#a",
                " ",
                &whole,
                &format!("{whole}/"),
                &format!("{whole}:1"),
            ],
        );
        [scheme, host, port, path].concat()
    }

    /// Whatever credentials it holds is one that the test registries accept.
    fn entry(&mut self) -> String {
        let credential = format!("puller:{PASSWORD}");
        let (padded, bare) =
            (BASE64_STANDARD.encode(&credential), BASE64_STANDARD_NO_PAD.encode(&credential));
        let fields = format!(r#""username": "puller", "password": "{PASSWORD}""#);
        let auth = |text: &str| format!(r#"{{"auth": "{text}"}}"#);
        match self.0.u8(..12) {
            0 => self.pick(&[
                auth(&format!("{padded} ")),
                auth(&format!("{bare}=")),
                auth(&BASE64_STANDARD.encode(PASSWORD)),
                format!(r#"{{{fields}, "auth": "{PASSWORD}!"}}"#),
                format!(r#"{{{fields}, "email": ["{PASSWORD}"]}}"#),
                format!(r#"{{"password": 1, {fields}}}"#),
                format!(r#""{credential}""#),
            ]),
            1 => self.pick(&[
                "{}".to_owned(),
                "null".to_owned(),
                format!(r#"{{"identitytoken": "{PASSWORD}"}}"#),
                format!(r#"{{{fields}, "username": ""}}"#),
            ]),
            _ => self.pick(&[
                auth(&padded),
                auth(&bare),
                auth(&format!("{}\\r\\n{}\\n", &padded[..8], &padded[8..])),
                format!("{{{fields}}}"),
                format!(r#"{{{fields}, "auth": "", "email": null, "other": [1]}}"#),
                format!(r#"{{{fields}, "password": null}}"#),
                format!(r#"{{"username": "nobody", "AUTH": "{padded}"}}"#),
                format!(r#"{{"UserName": "puller", "paſſword": "{PASSWORD}"}}"#),
            ]),
        }
    }

    pub fn pull_secret(&mut self, name: &str, image: &Image) -> Value {
        let count = self.pick(&[1, 1, 1, 2, 3]);
        let entry = |_| format!("{}: {}", json!(self.registry_key(image)), self.entry());
        let entries = format!("{{{}}}", (0..count).map(entry).collect::<Vec<_>>().join(", "));
        let wrapped = format!(r#"{{"auths": {entries}}}"#);
        let legacy = |config: &str| json!({"type": "kubernetes.io/dockercfg", "stringData": {".dockercfg": config}});
        let fields = match self.0.u8(..24) {
            0 | 1 => legacy(&entries),
            2 => legacy(&wrapped),
            3 => json!({"config": entries}),
            4 => json!({"stringData": {".dockerconfigjson": wrapped}}),
            5 => {
                json!({"config": format!(r#"{{"Auths": {entries}, "auths": {{}}, "credsStore": "x"}}"#)})
            }
            6 => json!({"config": format!(r#"{{"auths": {entries}, "auths": null}}"#)}),
            7 => json!({"config": format!(r#"{{"auths": {entries}, "HttpHeaders": {{"a": 1}}}}"#)}),
            _ => json!({"config": wrapped}),
        };
        secret(name, fields)
    }

    pub fn world(&mut self) -> World {
        let images = [self.image(), self.image()];
        let mut objects =
            vec![self.pull_secret("a", &images[0]), self.pull_secret("b", &images[1])];
        objects.push(secret(
            "c",
            self.pick(&[
                json!({"stringData": {"token": PASSWORD}, "type": "kubernetes.io/service-account-token"}),
                json!({"stringData": {"key": format!("{PASSWORD}\0")}}),
                json!({"stringData": {"KUBECONFIG": format!("{PASSWORD}\n{PASSWORD}"), "key": format!("{PASSWORD}\n")}}),
                json!({"config": json!({"auths": {images[0].host: {"username": "ci", "password": EXPIRED}}}).to_string()}),
                json!({"credentials": images[0].host}),
            ]),
        ));
        let mut account = object("ServiceAccount", "default", self.credentials());
        if self.one_in(8) {
            account["metadata"]["annotations"] =
                json!({"kubernetes.io/enforce-mountable-secrets": "1"});
        }
        objects.push(account.clone());

        let mut spec = self.credentials();
        let volumes = self.several(2, Self::volume);
        let container = |this: &mut Self, index: usize| {
            let image = this.pick(&[&images[0].name, &images[1].name, "registry.k8s.io/app:1"]);
            this.container(["wait", "app", "setup"][index], image, &volumes)
        };
        spec["containers"] = (0..self.0.usize(1..3)).map(|index| container(self, index)).collect();
        spec["initContainers"] = self.several(1, |this, _| container(this, 2)).into();
        spec["volumes"] = volumes.into();
        spec["fieldOfTomorrow"] = json!({"big": u64::MAX, "empty": [], "text": "é\"\n"});
        let label = self.pick(&["app", "app", "app", "workflows.argoproj.io/workflow"]);
        let pod =
            json!({"metadata": {"generateName": "web-", "labels": {label: "web"}}, "spec": spec});
        World { pod, account, objects, settings: self.settings() }
    }

    /// The fields that a pod's spec and an account have in common.
    fn credentials(&mut self) -> Value {
        let entry = |this: &mut Self, _| match this.one_in(8) {
            true => json!({}),
            false => json!({"name": this.pick(&NAMES)}),
        };
        let mut fields = json!({"imagePullSecrets": self.several(2, entry)});
        if self.one_in(3) {
            fields["automountServiceAccountToken"] = json!(self.0.bool());
        }
        fields
    }

    fn volume(&mut self, index: usize) -> Value {
        let (name, audience) = (self.pick(&NAMES), self.pick(&["", "vault"]));
        let mut volume = self.pick(&[
            json!({"emptyDir": {}}),
            json!({"secret": {"secretName": name}}),
            json!({"projected": {"sources": [{"secret": {"name": name, "optional": true}}]}}),
            json!({"projected": {"sources": [{"serviceAccountToken": {"path": "token", "audience": audience}}]}}),
        ]);
        volume["name"] =
            json!(format!("{}{index}", self.pick(&["v", "v", "v", "kube-api-access-"])));
        volume
    }

    fn container(&mut self, name: &str, image: &str, volumes: &[Value]) -> Value {
        let mut container =
            json!({"name": name, "image": image, "env": [{"name": "LITERAL", "value": PASSWORD}]});
        if self.one_in(4) {
            let late =
                json!({"name": "LATE", "valueFrom": {"secretKeyRef": {"name": "c", "key": "key"}}});
            container["env"] =
                json!([{"name": "URL", "value": format!("{PASSWORD}$(LATE)")}, late]);
        } else if self.one_in(3) {
            container["envFrom"] = json!([{"secretRef": {"name": self.pick(&NAMES[..5])}}]);
        }
        if !volumes.is_empty() {
            let path = self.pick(&["/a", "/a", "/var/run/secrets/kubernetes.io/serviceaccount"]);
            container["volumeMounts"] = json!([{"name": self.pick(volumes)["name"], "mountPath": path, "subPath": self.pick(&["", "", "key"])}]);
        }
        container
    }

    fn settings(&mut self) -> Value {
        let mut checks = Map::new();
        for check in CHECKS {
            if self.one_in(4) {
                checks.insert(check.id.to_string(), json!(self.pick(check.actions())));
            }
        }
        let pattern = |this: &mut Self, _| this.pick(&["*", "*.example.com/*", "docker.io/*"]);
        let rule = |this: &mut Self, _| json!({"match": pattern(this, 0), "pullSecret": this.pick(&NAMES[..4])});
        let selector = |this: &mut Self, _| {
            this.pick(&[json!({"namespaces": ["*"]}), json!({"images": ["docker.io/*"]})])
        };
        json!({
            "phase": self.pick(&["both", "both", "mutate"]),
            "annotate": self.0.bool(),
            "checks": checks,
            "images": {"public": self.several(2, pattern), "private": self.several(1, rule)},
            "tokens": {"required": self.several(1, selector), "forbidden": self.several(1, selector)},
            "lateSecrets": ["late"],
        })
    }

    /// Puts something of another shape in the place of one value.
    pub fn spoil(&mut self, value: &mut Value) {
        let is_deeper = !self.one_in(8);
        match value {
            Value::Object(fields) if is_deeper && !fields.is_empty() => {
                let index = self.0.usize(..fields.len());
                self.spoil(fields.values_mut().nth(index).unwrap());
            }
            Value::Array(entries) if is_deeper && !entries.is_empty() => {
                let index = self.0.usize(..entries.len());
                self.spoil(&mut entries[index]);
            }
            // The password is only put where a string is wrong: a name is rightly quoted.
            Value::String(_) => {
                *value = self.pick(&[
                    json!(null),
                    json!(-1.5),
                    json!([PASSWORD]),
                    json!("é\u{1b}\0/:@*"),
                ]);
            }
            _ => {
                *value =
                    self.pick(&[json!(null), json!(PASSWORD), json!([]), json!([[]]), json!({})])
            }
        }
    }

    /// Changes a few bytes, or cuts the end off.
    pub fn garble(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..self.0.usize(1..4) {
            let position = self.0.usize(..=bytes.len());
            match self.0.u8(..8) {
                0 => bytes.truncate(position),
                1..4 if position < bytes.len() => _ = bytes.remove(position),
                _ => bytes.insert(position, self.pick(b"\"\\{}[]:,%@/*.#?= \n\0\xc3\xff")),
            }
        }
    }
}
