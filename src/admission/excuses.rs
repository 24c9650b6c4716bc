//! What a request about a pod says of who sends it, and why.

use serde::Deserialize;

use super::{kinds::PodKind, request::AdmissionRequest};
use crate::{
    ecosystem::helm,
    json::{self, Lazy},
    kubernetes::{
        is_true,
        pod::{Metadata, Object},
        rollout,
    },
    verdict::Excuses,
};

/// On a Pod, workload or Secret, it turns a rejection into a warning.
pub const ALLOW: &str = "pod-credentials/allow";

/// What matters of a workload as it was, beside its template.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldObject<'a> {
    #[serde(borrow)]
    metadata: Metadata<'a>,
    status: Lazy<'a>,
}

pub fn of(request: &AdmissionRequest<Object>, object: &Object, kind: &PodKind) -> Excuses {
    let old = request.old_object.filter(|_| request.is_update());
    let old: OldObject = old.and_then(|old| json::read(old).ok()).unwrap_or_default();
    let allows =
        |metadata: &Metadata| metadata.annotations.text(ALLOW).is_some_and(|value| is_true(&value));
    let is_sent_by_a_program = || {
        request.user_info.username.starts_with("system:serviceaccount:")
            || helm::is_field_manager(&request.field_manager())
    };
    Excuses {
        is_made_by_a_program: object.metadata.controller().is_some()
            || (kind.is_pod() && is_sent_by_a_program()),
        is_a_rescue: !rollout::is_working(kind.name, &old.status.members()),
        is_allowed: allows(&object.metadata) || allows(&old.metadata),
        is_a_dry_run: request.dry_run.is_true(),
    }
}
