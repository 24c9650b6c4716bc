//! A build reaches no network and runs no plugin.

use std::{
    fs,
    io::ErrorKind,
    net::TcpListener,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::{
    PRIVATE,
    folders::{check_in, folder},
    pod,
};

const BUILT_IN: &str = "apiVersion: builtin, metadata: {name: a}";

/// `URL` stands for the server's, and `BUILT_IN` for the head of a built-in plugin.
const REMOTE: [(&str, &str); 24] = [
    ("resources: [URL]", ""),
    ("resources: [UPPER]", ""),
    ("Resources: [URL]", ""),
    ("reſources: [URL]", ""),
    ("{<<: {resources: [URL]}}", ""),
    ("bases: [URL]", ""),
    ("components: [URL]", ""),
    ("crds: [URL]", ""),
    ("configurations: [URL]", ""),
    ("openapi: {path: URL}", ""),
    ("patches: [{path: URL}]", ""),
    ("patchesStrategicMerge: [URL]", ""),
    ("patchesJson6902: [{path: URL, target: {name: a}}]", ""),
    ("replacements: [{path: URL}]", ""),
    ("configMapGenerator: [{name: a, env: URL}]", ""),
    ("secretGenerator: [{name: a, envs: [URL]}]", ""),
    ("secretGenerator: [{name: a, files: [a=URL]}]", ""),
    ("validators: [URL]", ""),
    ("resources: [../inner]", "resources: [URL]"),
    ("transformers: [../inner]", "resources: [URL]"),
    ("transformers: ['{BUILT_IN, kind: PatchTransformer, path: URL}']", ""),
    ("transformers: ['{BUILT_IN, kind: PatchTransformer, Path: URL, items: []}']", ""),
    ("generators: ['{BUILT_IN, kind: SecretGenerator, files: [URL]}']", ""),
    (
        "transformers: [../inner]",
        "{resources: [patcher.yaml], patches: [{patch: '{BUILT_IN, kind: PatchTransformer, path: URL}'}]}",
    ),
];

fn repository(outer: &str, inner: &str, server: &TcpListener) -> TempDir {
    let url = format!("http://{}/a/b", server.local_addr().unwrap());
    let filled = |text: &str| {
        text.replace("URL", &url)
            .replace("UPPER", &url.to_uppercase())
            .replace("BUILT_IN", BUILT_IN)
    };
    let mut files = vec![("app/kustomization.yaml", filled(outer)), ("pod.yaml", pod(PRIVATE))];
    if !inner.is_empty() {
        files.push(("inner/kustomization.yaml", filled(inner)));
        files.push(("inner/patcher.yaml", filled("{BUILT_IN, kind: PatchTransformer}")));
    }
    folder(&files.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>())
}

pub fn was_called(server: &TcpListener) -> bool {
    server.set_nonblocking(true).unwrap();
    !server.accept().is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn no_remote_path_is_fetched() {
    for (outer, inner) in REMOTE {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let repository = repository(outer, inner, &server);
        let run = check_in(&repository, &["."]);
        assert!(!was_called(&server), "{outer}");
        let not_checked = &run.json()["summary"]["notChecked"];
        assert!(run.code == 0 && not_checked.is_object(), "{outer}: {}{}", run.out, run.err);
        assert!(run.notes()[0].ends_with(" app | podcreds check -"), "{}", run.out);

        // Kustomize by itself does call the server, so the case is a real one.
        let mut kustomize = Command::new("kustomize");
        let mut kustomize = kustomize
            .current_dir(&repository)
            .args(["build", "app"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !was_called(&server) {
            assert!(kustomize.try_wait().unwrap().is_none(), "{outer} fetches nothing");
            std::thread::yield_now();
        }
        kustomize.kill().unwrap();
        kustomize.wait().unwrap();
    }
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn each_spelling_of_a_git_repository_is_remote_even_if_such_a_folder_exists() {
    for path in [
        "github.com/a/b",
        "git@example.invalid:a/b",
        "git::ssh://example.invalid/a/b",
        "file:///a/b",
    ] {
        let repository = folder(&[
            ("app/kustomization.yaml", &format!("resources: ['{path}']")),
            (&format!("app/{path}/notes.txt"), ""),
        ]);
        check_in(&repository, &["app"]).says("without a remote entry");
    }
}

#[test]
#[ignore = "needs kustomize: make tool-tests"]
fn no_plugin_is_run_but_the_built_in_ones() {
    let function = "{apiVersion: example.com/v1, kind: Controller, metadata: {name: a, annotations: \
        {config.kubernetes.io/function: 'exec: {path: ./run}'}}}";
    let renamer = format!(
        "{{{BUILT_IN}, kind: PrefixTransformer, prefix: my-, fieldSpecs: [{{path: metadata/name}}]}}"
    );
    let run = |kustomization: &str| {
        let repository = folder(&[
            ("kustomization.yaml", &format!("{{resources: [pod.yaml], {kustomization}}}")),
            ("pod.yaml", &pod(PRIVATE)),
            ("function.yaml", function),
            ("renamer.yaml", &renamer),
            ("run", "#!/bin/sh\ntouch \"$0.done\"\n"),
        ]);
        fs::set_permissions(repository.path().join("run"), fs::Permissions::from_mode(0o755))
            .unwrap();
        let run = check_in(&repository, &["."]);
        assert!(!repository.path().join("run.done").exists());
        run
    };
    assert!(run("generators: [function.yaml]").notes()[0].contains("without a plugin"));
    assert!(run("helmCharts: [{name: a}]").notes()[0].contains("build --enable-helm . |"));
    assert_eq!(run("transformers: [renamer.yaml]").verdicts(), ["Pod default/my-web: accepted"]);
}

#[test]
fn the_program_that_builds_finds_no_cluster() {
    let script = "#!/bin/sh\necho \"$KUBECONFIG,$KUBERNETES_SERVICE_HOST\" >\"$0.saw\"\n";
    let repository =
        folder(&[("app/kustomization.yaml", "resources: []"), ("bin/kubectl", script)]);
    let programs = repository.path().join("bin");
    fs::set_permissions(programs.join("kubectl"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = crate::podcreds();
    command
        .env("PATH", &programs)
        .env("KUBECONFIG", "config")
        .env("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    crate::finish(command.current_dir(&repository).args(["check", "app"]), "");
    assert_eq!(fs::read_to_string(programs.join("kubectl.saw")).unwrap(), "/dev/null,\n");
}
