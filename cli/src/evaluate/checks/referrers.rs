//! `secret-missing` and `secret-key-missing`, for objects that are no workloads.
//!
//! Many of their Secrets are made by hand or by a chart, so an absent one takes evidence.

use std::collections::BTreeSet;

use pod_credentials_policy::{CheckId, Defect, Kind, Standing, Subject, nearest};
use serde_json::Value;

use super::verdicts;
use crate::{
    evaluate::{
        cluster::Presence,
        whole::{CheckContext, hints},
    },
    inventory::{Key, Referrer},
    json::keys,
    knowledge::references::{ANY_NAMESPACE, Need, Reference},
    placeholder::Placeholder,
    report::{Finding, JudgedObject},
};

pub fn judge(
    context: &CheckContext,
    Referrer { origin, references }: &Referrer,
) -> Option<JudgedObject> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut seen = BTreeSet::new();
    for reference in references.iter().filter(|reference| reference.need != Need::Optional) {
        let namespace = reference.namespace.as_ref().unwrap_or(&origin.identity.namespace);
        let named = Key { kind: Kind::Secret, namespace, name: &reference.secret };
        let Some(secret) = located(context, named) else { continue };
        for mut finding in
            check(context, reference, secret).into_iter().filter(|one| seen.insert(one.gist()))
        {
            // The report takes an absent object to be of its user's namespace.
            finding.absent.take_if(|_| secret.namespace != origin.identity.namespace);
            findings.push(finding);
        }
    }
    origin.judged(findings)
}

/// A Secret that may be in any namespace is the input's only one of that name.
fn located<'a>(context: &CheckContext<'a>, secret: Key<'a>) -> Option<Key<'a>> {
    if secret.namespace != ANY_NAMESPACE {
        return Some(secret);
    }
    let cluster = context.judge.cluster;
    let found = Key { namespace: cluster.other_namespace(secret)?, ..secret };
    cluster.other_namespace(found).is_none().then_some(found)
}

fn check(context: &CheckContext, reference: &Reference, secret: Key) -> Vec<Finding> {
    let Reference { field, keys: wanted, need, .. } = reference;
    let Key { namespace, name, .. } = secret;
    let is_reported_if_absent =
        || *need == Need::BeforeTheChart || hints::evidence(context, secret).is_some();
    // With `--live`, this spares the cluster a read that could show nothing.
    if wanted.is_empty() && context.judge.cluster.is_live() && !is_reported_if_absent() {
        return Vec::new();
    }
    let known: BTreeSet<String> = match context.judge.cluster.state_of(secret) {
        Presence::Missing if is_reported_if_absent() => {
            let problem = format!(
                "{field} names Secret {name:?}, which does not exist in namespace {namespace:?}."
            );
            let absent = Some(Subject::secret(name));
            let defect = Defect {
                absent,
                ..Defect::new(Subject::secret(name), problem, "Create it, or correct the name.")
            };
            let mut findings = as_for_a_pod(context, secret, CheckId::SecretMissing, vec![defect]);
            for finding in &mut findings {
                finding.hint = hints::on_an_absence(context, secret);
            }
            return findings;
        }
        Presence::Present(json) => {
            let secret: Value = serde_json::from_str(&json).unwrap_or_default();
            keys(&secret["data"]).map(str::to_owned).collect()
        }
        Presence::Expected(schema) if let Some(keys) = schema.keys.clone() => keys,
        _ => return Vec::new(),
    };
    // An empty Secret is left for a controller to fill.
    let lacking = wanted.iter().filter(|key| {
        !known.is_empty() && !known.contains(*key) && Placeholder::in_text(key).is_none()
    });
    let defect = |key: &String| {
        let problem =
            format!("{field} reads key {key:?} of Secret {name:?}, which has no such key.");
        let cure = match nearest(key, known.iter().map(String::as_str)) {
            Some(near) => format!("Did you mean {near:?}?"),
            None => "Add the key, or correct its name.".to_owned(),
        };
        Defect::new(Subject::secret(name).with_key(key), problem, cure)
    };
    as_for_a_pod(context, secret, CheckId::SecretKeyMissing, lacking.map(defect).collect())
}

/// Overrides choose pods, so the defects get the action that a bare pod beside the Secret would.
fn as_for_a_pod(
    context: &CheckContext,
    secret: Key,
    id: CheckId,
    defects: Vec<Defect>,
) -> Vec<Finding> {
    let (settings, Key { namespace, name, .. }) = (&context.judge.policy.settings, secret);
    let is_late = settings.is_late(namespace, "default", name);
    let standing = if is_late { Standing::Late } else { Standing::Firm };
    let defects = defects.into_iter().map(|defect| Defect { standing, ..defect });
    verdicts(id, &settings.actions_for(namespace, "default"), || defects.collect())
}
