//! Folders: what is read, and what is left out.

use std::{fs, process::Command};

use tempfile::TempDir;

use crate::{PRIVATE, REGCRED, Run, finish, pod, podcreds, pulling};

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn check_in(folder: &TempDir, arguments: &[&str]) -> Run {
    finish(podcreds().current_dir(folder).args(["check", "-ojson"]).args(arguments), "")
}

#[test]
fn a_folder_is_read_in_depth_and_may_hold_other_yaml() {
    let folder = folder(&[
        ("a/pod.YML", &pod(&pulling(&["regcred"]))),
        ("b.yaml", "kind: [Pod\n"),
        ("c.yaml", REGCRED),
        ("values.yaml", "a: 1\n---\nplain text\n"),
        ("schema.json", r#"{"type": "array", "items": {}}"#),
        ("notes.txt", "{"),
        (".git/x.yaml", "{"),
    ]);
    let run = check_in(&folder, &["."]);
    assert_eq!(run.verdicts(), ["Pod default/web: accepted"]);
    assert!(run.err.lines().count() == 1 && run.err.contains("b.yaml:1: "), "{}", run.err);
    let skipped = ["schema.json", "values.yaml"]
        .map(|name| format!("./{name}:1: skipped: not a Kubernetes object."));
    assert_eq!(run.notes(), skipped);
}

#[test]
fn a_fifo_in_a_folder_is_not_waited_for() {
    let folder = folder(&[("z.yaml", &pod(PRIVATE))]);
    assert!(Command::new("mkfifo").arg(folder.path().join("a.yaml")).status().unwrap().success());
    let run = check_in(&folder, &["."]);
    assert!(run.code == 2 && run.err.contains("a.yaml: not a regular file"), "{}", run.err);
    assert_eq!(run.verdicts(), ["Pod default/web: accepted"]);
}

#[test]
fn a_path_is_excluded_by_its_name_or_by_its_way_from_either_folder() {
    let folder = folder(&[("k8s/pod.yaml", &pod(PRIVATE)), ("k8s/a/old/x.bad.yaml", "{kind: Pod")]);
    for pattern in ["old", "old/", "*.bad.yaml", "a/old", "./k8s/a", "**/old/**", "k8s/*/old/*"] {
        for paths in [&["k8s"][..], &["k8s/pod.yaml", "./k8s/a/old/x.bad.yaml"]] {
            let run = check_in(&folder, &[paths, &["--exclude", pattern]].concat());
            // No pattern matches a folder above what the command line names.
            let is_read = paths.len() == 2 && !["*.bad.yaml", "k8s/*/old/*"].contains(&pattern);
            assert_eq!(run.code, if is_read { 2 } else { 0 }, "{pattern} {paths:?}");
        }
    }
    assert_eq!(check_in(&folder, &["k8s", "--exclude", "ol"]).code, 2);
    assert!(check_in(&folder, &["k8s", "--exclude", "[a"]).err.contains("--exclude"));
}

#[test]
fn a_broken_file_is_an_error_only_if_it_may_be_a_workload_a_secret_or_an_account() {
    for (text, is_an_error) in [
        ("{\"runs\": 3}\nwarning: the cache was cold", false),
        ("jobs: {{ jobs }}\n- a", false),
        ("apiVersion: v1\nkind: ConfigMap\ndata: [", false),
        ("kind: Cluster\nmetadata: {name: a}", false),
        ("kind: Deployment\nspec: [", true),
        ("{\"kind\": \"secret\", ", true),
        ("kind: ExternalSecret\nspec: [", true),
        ("knd: Pod\nmetadata: [\nspec: {containers: [{image: a}]}", true),
    ] {
        let folder = folder(&[("a.yaml", text), ("pod.yaml", &pod(PRIVATE))]);
        let run = check_in(&folder, &["."]);
        assert_eq!((run.code == 2, run.notes().is_empty()), (is_an_error, is_an_error), "{text}");
        assert_eq!(check_in(&folder, &["a.yaml", "pod.yaml"]).code, 2, "{text}");
    }
}

#[test]
fn notes_of_one_kind_are_one_line_unless_all_are_asked_for() {
    let folder = folder(&[("a.yaml", "a: 1"), ("b.json", "[]"), ("pod.yaml", &pod(PRIVATE))]);
    let notes = |flags: &[&str]| {
        let run = finish(podcreds().current_dir(&folder).args(["check", "."]).args(flags), "");
        run.out
            .lines()
            .filter(|line| line.starts_with("note: "))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let first = "./a.yaml:1: skipped: not a Kubernetes object.";
    assert_eq!(
        notes(&[]),
        [format!("note: 2 files were skipped, and -v lists them. The first: {first}")]
    );
    assert_eq!(notes(&["-v"]).len(), 2);
}

#[test]
fn without_helm_a_chart_is_not_checked_and_that_is_said() {
    let folder = folder(&[
        ("shop/Chart.yaml", "{apiVersion: v2, name: shop}"),
        ("shop/values.yaml", "{kind: Deployment, metadata: {}}"),
        ("shop/templates/pod.yaml", "{{ include \"pod\" . }}"),
        ("shop/charts/db/Chart.yaml", "{apiVersion: v2, name: db}"),
        ("pod.yaml", &pod(PRIVATE)),
    ]);
    let [beside, alone] = [".", "shop"].map(|path| {
        finish(podcreds().current_dir(&folder).env("PATH", "").args(["check", "-ojson", path]), "")
    });
    assert_eq!(
        (beside.code, &beside.json()["summary"]["notChecked"]["Helm chart"]),
        (0, &1.into())
    );
    assert_eq!((alone.code, alone.err.lines().count(), alone.notes().len()), (2, 1, 1));
    alone.says("helm is not on PATH").says("helm template");
}
