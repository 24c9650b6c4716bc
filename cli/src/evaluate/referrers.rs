//! `secret-missing`, `secret-key-missing` and `service-account-missing`, for objects that are no workloads.
//!
//! Many of their Secrets are made by hand or by a chart, so an absent one takes evidence.

use std::collections::BTreeSet;

use pod_credentials_policy::{CheckId, Defect, Kind, Standing, Subject, is_a_likely_typo};

use crate::{
    evaluate::{
        checks::verdicts,
        cluster::Presence,
        weigh::{User, set_level, weigh},
        whole::{CheckContext, Evidence},
    },
    inventory::{Key, Referrer},
    knowledge::references::{ANY_NAMESPACE, Need, PossibleKey, Reference},
    placeholder::Placeholder,
    report::{Finding, JudgedObject},
};

pub fn judge(
    context: &CheckContext,
    Referrer { origin, references, .. }: &Referrer,
) -> Option<JudgedObject> {
    let (mut findings, mut seen) = (Vec::<Finding>::new(), BTreeSet::new());
    let all_names: BTreeSet<&str> = references.iter().map(|reference| &*reference.name).collect();
    let names = |name: &str| all_names.contains(name);
    for reference in references {
        let namespace = reference.namespace.as_ref().unwrap_or(&origin.identity.namespace);
        let Some(key) =
            located(context, Key { kind: reference.kind, namespace, name: &reference.name })
        else {
            continue;
        };
        let (id, defects) = check(context, reference, key, &names);
        if defects.is_empty() {
            continue;
        }
        // Overrides choose pods, so the defects get the action that a bare pod beside the Secret would.
        let settings = &context.judge.policy.settings;
        let standing = match reference.need {
            Need::Optional => Standing::Doubtful,
            _ if settings.is_late(key.namespace, "default", key.name) => Standing::Late,
            _ => Standing::Firm,
        };
        let actions = &settings.actions_for(key.namespace, "default");
        let may_create_it = reference.need != Need::BeforeTheChart;
        let user = User {
            namespace: key.namespace,
            actions,
            names: &names,
            may_create_it,
            is_inexact: false,
        };
        let defects = || defects.into_iter().map(|defect| Defect { standing, ..defect }).collect();
        for mut finding in
            verdicts(id, actions, defects).into_iter().filter(|one| seen.insert(one.gist()))
        {
            let level = weigh(&mut finding, context, &user);
            set_level(&mut finding, level);
            // The report takes an absent object to be of its user's namespace.
            finding.absent.take_if(|_| key.namespace != origin.identity.namespace);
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

fn check(
    context: &CheckContext,
    reference: &Reference,
    key: Key,
    names: &dyn Fn(&str) -> bool,
) -> (CheckId, Vec<Defect>) {
    let cluster = context.judge.cluster;
    let is_reported_if_absent = || {
        let evidence = Evidence::of_an_absence(context, key, names);
        match reference.need {
            Need::BeforeTheChart => true,
            // A password may well be a Secret's name and one word more.
            Need::MayBeAValue => {
                evidence.shows_a_mistake()
                    && !matches!(evidence, Evidence::LikeName(like) if like.len() < key.name.len())
            }
            Need::Optional | Need::Plain => evidence.shows_a_mistake(),
        }
    };
    // With `--live`, this spares the cluster a read that could show nothing, or would send it a password.
    if cluster.is_live()
        && reference.keys.is_empty()
        && !cluster.is_made(key)
        && !is_reported_if_absent()
    {
        return (CheckId::SecretMissing, Vec::new());
    }
    match cluster.state_of(key) {
        Presence::Missing if is_reported_if_absent() => {
            let (id, subject) = match key.kind {
                Kind::Secret => (CheckId::SecretMissing, Subject::secret(key.name)),
                Kind::ServiceAccount => {
                    (CheckId::ServiceAccountMissing, Subject::account(key.name))
                }
            };
            let problem = format!(
                "{} names {subject}, which does not exist in namespace {:?}.",
                reference.field, key.namespace
            );
            (
                id,
                vec![Defect {
                    absent: Some(subject.clone()),
                    ..Defect::new(subject, problem, "Create it, or correct the name.")
                }],
            )
        }
        _ if key.kind != Kind::Secret
            || (reference.keys.is_empty() && reference.possible_keys.is_empty()) =>
        {
            (CheckId::SecretKeyMissing, Vec::new())
        }
        // An empty Secret is left for a controller to fill.
        presence => {
            let known = presence.keys().filter(|keys| !keys.is_empty());
            (
                CheckId::SecretKeyMissing,
                known.map(|known| absent_keys(context, reference, key, &known)).unwrap_or_default(),
            )
        }
    }
}

fn absent_keys(
    context: &CheckContext,
    reference: &Reference,
    secret: Key,
    known: &BTreeSet<String>,
) -> Vec<Defect> {
    let meant_by = |key: &str| known.iter().find(|own| is_a_likely_typo(key, own));
    let has_a_real_sibling = reference.possible_keys.iter().any(|one| known.contains(&one.key));
    let names_a_key = |one: &&PossibleKey| {
        meant_by(&one.key).is_some() || (has_a_real_sibling && !one.may_be_a_value)
    };
    let possible =
        reference.possible_keys.iter().filter(names_a_key).map(|one| (&one.field, &one.key));
    let is_absent = |(_, key): &(&String, &String)| {
        !known.contains(*key)
            && Placeholder::in_text(key).is_none()
            && (reference.need != Need::Optional || meant_by(key).is_some())
            && !context.judge.cluster.is_assumed_to_have(secret, key)
    };
    let defect = |(field, key): (&String, &String)| {
        let problem = format!(
            "{field} reads key {key:?} of Secret {:?}, which has no such key.",
            secret.name
        );
        let fix = meant_by(key).map_or("Add the key, or correct its name.".to_owned(), |meant| {
            format!("Did you mean {meant:?}?")
        });
        Defect::new(Subject::secret(secret.name).with_key(key), problem, fix)
    };
    reference
        .keys
        .iter()
        .map(|key| (&reference.field, key))
        .chain(possible)
        .filter(is_absent)
        .map(defect)
        .collect()
}
