//! Gathering the users of each absent Secret, which one fix serves.

use std::{cmp::Reverse, collections::BTreeMap};

use pod_credentials_policy::{CheckId, SubjectKind};

use super::{Finding, JudgedObject};

/// Only those that have several users. The key is a namespace and a name.
pub struct Absences<'a>(BTreeMap<(&'a str, &'a str), Absence<'a>>);

pub struct Absence<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    /// The gravest come first.
    pub users: Vec<(&'a JudgedObject, &'a Finding)>,
}

impl<'a> Absences<'a> {
    pub fn among(objects: &'a [JudgedObject]) -> Self {
        let mut all = BTreeMap::new();
        for object in objects {
            for finding in &object.findings {
                let Some(key @ (namespace, name)) = absent_secret(object, finding) else {
                    continue;
                };
                let absence =
                    all.entry(key).or_insert(Absence { namespace, name, users: Vec::new() });
                absence.users.push((object, finding));
            }
        }
        all.retain(|_, absence| absence.users.len() > 1);
        for absence in all.values_mut() {
            absence.users.sort_by_key(|(_, finding)| Reverse(finding.level));
        }
        Absences(all)
    }

    pub fn holds(&self, object: &JudgedObject, finding: &Finding) -> bool {
        absent_secret(object, finding).is_some_and(|key| self.0.contains_key(&key))
    }

    pub fn all(&self) -> impl Iterator<Item = &Absence<'a>> {
        self.0.values()
    }
}

impl Absence<'_> {
    /// The gravest finding's fix and hint. Its command is given only if it serves every user.
    pub fn advice(&self) -> Vec<String> {
        let Some((_, first)) = self.users.first() else { return Vec::new() };
        let is_shared = self.users.iter().all(|(_, other)| other.command == first.command);
        let command =
            first.command.as_ref().filter(|_| is_shared).map(|command| format!(" Run: {command}"));
        let fix = first.fix.clone() + &command.unwrap_or_default();
        [fix].into_iter().chain(first.hint.clone()).collect()
    }
}

/// A workload of a running cluster keeps its entry, which says how it is doing.
fn absent_secret<'a>(object: &'a JudgedObject, finding: &'a Finding) -> Option<(&'a str, &'a str)> {
    let is_about_it = [CheckId::SecretMissing, CheckId::PullSecretMissing].contains(&finding.check);
    let absent = finding.absent.as_ref().filter(|absent| absent.kind == SubjectKind::Secret)?;
    (is_about_it && object.state.is_none() && !finding.is_in_base)
        .then_some((&object.identity.namespace, &absent.name))
}
