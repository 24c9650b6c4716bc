//! `lookup-failed`, for a kustomization or a chart that was checked in the base, and no longer is.

use std::path::Path;

use pod_credentials_policy::{Actions, CheckId, Defect, Subject, SubjectKind};

use super::verdicts;
use crate::{
    input::place_of,
    report::{Identity, JudgedObject},
};

pub fn warning(folder: &Path, kind: &str, actions: &Actions) -> JudgedObject {
    let name = folder.display().to_string();
    let problem = format!("The {kind} {name:?} was checked in the base, and no longer is.");
    let defect = Defect::new(Subject::new(SubjectKind::Field, ""), problem, "A note says why.");
    let mut findings = verdicts(CheckId::LookupFailed, actions, || vec![defect]);
    findings.iter_mut().for_each(|finding| finding.subject = None);
    let identity = Identity { kind: kind.to_owned(), namespace: String::new(), name };
    JudgedObject::new(identity, place_of(folder), findings)
}
