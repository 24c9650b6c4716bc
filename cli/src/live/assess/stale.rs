//! Tokens and variables that a running pod holds from before their account or Secret changed.

use pod_credentials_policy::Subject;

use super::{
    changes::{DeadToken, LivePod},
    fixes::Succession,
};
use crate::report::Cause;

/// The symptom blames credentials only while the kubelet cannot have renewed the token.
pub fn dead_token<'a>(pod: LivePod, succession: impl Fn() -> Succession<'a>) -> Option<Cause> {
    let DeadToken { account_created, may_be_renewed } = pod.dead_token()?;
    let subject = Subject::account(&pod.needs.account);
    let start = format!("{subject} was created again at {account_created}, after the pod");
    let (cause, advice) = if may_be_renewed {
        let problem = format!(
            "{start}. A program that has not read its token since holds a dead one, and gets 401."
        );
        (Cause::plain(problem), "If it does, delete the pod.")
    } else {
        let problem = format!(
            "{start}, whose token is therefore dead and gets 401 until the kubelet renews it."
        );
        (Cause::blame(problem), "Delete the pod.")
    };
    Some(cause.about(None, subject).with_fix(succession().if_it_can_be_replaced(advice)))
}

pub fn outdated_secrets<'a>(pod: LivePod, succession: impl Fn() -> Succession<'a>) -> Vec<Cause> {
    let describe = |(name, changed): (&str, _)| {
        let subject = Subject::secret(name);
        let problem =
            format!("{subject} changed at {changed}, after the pod read it into variables.");
        let succession = succession();
        let fix = if succession.has_an_immutable_secret(name) {
            "It is immutable, and a node keeps its old copy. New values need a Secret with a new name.".to_owned()
        } else {
            succession.if_it_can_be_replaced("Restart the pod to give it the new values.")
        };
        Cause::plain(problem).about(None, subject).with_fix(fix)
    };
    pod.outdated_secrets(|_| true).into_iter().map(describe).collect()
}
