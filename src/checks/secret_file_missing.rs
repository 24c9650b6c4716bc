use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    basis::Basis,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::image_builders,
    facts::{
        Facts,
        expected_files::{ExpectedFile, Pointer},
        secret_files::AbsentFile,
        variables::UnusualVariable,
    },
    impact::Impact,
    kubernetes::{docker_config::CONFIG_JSON_KEY, value::Shape},
    subject::Subject,
    words::{MOST_OFFERS, Quoted, is_a_likely_typo},
};

pub const CHECK: Check = Check {
    topic: Topic::Secrets,
    summary: "A `subPath`, an argument, or a variable that must hold a path names no file of a \
        Secret's volume.",
    symptom: "`CrashLoopBackOff` with \"is a directory\" or \"not a directory\" for a `subPath`, \
        or with \"no such file\" or \"file name too long\" from a cloud library.",
    cause: "The kubelet makes an empty folder for a `subPath` that names nothing. Or a word of \
        `command` or `args`, or a variable such as `GOOGLE_APPLICATION_CREDENTIALS`, `KUBECONFIG` \
        or `SSL_CERT_FILE`, points at a key that the Secret lacks; or such a variable holds the \
        file's content. `DOCKER_CONFIG` and kaniko want the file `config.json`. Optional Secrets, \
        scripts and a `subPathExpr` are not judged.",
    fix: "Name a key of the Secret, or a path of the volume's `items`. Mount a key file, and put \
        its path in the variable.",
    find: Find::InPod(find),
    ..Check::new(CheckId::SecretFileMissing, Impact::BreaksProgram)
};

fn find(facts: &Facts) -> Vec<Defect> {
    let expected = if facts.mounts_a_secret() { facts.expected_files() } else { Vec::new() };
    let (mut defects, mut seen) = (Vec::new(), FxHashSet::default());
    let mut absent = Vec::new();
    for one in expected.iter().filter(|one| seen.insert((one.volume, &*one.file))) {
        absent.extend(facts.absent_file(one.volume, &one.file).map(|file| (one, file)));
    }
    let mut by_volume = FxHashMap::default();
    for (expected, absent) in absent {
        let is_unread = |file: &&str| !seen.contains(&(expected.volume, *file));
        let fix: Cow<str> = if defects.len() < MOST_OFFERS {
            fix(&absent, absent.others().filter(is_unread).collect()).into()
        } else {
            "Name one of its files, or add that key to the Secret.".into()
        };
        let subject = Subject::volume(expected.volume).with_key(&expected.file);
        let defect = Defect::new(subject, problem(expected), fix);
        let basis =
            *by_volume.entry(expected.volume).or_insert_with(|| basis(facts, expected.volume));
        defects.push(Defect { standing: absent.standing, basis, ..defect });
    }
    defects.extend(facts.variables_shaped(Shape::Document).map(|variable| Defect {
        basis: facts.basis_of_content(&variable.secret),
        ..content_for_a_path(variable)
    }));
    defects
}

/// A Secret that is mounted whole could gain the file as a key.
fn basis(facts: &Facts, volume: &str) -> Basis {
    let Some(files) = facts.files().volume(volume) else { return Basis::Manifest };
    let of_secrets = files.whole_secrets.iter().map(|one| facts.basis_of_an_absent_key(&one.name));
    of_secrets.max().unwrap_or(Basis::Manifest)
}

fn problem(ExpectedFile { container, pointer, volume, file }: &ExpectedFile) -> String {
    let (container, volume, file) = (Quoted(container), Quoted(volume), Quoted(file));
    let lack = format_args!("volume {volume}, which has no such file");
    match pointer {
        Pointer::SubPath => format!(
            "Container {container} mounts subPath {file} of {lack}, so it gets an empty folder."
        ),
        Pointer::Variable(name) => {
            format!("Container {container} points {name} at {file} in {lack}.")
        }
        Pointer::Argument => {
            format!("Container {container} has an argument that points at {file} in {lack}.")
        }
        Pointer::DockerConfig => {
            format!("Container {container} looks for its registry credentials at {file} in {lack}.")
        }
    }
}

fn fix(absent: &AbsentFile, unread: Vec<&str>) -> String {
    if absent.file == image_builders::CONFIG_FILE && unread.contains(&CONFIG_JSON_KEY) {
        return format!(
            "Give the volume items: [{{key: {CONFIG_JSON_KEY}, path: {}}}].",
            absent.file
        );
    }
    match unread.iter().find(|file| is_a_likely_typo(&absent.file, file)) {
        Some(meant) => format!("Did you mean {}?", Quoted(meant)),
        None => "Add that key to the Secret, or correct the path.".to_owned(),
    }
}

fn content_for_a_path(variable: &UnusualVariable) -> Defect {
    let problem = format!(
        "Container {} sets {} to the content of key {} of Secret {}, but it must hold the path of a file.",
        Quoted(variable.container),
        variable.name,
        Quoted(&variable.key),
        Quoted(&variable.secret)
    );
    let fix = "Mount the Secret as a volume, and set the variable to that file's path.";
    Defect::new(variable.subject(), problem, fix)
}
