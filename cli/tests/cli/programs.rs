//! Programs that fail by themselves, and signals that come while one runs.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use tempfile::TempDir;

use crate::{PRIVATE, finish, folders::folder, pod, podcreds};

/// A repository with a chart, whose `helm` is this script.
fn with_helm_as(script: &str) -> (TempDir, Command) {
    let repository = folder(&[
        ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
        ("shop/templates/pod.yaml", &pod(PRIVATE)),
        ("bin/helm", &format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")),
    ]);
    let [programs, temporary] = ["bin", "tmp"].map(|name| repository.path().join(name));
    fs::create_dir(&temporary).unwrap();
    fs::set_permissions(programs.join("helm"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = podcreds();
    command
        .current_dir(&repository)
        .env("PATH", programs)
        .env("TMPDIR", temporary)
        .args(["check", "shop"]);
    (repository, command)
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let has_held = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(has_held, "never: {what}");
}

#[test]
fn a_program_that_is_killed_or_too_old_is_not_taken_for_a_broken_chart() {
    for (script, words) in [
        ("kill -KILL $$", "signal"),
        ("echo 'Error: unknown flag: --skip-schema-validation' >&2; exit 1", "too old"),
    ] {
        let (_repository, mut command) = with_helm_as(script);
        finish(&mut command, "").exits(2).says("helm").says(words);
    }
}

#[test]
fn a_signal_ends_the_program_and_removes_the_temporary_files() {
    let (repository, mut command) =
        with_helm_as("echo $$ >\"$0.new\"; mv \"$0.new\" \"$0.pid\"; exec sleep 100");
    let mut podcreds = command.stdout(Stdio::null()).spawn().unwrap();
    let pid_file = repository.path().join("bin/helm.pid");
    let temporary_files = || repository.path().join("tmp").read_dir().unwrap().count();
    eventually("helm starts", || pid_file.exists());
    assert!(temporary_files() > 0);

    finish(Command::new("sh").args(["-c", &format!("kill -TERM {}", podcreds.id())]), "").exits(0);
    assert!(!podcreds.wait().unwrap().success());
    assert_eq!(temporary_files(), 0);
    let helm = fs::read_to_string(pid_file).unwrap();
    eventually("helm ends", || {
        let state = finish(Command::new("ps").args(["-o", "stat=", "-p", helm.trim()]), "").out;
        state.trim().is_empty() || state.contains('Z')
    });
}
