//! `service-account-missing`

use super::Context;
use crate::{check::Check, finding::Finding, host::lookups::Answer, pod::Stage, words::Quoted};

pub fn check(context: &Context, findings: &mut Vec<Finding>) {
    let name = context.pod.spec.account_name();
    // The API server refuses a Pod without an account before it calls any webhook.
    if context.pod.stage == Stage::Template
        && context.wants(Check::ServiceAccountMissing)
        && matches!(context.lookups.account(name), Answer::Missing)
    {
        findings.push(Finding::new(
            Check::ServiceAccountMissing,
            format!(
                "ServiceAccount {} {}, so no pod can be created.",
                Quoted(name),
                context.absence(name)
            ),
            format!(
                "Create it, or correct serviceAccountName.{}",
                context.command("create serviceaccount", name, "")
            ),
        ));
    }
}
