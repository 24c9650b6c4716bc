//! `.podcreds.yaml`

use crate::{
    REGCRED, Run,
    folders::{check_in, folder},
    pod, pulling,
};

fn check(defaults: &str, flags: &[&str]) -> Run {
    let repository = folder(&[
        (".podcreds.yaml", defaults),
        ("lenient.yml.txt", "warnOnly: true"),
        ("strict.yml.txt", "{}"),
        ("k8s/pod.yaml", &pod(&pulling(&["regcerd"]))),
        ("k8s/secret.yaml", REGCRED),
        ("other/ns.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"),
    ]);
    check_in(&repository, &[&["."], flags].concat())
}

#[test]
fn each_key_is_its_flag_and_the_flag_wins() {
    for (defaults, flags, code) in [
        ("# Nothing yet.\n", &[][..], 1),
        ("assume:\nexclude:\nsettings:\nfailOn:\n", &[], 1),
        ("assume: [regcerd]", &[], 0),
        ("\u{feff}---\r\nassume: default/reg*\r\n", &[], 0),
        ("assume: [regcerd]", &["--assume", "other"], 1),
        ("namespace: shop\nassume: shop/regcerd", &[], 0),
        ("namespace: shop\nassume: shop/regcerd", &["-n", "other"], 1),
        ("exclude: [k8s/]", &[], 0),
        ("exclude: [k8s]", &["--exclude", "other"], 1),
        ("settings: {warnOnly: true}", &[], 0),
        ("settings: lenient.yml.txt", &[], 0),
        ("settings: lenient.yml.txt", &["-s", "strict.yml.txt"], 1),
        ("{settings: {warnOnly: true}, failOn: warn}", &[], 1),
        ("{settings: {warnOnly: true}, failOn: warn}", &["--fail-on", "reject"], 0),
    ] {
        let run = check(defaults, flags);
        assert_eq!((run.code, run.err.as_str()), (code, ""), "{defaults} {flags:?}");
    }
}

#[test]
fn a_fault_names_the_file_and_no_key_reaches_a_network() {
    for (defaults, words) in [
        ("pull: true", "unknown key \"pull\""),
        ("live: true", "unknown key \"live\""),
        ("module: policy.wasm", "unknown key \"module\""),
        ("fail-on: warn", "it takes settings, namespace, assume, exclude and failOn"),
        ("failOn: error", "give reject or warn"),
        ("assume: [a/b/c]", "assume: \"a/b/c\": give NAME"),
        ("assume: [*-tls]", "needs quotes"),
        ("exclude: [2024]", "must be text"),
        ("settings: '-'", "there is no file \"-\""),
        ("settings: {warnonly: true}", "warnOnly"),
        ("- assume", "must hold one map"),
    ] {
        let run = check(defaults, &[]);
        assert!(
            run.code == 2 && run.err.contains(".podcreds.yaml") && run.err.contains(words),
            "{}",
            run.err
        );
    }
}
