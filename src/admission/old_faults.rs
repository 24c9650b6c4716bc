//! Which of an update's faults its old template had too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    check_id::CheckId,
    kubernetes::pod::Spec,
    subject::{Subject, SubjectKind},
    verdict::Case,
};

/// A container or a volume.
type Part<'a> = (SubjectKind, &'a str);
/// A fault of a container or volume, but for the name of that.
type Nameless<'a> = (CheckId, SubjectKind, Option<&'a str>);

/// Sets [`Case::is_old`]. A container or volume that is new may be an old one that was renamed, so
/// it can take over one fault of those that are gone.
pub fn mark(cases: &mut [Case], spec: &Spec, old_cases: &[Case], old_spec: &Spec) {
    let (parts, old_parts) = (parts_of(spec), parts_of(old_spec));
    let is_only_in = |these: &FxHashSet<Part>, others: &FxHashSet<Part>, subject: &Subject| {
        let part = (subject.kind, subject.name.as_str());
        these.contains(&part) && !others.contains(&part)
    };
    let old: FxHashSet<(CheckId, &Subject)> =
        old_cases.iter().map(|case| (case.check.id, &case.defect.subject)).collect();
    let mut left_behind: FxHashMap<Nameless, usize> = FxHashMap::default();
    for (check, subject) in old.iter().filter(|(_, one)| is_only_in(&old_parts, &parts, one)) {
        *left_behind.entry((*check, subject.kind, subject.key.as_deref())).or_default() += 1;
    }
    let mut is_old = Vec::with_capacity(cases.len());
    for Case { check, defect, .. } in cases.iter() {
        let subject = &defect.subject;
        let left = left_behind.entry((check.id, subject.kind, subject.key.as_deref())).or_default();
        let is_renamed = *left > 0 && is_only_in(&parts, &old_parts, subject);
        *left -= usize::from(is_renamed);
        is_old.push(is_renamed || old.contains(&(check.id, subject)));
    }
    for (case, is_old) in cases.iter_mut().zip(is_old) {
        case.is_old = is_old;
    }
}

fn parts_of<'a>(spec: &'a Spec) -> FxHashSet<Part<'a>> {
    let containers = spec.all_containers().map(|one| (SubjectKind::Container, &*one.name));
    containers.chain(spec.volumes.iter().map(|one| (SubjectKind::Volume, &*one.name))).collect()
}
