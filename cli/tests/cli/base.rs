//! `check --base`, and how it uses git. tests/changes has the rules for what is new.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;

use crate::{
    REGCRED, finish,
    folders::{check_in, folder},
    pod, pulling,
};

pub fn git(folder: impl AsRef<Path>, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.current_dir(folder).args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    finish(git.args(arguments), "").exits(0);
}

pub fn commit(folder: &TempDir) {
    git(folder, &["init", "-q", "-b", "main"]);
    git(folder, &["add", "-A"]);
    git(folder, &["commit", "-qm", "all", "--allow-empty"]);
}

/// Its commit is the folder `before`, and its files are those of `after`.
pub fn repository_with_a_change(change: &Path) -> TempDir {
    let repository = folder(&[]);
    let copy = |side: &str| {
        finish(Command::new("cp").arg("-R").arg(change.join(side)).arg(repository.path()), "")
            .exits(0);
    };
    copy("before/.");
    commit(&repository);
    git(&repository, &["rm", "-rq", "."]);
    copy("after/.");
    repository
}

/// The branch `change` deletes a pull Secret of `main` that a pod still uses.
pub fn branch_that_deletes_a_secret() -> TempDir {
    let repository =
        folder(&[("k8s/pod.yaml", &pod(&pulling(&["regcred"]))), ("k8s/regcred.yaml", REGCRED)]);
    commit(&repository);
    git(&repository, &["checkout", "-qb", "change"]);
    git(&repository, &["rm", "-q", "k8s/regcred.yaml"]);
    git(&repository, &["commit", "-qm", "change"]);
    repository
}

pub fn shallow_clone_of(origin: &TempDir) -> TempDir {
    let clone = folder(&[]);
    git(&clone, &["clone", "-q", "--depth=1", &format!("file://{}", origin.path().display()), "."]);
    clone
}

#[test]
#[ignore = "needs git: make tool-tests"]
fn the_base_is_where_the_branch_began() {
    let repository = branch_that_deletes_a_secret();
    git(&repository, &["checkout", "-q", "main"]);
    git(&repository, &["rm", "-rq", "k8s"]);
    git(&repository, &["commit", "-qm", "later"]);
    git(&repository, &["checkout", "-q", "change"]);
    check_in(&repository, &["."]).exits(0);
    check_in(&repository, &["--base", "main", "."]).exits(1).says("The base made Secret");
}

#[test]
#[ignore = "needs git: make tool-tests"]
fn a_shallow_clone_is_told_the_command_that_fetches_the_base() {
    let origin = branch_that_deletes_a_secret();
    let clone = shallow_clone_of(&origin);
    let run = check_in(&clone, &["--base", "origin/main", "."]);
    let fetch = run.exits(2).says("shallow").err.split_once("Run: ").unwrap().1;
    finish(Command::new("sh").current_dir(&clone).args(["-c", fetch]), "").exits(0);
    check_in(&clone, &["--base", "origin/main", "."]).exits(1);
}

#[test]
#[ignore = "needs git: make tool-tests"]
fn no_filter_of_the_repository_is_run() {
    let repository = folder(&[
        ("pod.yaml", &pod(&pulling(&["regcred"]))),
        (".gitattributes", "*.yaml filter=mark"),
    ]);
    commit(&repository);
    let mark = repository.path().join("mark");
    git(&repository, &["config", "filter.mark.smudge", &format!("tee {}", mark.display())]);
    check_in(&repository, &["--base", "HEAD", "."]).exits(0);
    assert!(!mark.exists());

    // A checkout does run it, so the case is a real one.
    fs::remove_file(repository.path().join("pod.yaml")).unwrap();
    git(&repository, &["checkout", "-q", "."]);
    assert!(mark.exists());
}

#[test]
#[ignore = "needs git: make tool-tests"]
fn before_the_first_commit_everything_is_new() {
    for (image, code) in [("nginx", 0), ("Nginx", 1)] {
        let web = pod(&format!("containers: [{{name: app, image: {image}}}]"));
        let repository = folder(&[("pod.yaml", &web)]);
        git(&repository, &["init", "-q"]);
        check_in(&repository, &["--base", "HEAD", "."]).exits(code).says("\"checked\": 1");
    }
}

#[test]
fn a_job_that_lacks_its_programs_does_not_pass() {
    let web = pod(&pulling(&["regcred"]));
    let chart = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
    for files in [
        [("app/kustomization.yaml", "resources: [pod.yaml]"), ("app/pod.yaml", &web)],
        [("app/Chart.yaml", chart), ("app/templates/pod.yaml", &web)],
    ] {
        let (before, after) = (folder(&files), folder(&files));
        let mut check = crate::podcreds();
        check
            .current_dir(&after)
            .env("PATH", "")
            .args(["check", ".", "--assume", "regcred", "--base"]);
        finish(check.arg(before.path()), "")
            .exits(2)
            .says("needs kustomize or Helm")
            .lacks("remove it");
    }
}
