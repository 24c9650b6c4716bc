//! Running kustomize, or the copy of it in kubectl.

use std::{
    io::{self, ErrorKind, Read},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};

use crate::input::{limits::Budget, text};

const PROGRAMS: [[&str; 2]; 2] = [["kustomize", "build"], ["kubectl", "kustomize"]];
pub const UNRESTRICTED: &str = "--load-restrictor=LoadRestrictionsNone";
const DEADLINE: Duration = Duration::from_secs(120);
const MOST_COMPLAINT_BYTES: u64 = 1 << 20;

/// Should the walk ever miss a remote path, git refuses every protocol, and Go finds no proxy at
/// port 0. The kubectl of Google's SDK would ask the current context's server for its version.
const OFFLINE: [(&str, &str); 5] = [
    ("KUBECONFIG", "/dev/null"),
    ("KUBERNETES_SERVICE_HOST", ""),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("HTTP_PROXY", "http://127.0.0.1:0"),
    ("HTTPS_PROXY", "http://127.0.0.1:0"),
];

/// Kustomize's errors can quote a generator's values, so only these words for them are shown.
const CAUSES: &[(&str, &str)] = &[
    ("security; file", "it loads a file from outside the repository"),
    ("cycle detected", "it includes itself"),
    ("already registered id", "it holds one object twice"),
    ("failed to find unique target for patch", "a patch matches no object, or several"),
    ("no resource matches strategic merge patch", "a patch matches no object"),
    ("operation does not apply", "a JSON patch does not apply"),
    ("unknown field", "a kustomization has an unknown field"),
    ("invalid Kustomization", "a kustomization is not valid"),
    ("kustomization.yaml is empty", "a kustomization is empty"),
    ("Found multiple kustomization files", "a folder has two kustomizations"),
    ("expected kind", "a Component is listed as a resource, or the other way round"),
    ("literal sources", "a generator's literal is not KEY=VALUE"),
    ("illegally repeats the key", "a generator has a key twice"),
    ("missing metadata.name", "an object has no name"),
    ("missing Resource metadata", "a file holds something that is no object"),
    ("already defined at line", "a map has a key twice"),
];

/// What the folder's kustomization builds. `None` if neither program is installed.
pub fn build(folder: &Path, may_load_any_file: bool) -> Result<Option<String>> {
    for [program, verb] in PROGRAMS {
        let mut command = Command::new(program);
        command.arg(verb).arg(folder).envs(OFFLINE).env_remove("NO_PROXY").env_remove("no_proxy");
        if may_load_any_file {
            command.arg(UNRESTRICTED);
        }
        match spawn(&mut command) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            child => {
                let child = child.with_context(|| format!("cannot start {program}"))?;
                return output_of(child, DEADLINE).map(Some);
            }
        }
    }
    Ok(None)
}

fn spawn(command: &mut Command) -> io::Result<Child> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

fn output_of(mut child: Child, deadline: Duration) -> Result<String> {
    let (out, mut err) =
        child.stdout.take().zip(child.stderr.take()).context("it has no output")?;
    let complaint = thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = err.by_ref().take(MOST_COMPLAINT_BYTES).read_to_end(&mut bytes);
        _ = io::copy(&mut err, &mut io::sink());
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let output = text::read_from(out, &mut Budget::default());
        _ = sender.send(output.map(|output| (output, complaint.join().unwrap_or_default())));
    });
    let answer = receiver
        .recv_timeout(deadline)
        .unwrap_or_else(|_| Err(anyhow!("it took longer than the limit of {deadline:?}")));
    if answer.is_err() {
        _ = child.kill();
    }
    let status = child.wait()?;
    let (output, complaint) = answer?;
    match CAUSES.iter().find(|(words, _)| complaint.contains(words)) {
        _ if status.success() => Ok(output),
        Some((_, cause)) => bail!(*cause),
        None => bail!("its error is not shown, as that may quote a Secret"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_outlasts_its_deadline_is_ended() {
        let child = spawn(Command::new("sleep").arg("3600")).unwrap();
        let error = output_of(child, Duration::from_millis(10)).unwrap_err();
        assert_eq!(error.to_string(), "it took longer than the limit of 10ms");
    }

    #[test]
    fn endless_output_is_cut_off() {
        let child = spawn(Command::new("cat").arg("/dev/zero")).unwrap();
        let error = output_of(child, DEADLINE).unwrap_err();
        assert!(error.to_string().contains("larger than the limit"), "{error}");
    }
}
