//! Inputs in which many objects bear on many others: ten times the input may cost about ten times
//! as much.

use std::{fs, path::Path};

use anyhow::{Result, ensure};

use crate::{check_in, has_program, measure::Run};

const MOST_GROWTH: f64 = 15.0;
const APPLICATIONS: usize = 4000;
const MOST_SECONDS: f64 = 5.0;
const MOST_MB: i64 = 300;

/// `#` stands for the number of each copy.
const WORKLOAD: &str = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-#, namespace: NAMESPACE}, spec: {template: {spec: \
    {containers: [{name: app, image: r#.example.com/app, envFrom: [{secretRef: {name: SECRET}}]}]}}}}";
const WRITER: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: edit, namespace: shop-#}, \
    roleRef: {kind: ClusterRole, name: edit}, subjects: [SUBJECT]}";
const APPLICATION: &str = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop-#, namespace: argocd}, \
    spec: {source: {path: apps/#}, destination: {namespace: shop-#}}}";

/// Writes so many copies of a shape into a folder.
type Layout = fn(&Shape, &Path, usize) -> Result<()>;

struct Shape {
    name: &'static str,
    /// Each workload comes with these.
    objects: String,
    namespace: &'static str,
    secret: &'static str,
    verdict: &'static str,
}

fn shapes() -> Vec<Shape> {
    let shape = |name, objects: &str, namespace, secret, verdict| Shape {
        name,
        objects: objects.to_owned(),
        namespace,
        secret,
        verdict,
    };
    let secret = |metadata: &str, rest: &str| {
        format!("{{apiVersion: v1, kind: Secret, metadata: {{{metadata}}}, {rest}}}")
    };
    let reflector = "reflector.v1.k8s.emberstack.com/reflection";
    let reflected = format!(
        "name: db, namespace: source-#, annotations: {{{reflector}-allowed: 'true', {reflector}-auto-enabled: 'true', {reflector}-auto-namespaces: shop-#}}"
    );
    let credential = r#"type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {"r#.example.com": {"auth": "dTpw"}}}'}"#;
    let job = "{apiVersion: batch/v1, kind: Job, metadata: {name: controller, namespace: shop-#}, spec: {template: {spec: \
        {containers: [{name: a, image: busybox, args: [--secret-name=tls]}]}}}}";
    let external = "{apiVersion: external-secrets.io/v1, kind: ClusterExternalSecret, metadata: {name: db-#}, spec: {namespaces: [shop-#], externalSecretSpec: {}}}";
    let creator =
        WRITER.replace("SUBJECT", "{kind: ServiceAccount, name: default}") + "\n---\n" + job;
    vec![
        shape(
            "bindings to a group",
            &WRITER.replace("SUBJECT", "{kind: Group, name: 'system:serviceaccounts'}"),
            "shop-#",
            "db",
            "warned",
        ),
        shape(
            "namespaces",
            &secret("name: db, namespace: shop-#", "stringData: {a: b}"),
            "shop-#",
            "db",
            "accepted",
        ),
        shape("Jobs that make one name", &creator, "shop-#", "tls", "accepted"),
        shape("ClusterExternalSecrets", external, "shop-#", "db-#", "accepted"),
        shape(
            "reflectors of one name",
            &secret(&reflected, "stringData: {a: b}"),
            "shop-#",
            "db",
            "accepted",
        ),
        shape(
            "similar names",
            &secret("name: db-#-auth, namespace: shop", "stringData: {a: b}"),
            "shop",
            "db-#",
            "warned",
        ),
        shape(
            "unused pull Secrets",
            &secret("name: login-#, namespace: shop", credential),
            "shop",
            "login-#",
            "warned",
        ),
    ]
}

impl Shape {
    fn text(&self, number: usize) -> String {
        let workload = WORKLOAD.replace("NAMESPACE", self.namespace).replace("SECRET", self.secret);
        format!("---\n{}\n---\n{workload}\n", self.objects).replace('#', &number.to_string())
    }

    fn as_one_file(&self, folder: &Path, copies: usize) -> Result<()> {
        Ok(fs::write(
            folder.join("all.yaml"),
            (0..copies).map(|one| self.text(one)).collect::<String>(),
        )?)
    }

    fn as_builds(&self, folder: &Path, copies: usize) -> Result<()> {
        for number in 0..copies {
            let build = folder.join(number.to_string());
            fs::create_dir(&build)?;
            fs::write(build.join("kustomization.yaml"), "resources: [all.yaml]")?;
            fs::write(build.join("all.yaml"), self.text(number))?;
        }
        Ok(())
    }

    fn as_applications(&self, folder: &Path, copies: usize) -> Result<()> {
        for number in 0..copies {
            let application = folder.join(format!("apps/{number}"));
            fs::create_dir_all(&application)?;
            fs::write(application.join("all.yaml"), self.text(number))?;
            fs::write(
                folder.join(format!("{number}.yaml")),
                APPLICATION.replace('#', &number.to_string()),
            )?;
        }
        Ok(())
    }

    fn check(&self, layout: Layout, copies: usize) -> Result<Run> {
        let folder = tempfile::tempdir()?;
        layout(self, folder.path(), copies)?;
        let run = check_in(folder.path(), &["-ojson", "."])?;
        let summary = &serde_json::from_str::<serde_json::Value>(&run.printed)?["summary"];
        let is_right = summary[self.verdict].as_u64() >= Some(copies as u64);
        ensure!(is_right, "{}: wrong verdicts: {summary}", self.name);
        Ok(run)
    }
}

pub fn run() -> Result<bool> {
    println!(
        "\npodcreds check, CPU time (goals: ten times the input costs at most {MOST_GROWTH} times as much, \
         and {APPLICATIONS} Applications take {MOST_SECONDS} s and {MOST_MB} MB)\n"
    );
    let mut grows_evenly = true;
    let mut compare = |name: &str, shape: &Shape, layout: Layout, copies: usize| -> Result<Run> {
        let (small, large) = (shape.check(layout, copies / 10)?, shape.check(layout, copies)?);
        let growth = large.cpu_seconds / small.cpu_seconds;
        println!(
            "{name:<26}{:>5}: {:.2} s {copies:>7}: {:.2} s {:>4} MB {growth:>6.1} times",
            copies / 10,
            small.cpu_seconds,
            large.cpu_seconds,
            large.mb
        );
        grows_evenly &= growth <= MOST_GROWTH;
        Ok(large)
    };
    let shapes = shapes();
    for shape in &shapes {
        compare(shape.name, shape, Shape::as_one_file, 10_000)?;
    }
    if has_program("kustomize") {
        compare("builds", &shapes[0], Shape::as_builds, 300)?;
    } else {
        println!("skipped: builds, as kustomize is not on PATH");
    }
    let applications = compare("Applications", &shapes[1], Shape::as_applications, APPLICATIONS)?;
    Ok(grows_evenly && applications.seconds <= MOST_SECONDS && applications.mb <= MOST_MB)
}
