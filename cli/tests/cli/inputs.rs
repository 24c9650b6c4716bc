//! The files and folders in tests/inputs, tests/repositories and tests/changes, each against the
//! `# expect:` line that it carries.

use std::{collections::BTreeSet, fs, path::Path};

use serde::Deserialize;
use serde_json::Value;

use crate::{base::repository_with_a_change, finish, podcreds};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    /// The id of each finding, in any order.
    checks: Vec<String>,
    #[serde(default)]
    exit: i32,
    /// Text that the output must have, and must not.
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    settings: Value,
}

fn faults(input: &Path) -> Vec<String> {
    let header = if input.is_dir() { input.join("expect") } else { input.to_owned() };
    let header = fs::read_to_string(header).unwrap();
    let line = header.lines().find_map(|line| line.strip_prefix("# expect: ")).unwrap();
    let mut expected: Expectation = serde_saphyr::from_str(line).unwrap();
    let settings = tempfile::NamedTempFile::new().unwrap();
    fs::write(&settings, expected.settings.to_string()).unwrap();
    let name = input.file_name().unwrap().to_str().unwrap();
    let change = input.join("before").is_dir().then(|| repository_with_a_change(input));
    let run = |format: &str| {
        let mut command = podcreds();
        command.args(["check", "-n", "shop", "-o", format, "-s"]).arg(settings.path());
        match &change {
            Some(repository) => command.current_dir(repository).args(["--base", "HEAD", "."]),
            None => command.current_dir(input.parent().unwrap()).arg(name),
        };
        finish(command.args(&expected.args), "")
    };
    let (text, mut checks) = (run("text"), run("json").checks());
    let said = (text.out + &text.err).replace(name, "INPUT");

    checks.sort();
    expected.checks.sort();
    let mut faults = Vec::new();
    if (text.code, &checks) != (expected.exit, &expected.checks) {
        faults.push(format!("exit code {}, and {checks:?}", text.code));
    }
    let unsaid = expected.says.iter().filter(|words| !said.contains(*words));
    faults.extend(unsaid.map(|words| format!("does not say {words:?}")));
    let wrong = expected.never.iter().filter(|words| said.contains(*words));
    faults.extend(wrong.map(|words| format!("says {words:?}")));
    faults.into_iter().map(|fault| format!("{name}: {fault}\n{said}")).collect()
}

fn assert_each_in(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let inputs: BTreeSet<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!inputs.is_empty());
    let faults: Vec<String> = inputs.iter().flat_map(|input| faults(input)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_input_gets_what_it_expects() {
    assert_each_in("tests/inputs");
}

#[test]
#[ignore = "needs helm and kustomize: make tool-tests"]
fn each_repository_gets_what_it_expects() {
    assert_each_in("tests/repositories");
}

#[test]
#[ignore = "needs git, helm and kustomize: make tool-tests"]
fn each_change_gets_what_it_expects() {
    assert_each_in("tests/changes");
}
