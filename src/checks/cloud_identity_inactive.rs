use crate::{
    basis::Basis,
    check::{Check, Find, Topic},
    check_id::CheckId,
    defect::Defect,
    ecosystem::clouds::{self, AWS_ROLE, AZURE_CLIENT, AZURE_LABEL, GOOGLE_ACCOUNT},
    facts::{Facts, pod::Stage},
    impact::Impact,
    json::Members,
    kubernetes::account::Account,
    subject::Subject,
    words::{Quoted, edits_between, nearest},
};

pub const CHECK: Check = Check {
    topic: Topic::Tokens,
    summary: "The pod will not get the cloud identity that was meant for it.",
    symptom: "403 from the cloud's API, or calls that are made as the node.",
    cause: "Azure: the ServiceAccount has a client id, or it or the workload has the label \
        `azure.workload.identity/use`, but the pod has neither that label nor an Azure token of \
        its own. AWS: the role is on the pod and not on the ServiceAccount, or an audit finds a \
        pod that got no token for it. Google: the pod is on the host's network. Any of the three: \
        the annotation's name has a likely typo. AWS's annotation under another prefix is fine in \
        a pod that has its token. For a Pod, the `default` account is not read for this check, \
        and in admission neither is the account of a controller's pod, unless the check \
        rejects.",
    fix: "Correct the label or annotation that the message names, and create the pod again.",
    find: Find::InAccount(find),
    ..Check::new(CheckId::CloudIdentityInactive, Impact::BreaksProgram)
};

/// The number of edits, of which `eks.amazon.com` for `eks.amazonaws.com` has three.
const MOST_TYPOS: usize = 4;

fn find(facts: &Facts, account: &Account) -> Vec<Defect> {
    let (metadata, spec) = (facts.metadata(), facts.spec());
    let has = |key: &str| account.annotations.get(key).is_some_and(|value| !value.is_empty());
    let name = Quoted(spec.account_name());
    let mut defects = Vec::new();
    let mut report = |key: &str, problem: String, fix: String| {
        let defect = Defect::new(Subject::account(name.0).with_key(key), problem, fix);
        defects.push(Defect { basis: Basis::NameTypoOrContent, ..defect });
    };
    if let Some(sign) = sign_of_an_azure_identity(facts, account)
        && !clouds::can_reach_azure(metadata, spec)
    {
        report(AZURE_CLIENT, sign, format!("Give the pod the label {AZURE_LABEL}: \"true\"."));
    }
    if has(GOOGLE_ACCOUNT) && spec.host_network.is_true() {
        report(
            GOOGLE_ACCOUNT,
            format!(
                "The pod is on the host's network, so it gets the node's Google identity, not that of ServiceAccount {name}."
            ),
            "Turn hostNetwork off, or give the node's identity those rights.".to_owned(),
        );
    }
    if has(AWS_ROLE) && facts.pod.stage == Stage::Stored && !clouds::can_reach_aws(metadata, spec) {
        report(
            AWS_ROLE,
            format!("ServiceAccount {name} has an AWS role, but the pod got no token for it."),
            "Create the pod again: it is older than the annotation, or AWS's webhook missed it."
                .to_owned(),
        );
    }
    for key in
        clouds::IDENTITY_KEYS.into_iter().filter(|key| !account.annotations.contains_key(*key))
    {
        if key == AWS_ROLE
            && metadata.annotations.text(key).is_some_and(|role| !role.is_empty())
            && !clouds::can_reach_aws(metadata, spec)
        {
            report(
                key,
                format!(
                    "The pod has the annotation {key}, but AWS looks for it on the ServiceAccount."
                ),
                format!("Move it to ServiceAccount {name}, or to one for this pod alone."),
            );
        } else if account.labels.contains_key(key) {
            report(
                key,
                format!("ServiceAccount {name} has {key} as a label."),
                "Make it an annotation.".to_owned(),
            );
        } else if let Some(near) = near_miss(account, key) {
            let annotation = format!("ServiceAccount {name} has the annotation {}", Quoted(near));
            if !clouds::is_aws_role_with_a_prefix(near) {
                report(key, annotation + ", which nothing reads.", format!("Did you mean {key}?"));
            } else if !clouds::can_reach_aws(metadata, spec) {
                let problem =
                    annotation + ", which AWS's webhook reads only if it has that prefix.";
                report(key, problem, format!("Did you mean {key}?"));
            }
        }
    }
    defects
}

/// A sentence on what shows that the pod is meant to have an Azure identity.
fn sign_of_an_azure_identity(facts: &Facts, account: &Account) -> Option<String> {
    let name = Quoted(facts.spec().account_name());
    let says_true = |members: &Members| members.text(AZURE_LABEL).as_deref() == Some("true");
    if account.annotations.get(AZURE_CLIENT).is_some_and(|id| !id.is_empty()) {
        return Some(format!(
            "ServiceAccount {name} has an Azure client id, but the pod does not ask for its token."
        ));
    }
    let holder = if facts.metadata().labels.get(AZURE_LABEL).is_some() {
        // The pod has made its own choice.
        return None;
    } else if says_true(&facts.metadata().annotations) {
        "an annotation of the pod".to_owned()
    } else if facts.pod.workload.is_some_and(|workload| says_true(&workload.labels)) {
        "a label of the workload".to_owned()
    } else if account.labels.get(AZURE_LABEL).is_some_and(|value| value == "true") {
        format!("a label of ServiceAccount {name}")
    } else {
        return None;
    };
    Some(format!("{AZURE_LABEL} is {holder}, but Azure's webhook only reads the pod's labels."))
}

fn near_miss<'a>(account: &'a Account, key: &str) -> Option<&'a str> {
    let others = account.annotations.keys().map(String::as_str);
    let near = nearest(key, others.filter(|other| !clouds::SIMILAR_KEYS.contains(other)))?;
    (edits_between(key, near)? <= MOST_TYPOS).then_some(near)
}
