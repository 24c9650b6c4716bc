//! What a request about a pod says of who sends it, and why.

use super::{
    allow::{self, ALLOW},
    kinds::PodKind,
    request::AdmissionRequest,
};
use crate::{
    check_id::CheckId,
    ecosystem::clients::{self, Client},
    kubernetes::{pod::Object, rollout},
    verdict::Excuses,
};

/// The checks that the object allows, or that it allowed before the update.
pub fn allowed_checks(object: &Object, old: Option<&Object>) -> Vec<CheckId> {
    let versions = [Some(object), old].into_iter().flatten();
    let values = versions.filter_map(|version| version.metadata.annotations.text(ALLOW));
    values.flat_map(|value| allow::checks_in(&value)).collect()
}

pub fn of<'a>(
    request: &AdmissionRequest<Object>,
    kind: &PodKind,
    object: &Object,
    old: Option<&Object>,
    allowed: &'a [CheckId],
) -> Excuses<'a> {
    let field_manager = request.field_manager();
    let is_sent_by_a_program = || {
        request.user_info.username.starts_with("system:serviceaccount:")
            || clients::is_a_deploy_tool(&field_manager)
    };
    Excuses {
        client: Client::of(&field_manager),
        is_made_by_a_program: object.metadata.controller().is_some()
            || (kind.is_pod() && is_sent_by_a_program()),
        is_not_working: old.is_some_and(|old| !rollout::is_working(kind.name, old)),
        has_no_replicas: matches!(kind.name, "ReplicaSet" | "ReplicationController")
            && !request.is_update()
            && object.spec.replicas.integer() == Some(0),
        allowed,
        is_a_dry_run: request.dry_run.is_true(),
    }
}
