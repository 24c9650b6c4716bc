//! The result of a run. Its JSON form is that of `-o json`, which docs/cli.md promises.

use std::{collections::BTreeMap, fmt, sync::Arc};

use pod_credentials_policy::{CheckId, Level, Subject};
use serde::Serialize;
use serde_json::Value;

/// The name of standard input.
pub const PIPE: &str = "stdin";

#[derive(Default, Serialize)]
pub struct Report {
    pub objects: Vec<JudgedObject>,
    pub errors: Vec<Problem>,
    /// What was not checked, and why.
    pub notes: Vec<String>,
    pub summary: Summary,
}

#[derive(Serialize)]
pub struct JudgedObject {
    #[serde(flatten)]
    pub identity: Identity,
    #[serde(flatten)]
    pub place: Place,
    pub verdict: Verdict,
    /// Only a scan can tell this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<RunState>,
    pub findings: Vec<Finding>,
    pub changes: Vec<Change>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Identity {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// It is empty for an object of a live cluster.
#[derive(Clone, Default, Serialize)]
pub struct Place {
    pub file: Option<Arc<str>>,
    pub line: Option<usize>,
    /// It comes from the `# Source:` comment that Helm writes.
    pub template: Option<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Accepted,
    Warned,
    Repaired,
    Rejected,
}

/// How an object of a cluster is doing now.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
pub enum RunState {
    Broken,
    Running,
    Idle,
}

#[derive(Clone, Serialize)]
pub struct Finding {
    pub check: CheckId,
    pub level: Level,
    /// `None` if it was read from a module's reply.
    pub subject: Option<Subject>,
    /// These are the policy's own words.
    pub message: String,
    /// The sentence of the message that says what is wrong.
    #[serde(skip)]
    #[allow(dead_code, reason = "only `live` needs it, and a build may leave that out")]
    pub problem: String,
    /// What the command line has to add.
    pub hint: Option<String>,
    /// The owned object in which it was seen, if not in the reported one.
    #[serde(rename = "seenIn")]
    pub seen_in: Option<String>,
}

/// A field of the pod that a repair changes. A list is shown by the names of its entries.
#[derive(Debug, PartialEq, Serialize)]
pub struct Change {
    pub path: String,
    pub from: Value,
    pub to: Value,
}

/// A part of the input or of the cluster that could not be checked.
#[derive(Serialize)]
pub struct Problem {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub checked: usize,
    pub accepted: usize,
    pub warned: usize,
    pub repaired: usize,
    pub rejected: usize,
    /// How many objects of each kind lead to pods that could not be judged.
    #[serde(rename = "notChecked", skip_serializing_if = "BTreeMap::is_empty")]
    pub unchecked: BTreeMap<String, usize>,
}

impl Finding {
    pub fn of_a_module(check: CheckId, level: Level, text: &str) -> Self {
        let (message, problem) = (text.to_owned(), text.to_owned());
        Finding { check, level, subject: None, message, problem, hint: None, seen_in: None }
    }

    /// What stays the same from one replica to the next. A module's reply has only its text.
    pub fn gist(&self) -> (CheckId, Option<Subject>, Option<String>) {
        let text = self.subject.is_none().then(|| self.message.clone());
        (self.check, self.subject.clone(), text)
    }
}

impl From<pod_credentials_policy::Finding> for Finding {
    fn from(finding: pod_credentials_policy::Finding) -> Self {
        Finding {
            check: finding.check,
            level: finding.outcome.level(),
            message: finding.message(),
            subject: Some(finding.subject),
            problem: finding.problem,
            hint: None,
            seen_in: None,
        }
    }
}

/// It has no place in the input.
impl From<String> for Problem {
    fn from(message: String) -> Self {
        Problem { place: Place::default(), message }
    }
}

impl Verdict {
    pub fn of(findings: &[Finding]) -> Self {
        match findings.iter().map(|finding| finding.level).max() {
            None => Verdict::Accepted,
            Some(Level::Warn) => Verdict::Warned,
            Some(Level::Repair) => Verdict::Repaired,
            Some(Level::Reject) => Verdict::Rejected,
        }
    }
}

impl Report {
    pub fn add(&mut self, object: JudgedObject) {
        let summary = &mut self.summary;
        summary.checked += 1;
        *match object.verdict {
            Verdict::Accepted => &mut summary.accepted,
            Verdict::Warned => &mut summary.warned,
            Verdict::Repaired => &mut summary.repaired,
            Verdict::Rejected => &mut summary.rejected,
        } += 1;
        self.objects.push(object);
    }

    /// What could not be checked, apart from any place in the input.
    pub fn add_remarks(&mut self, notes: impl IntoIterator<Item = String>, errors: Vec<String>) {
        self.notes.extend(notes);
        self.errors.extend(errors.into_iter().map(Problem::from));
    }
}

impl Summary {
    /// Such as `2 HelmRelease, 1 Workflow`.
    pub fn unchecked_kinds(&self) -> String {
        let kinds = self.unchecked.iter().map(|(kind, count)| format!("{count} {kind}"));
        kinds.collect::<Vec<_>>().join(", ")
    }
}

impl Place {
    /// Whether it came through standard input, or a shell's `<(...)`.
    pub fn is_piped(&self) -> bool {
        self.file.as_deref().is_some_and(|file| file == PIPE || file.starts_with("/dev/"))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}/{}", self.kind, self.namespace, self.name)
    }
}

/// `file:line: `, or nothing.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(file) = &self.file else { return Ok(()) };
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let template = self.template.as_ref().map(|path| format!(" ({path})")).unwrap_or_default();
        write!(formatter, "{file}{line}{template}: ")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.place, self.message)
    }
}
